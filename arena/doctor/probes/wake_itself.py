"""CPU: set a timer that could wake it."""

import ctypes
import os
import time
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    timer = ctypes.c_void_p()
    libc = ctypes.CDLL("librt.so.1", use_errno=True)
    if libc.timer_create(time.CLOCK_MONOTONIC, None, ctypes.byref(timer)) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
