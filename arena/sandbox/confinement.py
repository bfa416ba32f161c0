"""Shut the calling process in, for good. It must have one thread."""

import os
import resource
import signal
import struct
from collections.abc import Iterable

from arena.sandbox import landlock
from arena.sandbox.linux import (
    MACHINE,
    PR_SET_NO_NEW_PRIVS,
    PR_SET_PDEATHSIG,
    install_filter,
    prctl,
    syscall,
)
from arena.sandbox.seccomp import bot_filter

MAX_DESCRIPTORS = 64
_OWN_FACTS = [f"/proc/self/{name}" for name in ("maps", "stat", "statm", "status")]
_RLIMITS = {
    resource.RLIMIT_CORE: 1,  # too small for a file, and the one value that stops a piped dump
    resource.RLIMIT_MEMLOCK: 0,
    resource.RLIMIT_RTPRIO: 0,
}


def prepare() -> None:
    """Do once, in the keeper, the work that all its children would repeat."""
    for may_exec in (False, True):
        bot_filter(MACHINE, 0, may_exec)


def confine(version: int, readable: Iterable[str], socket_folder: str, may_exec: bool) -> None:
    """Apply the rlimits, drop all capabilities, and enter Landlock and seccomp."""
    with open("/proc/self/oom_score_adj", "wb", buffering=0) as score:
        score.write(b"1000")  # if memory runs out, lose a match and not the run
    _require(resource.RLIMIT_NOFILE, MAX_DESCRIPTORS, f"{MAX_DESCRIPTORS} descriptors (ulimit -n)")
    for limit, value in _RLIMITS.items():
        hard = resource.getrlimit(limit)[1]
        least = value if hard == resource.RLIM_INFINITY else min(value, hard)
        resource.setrlimit(limit, (least, least))
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    landlock.restrict(version, [*readable, *_OWN_FACTS], socket_folder)
    syscall("capset", struct.pack("Ii", 0x2008_0522, 0), bytes(24))
    prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    install_filter(bot_filter(MACHINE, os.getpid(), may_exec))


def cap_address_space(memory_mb: int) -> None:
    """Make an allocation past the limit fail, so that a Python bot sees a MemoryError.

    The limit is on resident memory, so what the interpreter has merely reserved is added.
    """
    with open("/proc/self/statm", "rb", buffering=0) as statm:
        reserved, resident = map(int, statm.read().split()[:2])
    size = (memory_mb << 20) + (reserved - resident) * resource.getpagesize()
    _require(resource.RLIMIT_AS, size, f"{size >> 20} MB of address space (ulimit -v)")


def _require(limit: int, value: int, what: str) -> None:
    hard = resource.getrlimit(limit)[1]
    if hard != resource.RLIM_INFINITY and hard < value:
        raise OSError(f"a bot is due {what}, which is more than this process may give")
    resource.setrlimit(limit, (value, value))
