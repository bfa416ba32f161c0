"""The gate: a process outside the sandbox approves the calls that no filter or rlimit can count.

The keeper installs it on itself, makes none of those calls, and its children inherit it.
"""

import errno
import fcntl
import os
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, NamedTuple

from arena.sandbox.linux import NUMBERS, install_filter

ALLOW = 0
DONE = -1  # the caller is told that it succeeded, and the kernel does nothing
Decision = int | BinaryIO  # one of those two; an error number; or a file, as the call's result

_NEW_LISTENER = 1 << 3
# SECCOMP_IOCTL_NOTIF_*
_RECEIVE = 0xC050_2100
_SEND = 0xC018_2101
_IS_WAITING = 0x4008_2102
_ADD_FILE = 0x4018_2103
_CONTINUE = 1
_NAMES = {number: name for name, number in NUMBERS.items()}


class HeldCall(NamedTuple):
    thread: int
    name: str
    arguments: tuple[int, ...]
    listener: int
    ticket: int

    def integer(self, position: int) -> int:
        """An argument of C's type `int`."""
        value: int = struct.unpack_from("<i", struct.pack("<Q", self.arguments[position]))[0]
        return value

    @contextmanager
    def memory(self) -> Iterator[int]:
        """A descriptor for the caller's memory, and never for a process that has taken its id."""
        with open(f"/proc/{self.thread}/mem", "r+b", buffering=0) as memory:
            fcntl.ioctl(self.listener, _IS_WAITING, struct.pack("Q", self.ticket))
            yield memory.fileno()


def install_gate(program: bytes) -> int:
    """Gives the listener. Raises OSError where an outer sandbox already has one, as WSL2 may."""
    return install_filter(program, _NEW_LISTENER)


def answer_call(listener: int, decide: Callable[[HeldCall], Decision]) -> None:
    """Decide on one waiting call."""
    with suppress(OSError):  # the caller was paused or killed meanwhile
        notice = bytearray(80)
        fcntl.ioctl(listener, _RECEIVE, notice)
        ticket, thread, _, number, *arguments = struct.unpack("QIIi12x6Q", notice)
        result = error_number = flags = 0
        try:
            call = HeldCall(thread, _NAMES[number], tuple(arguments), listener, ticket)
            decision = decide(call)
            if not isinstance(decision, int):
                with decision:
                    gift = struct.pack("QIIII", ticket, 0, decision.fileno(), 0, os.O_CLOEXEC)
                    result = fcntl.ioctl(listener, _ADD_FILE, bytearray(gift))
            elif decision == ALLOW:
                flags = _CONTINUE
            elif decision != DONE:
                error_number = decision
        except OSError as error:
            result = 0
            error_number = error.errno or errno.EPERM
        fcntl.ioctl(listener, _SEND, struct.pack("QqiI", ticket, result, -error_number, flags))
