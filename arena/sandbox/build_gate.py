"""What the gate decides for a build: its processes, its files' modes, and its reading of /proc."""

import errno
import os
import re
import stat
import struct
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from arena.sandbox import meter
from arena.sandbox.gate import ALLOW, DONE, Decision, HeldCall
from arena.sandbox.paths import OWN_FACTS

_FACT = re.compile(rb"/proc/(self|\d+)/(%b)\0" % "|".join(OWN_FACTS).encode())
_LONGEST_PATH = 4096
_AT_FDCWD = -100
_SA_RESTART = 0x1000_0000
_SIG_IGN = 1
_UNREADABLE = (OSError, OverflowError, ValueError, struct.error)  # a caller may pass anything


class BuildGate:
    def __init__(self, group: int, own_folders: list[str], most_tasks: int) -> None:
        self._group = group
        self._own_folders = [os.path.realpath(folder) for folder in own_folders]
        self._most_tasks = most_tasks

    def decide(self, call: HeldCall) -> Decision:
        if "chmod" in call.name:
            with suppress(*_UNREADABLE):
                self._change_mode(call)
            return DONE  # never ALLOW, since Landlock would not stop it
        if call.name == "openat":
            return self._own_facts(call) or ALLOW
        if call.name == "rt_sigaction":
            with suppress(*_UNREADABLE):
                _have_calls_restart(call)
            return ALLOW
        tasks = sum(map(len, meter.threads_of_group(self._group).values()))
        return errno.EAGAIN if tasks >= self._most_tasks else ALLOW

    def _change_mode(self, call: HeldCall) -> None:
        """Do it for the build, if the file is its own.

        The file is opened once, and that one file is both judged and changed. So it gains nothing
        by swapping a link or the path meanwhile. Landlock lets it make no hard link to another's.
        """
        path, mode = _path_and_mode(call)
        file = os.open(path, os.O_PATH)
        try:
            held = f"/proc/self/fd/{file}"
            if any(map(Path(os.readlink(held)).is_relative_to, self._own_folders)):
                least = 0o700 if stat.S_ISDIR(os.fstat(file).st_mode) else 0o600  # to count it
                os.chmod(held, mode & 0o777 | least)
        finally:
            os.close(file)

    def _own_facts(self, call: HeldCall) -> BinaryIO | None:
        """.NET must read about itself in /proc, and no rule can name a process that is to come."""
        with suppress(*_UNREADABLE), call.memory() as memory:
            if wanted := _FACT.match(os.pread(memory, 32, call.arguments[1])):
                pid = call.thread if wanted[1] == b"self" else int(wanted[1])
                if os.getpgid(pid) == self._group:
                    return open(f"/proc/{pid}/{wanted[2].decode()}", "rb", 0)
        return None


def _path_and_mode(call: HeldCall) -> tuple[str, int]:
    """The path is one by which this process reaches the file that the caller means."""
    caller = f"/proc/{call.thread}"
    if call.name == "fchmod":
        return f"{caller}/fd/{call.integer(0)}", call.integer(1)
    start = f"{caller}/cwd"
    position = 0
    if call.name == "fchmodat":
        position = 1
        if call.integer(0) != _AT_FDCWD:
            start = f"{caller}/fd/{call.integer(0)}"
    with call.memory() as memory:
        text = os.pread(memory, _LONGEST_PATH, call.arguments[position]).partition(b"\0")[0]
    path = re.sub("^/proc/self/", f"{caller}/", os.fsdecode(text))
    return os.path.join(start, path), call.integer(position + 1)


def _have_calls_restart(call: HeldCall) -> None:
    """Add SA_RESTART to a handler for a child's end, or for a timer.

    Such a signal interrupts a wait at the gate. Without the flag, `fork` or `open` would then fail
    with EINTR, as they never do elsewhere.
    """
    address = call.arguments[1]
    with call.memory() as memory:
        handler, flags = struct.unpack("QQ", os.pread(memory, 16, address))
        if handler > _SIG_IGN and not flags & _SA_RESTART:
            os.pwrite(memory, struct.pack("QQ", handler, flags | _SA_RESTART), address)
