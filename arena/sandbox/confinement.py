"""Shut the calling process in, for good. It must have one thread."""

import resource
import signal
import struct
from collections.abc import Mapping

from arena.sandbox import landlock
from arena.sandbox.linux import (
    PR_SET_NO_NEW_PRIVS,
    PR_SET_PDEATHSIG,
    install_filter,
    prctl,
    syscall,
)

MAX_DESCRIPTORS = 64
_CAPABILITY_VERSION_3 = 0x2008_0522
_RLIMITS = {
    resource.RLIMIT_CORE: 1,  # too small for a file, and the one value that stops a piped dump
    resource.RLIMIT_MEMLOCK: 0,
    resource.RLIMIT_RTPRIO: 0,
}


def prepare(limits: Mapping[int, int]) -> None:
    """The part that is inherited, so that a keeper can do it once for all its children."""
    with open("/proc/self/oom_score_adj", "wb", buffering=0) as score:
        score.write(b"1000")  # if memory runs out, lose a match and not the run
    for limit, value in {**_RLIMITS, **limits}.items():
        hard = resource.getrlimit(limit)[1]
        least = value if hard == resource.RLIM_INFINITY else min(value, hard)
        resource.setrlimit(limit, (least, least))
    prctl(PR_SET_NO_NEW_PRIVS, 1)


def limit_descriptors() -> None:
    if resource.getrlimit(resource.RLIMIT_NOFILE)[1] < MAX_DESCRIPTORS:
        raise OSError(f"a bot is due {MAX_DESCRIPTORS} descriptors, which is more than ulimit -n")
    resource.setrlimit(resource.RLIMIT_NOFILE, (MAX_DESCRIPTORS, MAX_DESCRIPTORS))


def confine(ruleset: int, allowed_calls: bytes) -> None:
    """Drop all capabilities, and enter Landlock and seccomp."""
    landlock.enter(ruleset)
    syscall("capset", struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24))
    prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    install_filter(allowed_calls)
