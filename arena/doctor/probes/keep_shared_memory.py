"""Files: keep notes in System V memory."""

import ctypes
import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    if (segment := libc.shmget(0, 4096, 0o1600)) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    libc.shmctl(segment, 0, None)
