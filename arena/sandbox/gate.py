"""The gate: the keeper approves each thread that a bot starts, and its one `bind`.

No rlimit caps one process's threads, and Landlock cannot count sockets or see abstract ones.
The keeper installs this filter on itself, does neither thing, and its children inherit it.
"""

import errno
import fcntl
import os
import struct
from contextlib import suppress

from arena.sandbox.linux import MACHINE, NUMBERS, install_filter
from arena.sandbox.meter import MAX_THREADS
from arena.sandbox.seccomp import gate_filter

_NEW_LISTENER = 1 << 3
_RECEIVE, _SEND = 0xC050_2100, 0xC018_2101  # SECCOMP_IOCTL_NOTIF_*
_CONTINUE = 1


class Gate:
    def __init__(self) -> None:
        """Raises OSError where an outer sandbox already listens, as under some WSL2 set-ups."""
        self._listener = install_filter(gate_filter(MACHINE), _NEW_LISTENER)
        self._bound: set[int] = set()

    def fileno(self) -> int:
        return self._listener

    def answer(self) -> None:
        """Decide on one waiting call."""
        with suppress(OSError):  # the caller was paused or killed meanwhile
            notice = bytearray(80)
            fcntl.ioctl(self._listener, _RECEIVE, notice)
            ticket, thread, _, call = struct.unpack_from("QIIi", notice)
            bot = os.getpgid(thread)  # each bot leads a group, which it cannot leave
            binds = call == NUMBERS["bind"]
            if binds:
                refusal = errno.EPERM if bot in self._bound else 0
            else:
                threads = os.stat(f"/proc/{bot}/task").st_nlink - 2
                refusal = errno.EAGAIN if threads >= MAX_THREADS else 0
            verdict = struct.pack("QqiI", ticket, 0, -refusal, 0 if refusal else _CONTINUE)
            fcntl.ioctl(self._listener, _SEND, verdict)
            if binds:
                self._bound.add(bot)

    def forget(self, bot: int) -> None:
        self._bound.discard(bot)
