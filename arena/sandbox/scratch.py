"""The bound on a bot's scratch folder, which needs no root and no file system of its own.

The gate is asked before each file is opened for writing. It sets RLIMIT_FSIZE so that the folder
would stay within its size even if every file that is open for writing grew to that limit.
"""

import errno
import resource
from contextlib import suppress

from arena.sandbox import meter
from arena.sandbox.disk_use import DiskUse, disk_use

# With the folders' own blocks, and files rounded up to whole ones, these stay under 256 MB.
MAX_BYTES, LARGEST_FILE, MAX_FILES, MAX_FOLDERS = 200 << 20, 64 << 20, 1000, 100


class Scratch:
    def __init__(self, folder: str, pid: int) -> None:
        self._folder, self._pid = folder, pid
        self._most = DiskUse()  # that it can hold now, if all that was allowed has happened
        self._file_limit = LARGEST_FILE

    def allow_file(self, thread: int) -> int:
        """0, or the error number with which to refuse."""
        self._recount(thread)
        most = self._most
        self._file_limit = max(0, min(self._file_limit, (MAX_BYTES - most.size) // 3))
        hard = resource.prlimit(self._pid, resource.RLIMIT_FSIZE)[1]
        resource.prlimit(self._pid, resource.RLIMIT_FSIZE, (min(self._file_limit, hard), hard))
        if most.files >= MAX_FILES:
            return errno.EDQUOT
        most.files, most.size = most.files + 1, most.size + self._file_limit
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
        pid, task = self._pid, f"/proc/{self._pid}/task/{thread}"
        cpu = meter.cpu_seconds(pid)
        with suppress(OSError):  # as for a folder that cannot be read
            if self._is_asleep(thread):
                use = disk_use(self._folder, [task], LARGEST_FILE, MAX_FILES + MAX_FOLDERS)
                if self._is_asleep(thread) and meter.cpu_seconds(pid) == cpu:
                    room = max(0, MAX_BYTES - use.size)
                    self._file_limit = min(LARGEST_FILE, room // (use.writers + 3))
                    use.size += use.writers * self._file_limit
                    self._most = use

    def _is_asleep(self, caller: int) -> bool:
        """The caller is waiting for us, though it may not have been taken off its core yet."""
        threads = meter.threads(self._pid)
        others = (one for tid, one in threads.items() if tid != caller)
        return caller in threads and not any(one.runnable for one in others)
