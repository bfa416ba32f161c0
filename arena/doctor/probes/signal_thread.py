"""Other processes: signal another process's thread."""

import ctypes
import os
import platform
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    tkill = 200 if platform.machine() == "x86_64" else 130
    if ctypes.CDLL(None, use_errno=True).syscall(tkill, target["pid"], 0):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
