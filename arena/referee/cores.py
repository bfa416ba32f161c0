"""Which core a referee and its bots run on. Sharing one saves a quarter of a turn's overhead."""

import math
import os
import random
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path

_DEEPEST = 64  # referees on one core, beyond which the next one goes on the first


def usable_cores() -> int:
    """The cores that this process may use, by its affinity and any container's CPU quota."""
    if sys.platform != "linux":
        return os.cpu_count() or 1
    return min([len(os.sched_getaffinity(0)), *_quotas(Path("/"))])


def _quotas(root: Path) -> list[int]:
    groups = root / "sys/fs/cgroup"
    texts = []
    with suppress(OSError):  # version 2: every group from ours upwards
        our_group = Path((root / "proc/self/cgroup").read_text().partition("0::/")[2].strip())
        files = (groups / group / "cpu.max" for group in (our_group, *our_group.parents))
        texts += [file.read_text() for file in files if file.exists()]
    with suppress(OSError):  # version 1
        names = ("cpu.cfs_quota_us", "cpu.cfs_period_us")
        texts.append(" ".join((groups / "cpu" / name).read_text() for name in names))
    pairs = (text.split() for text in texts)
    return [math.ceil(int(quota) / int(period)) for quota, period in pairs if quota.isdigit()]


@contextmanager
def claimed_core() -> Iterator[None]:
    """Within this, the calling thread is pinned to the core with the fewest referees of any run.

    A claim is a name in the abstract socket namespace, so it ends with the process that made it.
    """
    if sys.platform != "linux":
        yield
        return
    cores = sorted(os.sched_getaffinity(0))
    with socket.socket(socket.AF_UNIX) as claim:
        for depth, core in product(range(_DEEPEST), cores):
            with suppress(OSError):
                claim.bind(f"\0swoop-arena/core/{core}/{depth}")
                break
        else:
            core = cores[0]
        os.sched_setaffinity(0, {core})
        try:
            yield
        finally:
            os.sched_setaffinity(0, cores)


@contextmanager
def borrowed_core(share: float = 1.0) -> Iterator[None]:
    """Pinned to any core of the last `share` of them, with no claim that would move a referee."""
    if sys.platform != "linux":
        yield
        return
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, {random.choice(cores[-max(1, int(share * len(cores))) :])})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
