"""Raw Linux calls. They go through ctypes, as no binding covers Landlock, seccomp and its gate."""

import ctypes
import os
import struct

from arena.sandbox.syscalls import numbers

MACHINE = os.uname().machine
NUMBERS = numbers(MACHINE)
PR_SET_PDEATHSIG = 1
PR_SET_NO_NEW_PRIVS = 38

_libc = ctypes.CDLL(None, use_errno=True)
_libc.syscall.restype = ctypes.c_long


def syscall(call: str | int, *arguments: int | bytes | None) -> int:
    """Make a system call, or raise OSError. `bytes` are passed as a pointer to read from."""
    number = NUMBERS[call] if isinstance(call, str) else call
    words = [ctypes.c_long(word) if isinstance(word, int) else word for word in arguments]
    result: int = _libc.syscall(ctypes.c_long(number), *words)
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{os.strerror(code)} in system call {call}")
    return result


def prctl(option: int, value: int) -> None:
    syscall("prctl", option, value, 0, 0, 0)


def install_filter(program: bytes, flags: int = 0) -> int:
    """Put the calling thread, and all that it starts, under a seccomp filter."""
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    code = ctypes.create_string_buffer(program, len(program))
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(code))
    return syscall("seccomp", 1, flags, header)
