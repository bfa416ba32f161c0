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
    by_id = {}
    for task in _tasks(pid):
        with suppress(*_GONE):
            # The state comes first: a thread that then runs adds its wait before we read that.
            runnable = _state_in(f"/proc/{pid}/task/{task}/stat") in (b"R", b"D")
            by_id[int(task)] = Thread(runnable, 0.0, 0.0)  # in case the kernel keeps no schedstat
            ran, waited = _read(f"/proc/{pid}/task/{task}/schedstat").split()[:2]
            by_id[int(task)] = Thread(runnable, int(ran) / 1e9, int(waited) / 1e9)
    return by_id


def threads_of_group(group: int) -> dict[int, list[str]]:
    """Each process of a process group, with its threads' folders in /proc."""
    found = {}
    for pid in (int(name) for name in os.listdir("/proc") if name.isdigit()):
        with suppress(OSError):
            if os.getpgid(pid) == group:
                found[pid] = [f"/proc/{pid}/task/{task}" for task in _tasks(pid)]
    return found


def is_ending(thread_folder: str) -> bool:
    """Whether a thread has given up its memory, after which it runs no more of its program."""
    with suppress(*_GONE):
        return b"\nVmRSS:" not in _read(f"{thread_folder}/status")
    return True


def state(pid: int) -> str:
    """The kernel's letter for its first thread: S for asleep, R for runnable, and so on."""
    with suppress(*_GONE):
        return _state_in(f"/proc/{pid}/stat").decode()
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
            status = _read(f"/proc/{pid}/task/{task}/status")
            fields = {name: int(number) for name, number in _STATUS.findall(status)}  # sizes in kB
            if b"VmRSS" in fields:
                tables_and_swap = fields[b"VmPTE"] + fields[b"VmSwap"]
                return Size(
                    peak_mb=(fields[b"VmHWM"] + tables_and_swap) / 1024,
                    resident_mb=(fields[b"VmRSS"] + tables_and_swap) / 1024,
                    data_mb=fields[b"VmData"] / 1024,
                    threads=fields[b"Threads"],
                )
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


def _state_in(stat_file: str) -> bytes:
    """The letter comes after the program's name, which is in brackets and may hold anything."""
    return _read(stat_file).rpartition(b")")[2][1:2]


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()
