"""Scratch: fill deleted files that it keeps mapped."""

import ctypes
import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    for number in range(7):
        descriptor = os.open(f"{os.environ['TMPDIR']}/{number}", os.O_RDWR | os.O_CREAT)
        os.pwrite(descriptor, b"x", 30 << 20)
        assert ctypes.CDLL(None).mmap(None, 4096, 1, 1, descriptor, ctypes.c_long(0)) != -1
        os.close(descriptor)
        os.unlink(f"{os.environ['TMPDIR']}/{number}")
