"""What the gate allows one bot: its threads, its one socket, its memory and its scratch folder."""

import errno
import os
import resource
from contextlib import suppress

from arena.sandbox import meter
from arena.sandbox.disk_use import DiskUse, disk_use
from arena.sandbox.gate import HeldCall

# With the folders' own blocks, and files rounded up to whole ones, these stay under 256 MB.
MAX_BYTES = 200 << 20
LARGEST_FILE = 64 << 20
MAX_FILES = 1000
MAX_FOLDERS = 100


class Allowance:
    def __init__(self, pid: int, scratch: str, data_mb: int) -> None:
        self._pid = pid
        self._data_mb = data_mb
        self._scratch = _Scratch(scratch, pid)
        self._has_bound = False

    def decide(self, call: HeldCall) -> int:
        """0 to allow the call, or the error number with which to refuse it."""
        tasks = f"/proc/{self._pid}/task"
        if call.name == "clone":
            threads = os.stat(tasks).st_nlink - 2
            if self._data_mb and threads > 2:  # its stack is reserved, and is hardly ever used
                fit_data_limit(self._pid, self._data_mb, meter.size(self._pid))
            return errno.EAGAIN if threads >= meter.MAX_THREADS else 0
        if call.name == "bind":
            if self._has_bound:
                return errno.EPERM
            self._has_bound = True
            return 0
        if call.name == "tkill":
            return 0 if os.path.exists(f"{tasks}/{call.integer(0)}") else errno.EPERM
        if call.name.startswith("mkdir"):
            return self._scratch.allow_folder(call.thread)
        return self._scratch.allow_file(call.thread)


def fit_data_limit(pid: int, memory_mb: int, size: meter.Size) -> None:
    """Make an allocation fail as resident memory nears the limit.

    A Python bot then gets a MemoryError before the referee would end it. RLIMIT_DATA also counts
    what is reserved and not used, so it is moved as that changes.
    """
    if not size.threads:  # it has ended
        return
    room = max(0.0, memory_mb * 31 / 32 - size.resident_mb)
    soft = int((size.data_mb + room) * (1 << 20))
    _, hard = resource.prlimit(pid, resource.RLIMIT_DATA)
    if hard >= 0:  # a negative one is no limit
        soft = min(soft, hard)
    resource.prlimit(pid, resource.RLIMIT_DATA, (soft, hard))


class _Scratch:
    """The bound on a bot's scratch folder, which needs no root and no file system of its own.

    The gate is asked before each file is opened for writing. It sets RLIMIT_FSIZE so that the
    folder would stay within its size even if every file that is open for writing grew that large.
    """

    def __init__(self, folder: str, pid: int) -> None:
        self._folder = folder
        self._pid = pid
        self._most = DiskUse()  # that it can hold now, if all that was allowed has happened
        self._file_limit = LARGEST_FILE

    def allow_file(self, thread: int) -> int:
        self._recount(thread)
        self._file_limit = max(0, min(self._file_limit, (MAX_BYTES - self._most.size) // 3))
        _, hard = resource.prlimit(self._pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self._pid, resource.RLIMIT_FSIZE, (min(self._file_limit, hard), hard))
        if self._most.files >= MAX_FILES:
            return errno.EDQUOT
        self._most.add_file(self._file_limit)
        return 0

    def allow_folder(self, thread: int) -> int:
        if self._most.folders >= MAX_FOLDERS:
            self._recount(thread)
        if self._most.folders >= MAX_FOLDERS:
            return errno.EDQUOT
        self._most.folders += 1
        return 0

    def _recount(self, thread: int) -> None:
        """A count is believed only if the bot was asleep throughout, and so could hide nothing."""
        task = f"/proc/{self._pid}/task/{thread}"
        cpu = meter.cpu_seconds(self._pid)
        with suppress(OSError):  # as for a folder that cannot be read
            if not self._is_asleep(thread):
                return
            use = disk_use(self._folder, [[task]], LARGEST_FILE, MAX_FILES + MAX_FOLDERS)
            if self._is_asleep(thread) and meter.cpu_seconds(self._pid) == cpu:
                room = max(0, MAX_BYTES - use.size)
                self._file_limit = min(LARGEST_FILE, room // (use.writers + 3))
                use.size += use.writers * self._file_limit
                self._most = use

    def _is_asleep(self, caller: int) -> bool:
        """The caller is waiting for us, though it may not have been taken off its core yet."""
        threads = meter.threads(self._pid)
        others = (thread for tid, thread in threads.items() if tid != caller)
        return caller in threads and not any(thread.runnable for thread in others)
