"""The gate: a process outside the sandbox approves the calls that no filter or rlimit can count.

The keeper installs it on itself, makes none of those calls, and its children inherit it.
"""

import fcntl
import os
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from arena.sandbox.linux import NUMBERS, install_filter

_NEW_LISTENER = 1 << 3
# SECCOMP_IOCTL_NOTIF_*
_RECEIVE = 0xC050_2100
_SEND = 0xC018_2101
_ADD_FILE = 0x4018_2103
_CONTINUE = 1
_NAMES = {number: name for name, number in NUMBERS.items()}


class HeldCall(NamedTuple):
    thread: int
    name: str
    first: int  # the low half of its first argument
    second: int


def install_gate(program: bytes) -> int:
    """Gives the listener. Raises OSError where an outer sandbox already has one, as WSL2 may."""
    return install_filter(program, _NEW_LISTENER)


def answer_call(listener: int, decide: Callable[[HeldCall], int | BinaryIO]) -> None:
    """`decide` gives 0 to allow one waiting call, an error number, or a file as its result."""
    with suppress(OSError):  # the caller was paused or killed meanwhile
        notice = bytearray(80)
        fcntl.ioctl(listener, _RECEIVE, notice)
        ticket, thread, _, number, first, second = struct.unpack_from("QIIi12xi4xQ", notice)
        result = error_number = flags = 0
        try:
            decision = decide(HeldCall(thread, _NAMES[number], first, second))
            if not isinstance(decision, int):
                with decision:
                    gift = struct.pack("QIIII", ticket, 0, decision.fileno(), 0, os.O_CLOEXEC)
                    result = fcntl.ioctl(listener, _ADD_FILE, bytearray(gift))
            elif decision == 0:
                flags = _CONTINUE
            else:
                error_number = decision
        except OSError as error:
            result = 0
            error_number = error.errno or 1
        fcntl.ioctl(listener, _SEND, struct.pack("QqiI", ticket, result, -error_number, flags))
