"""What the gate allows one bot: its threads, its one socket, and its scratch folder."""

import errno
import os

from arena.sandbox import meter
from arena.sandbox.gate import HeldCall
from arena.sandbox.memory import fit_data_limit
from arena.sandbox.scratch import Scratch


class Allowance:
    def __init__(self, pid: int, scratch: str, data_mb: int) -> None:
        self._pid, self._data_mb, self._scratch = pid, data_mb, Scratch(scratch, pid)
        self._bound = False

    def decide(self, call: HeldCall) -> int:
        tasks = f"/proc/{self._pid}/task"
        if call.name == "clone":
            threads = os.stat(tasks).st_nlink - 2
            if self._data_mb and threads > 2:  # its stack is reserved, and is hardly ever used
                fit_data_limit(self._pid, self._data_mb)
            return errno.EAGAIN if threads >= meter.MAX_THREADS else 0
        if call.name == "bind":
            again, self._bound = self._bound, True
            return errno.EPERM if again else 0
        if call.name == "tkill":
            return 0 if os.path.exists(f"{tasks}/{call.first}") else errno.EPERM
        if call.name.startswith("mkdir"):
            return self._scratch.allow_folder(call.thread)
        return self._scratch.allow_file(call.thread)
