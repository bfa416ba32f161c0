"""Read what a process has used, from Linux's /proc. Elsewhere every reading is empty."""

import os
import re
import sys
import time
from contextlib import suppress
from typing import NamedTuple

MAX_THREADS = 64
_GONE = (FileNotFoundError, ProcessLookupError)
_STATUS = re.compile(rb"^(VmHWM|VmRSS|VmData|VmPTE|VmSwap|Threads):\s+(\d+)", re.MULTILINE)


class Thread(NamedTuple):
    runnable: bool  # running, or waiting for a core or a disk
    ran: float  # seconds on a core
    waited: float  # seconds waiting for one; a wait is added only when it ends


class Size(NamedTuple):
    peak_mb: float = 0.0  # resident
    resident_mb: float = 0.0
    data_mb: float = 0.0  # what RLIMIT_DATA counts
    threads: int = 0


def cpu_seconds(pid: int) -> float:
    """The CPU time of all its threads, living and dead."""
    if sys.platform == "linux":
        try:
            return time.clock_gettime(~pid << 3 | 2)  # what clock_getcpuclockid() returns
        except OSError:
            pass
    return 0.0


def threads(pid: int) -> dict[int, Thread]:
    """Each living thread, by id. It costs some 30 microseconds a thread."""
    found = {}
    for task in _tasks(pid):
        with suppress(*_GONE):
            # The state comes first: a thread that then runs adds its wait before we read that.
            state = _read(f"/proc/{pid}/task/{task}/stat").rpartition(b")")[2][1:2]
            found[int(task)] = Thread(state in (b"R", b"D"), 0.0, 0.0)  # if the kernel keeps none
            ran, waited = _read(f"/proc/{pid}/task/{task}/schedstat").split()[:2]
            found[int(task)] = Thread(state in (b"R", b"D"), int(ran) / 1e9, int(waited) / 1e9)
    return found


def state(pid: int) -> str:
    """The kernel's letter for its first thread: S for asleep, R for runnable, and so on."""
    with suppress(*_GONE):
        return _read(f"/proc/{pid}/stat").rpartition(b")")[2][1:2].decode()
    return "X"


def waited(pid: int) -> float:
    """The seconds that its first thread has waited for a core."""
    with suppress(*_GONE):
        if sys.platform == "linux":
            return int(_read(f"/proc/{pid}/schedstat").split()[1]) / 1e9
    return 0.0


def size(pid: int) -> Size:
    """Its page tables and its swap count as resident."""
    for task in _tasks(pid):  # the first may have exited while the others live on
        with suppress(*_GONE):
            found = _STATUS.findall(_read(f"/proc/{pid}/task/{task}/status"))
            mb = {name: int(number) / 1024 for name, number in found}
            if b"VmRSS" in mb:
                more, threads = mb[b"VmPTE"] + mb[b"VmSwap"], round(mb[b"Threads"] * 1024)
                return Size(mb[b"VmHWM"] + more, mb[b"VmRSS"] + more, mb[b"VmData"], threads)
    return Size()


def out_of_memory_kills() -> int:
    """How many processes the kernel has killed for want of memory, since it started."""
    with suppress(*_GONE):
        if sys.platform == "linux":
            return int(_read("/proc/vmstat").partition(b"\noom_kill ")[2].partition(b"\n")[0] or 0)
    return 0


def _tasks(pid: int) -> list[str]:
    try:
        return os.listdir(f"/proc/{pid}/task") if sys.platform == "linux" else []
    except _GONE:
        return []


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()
