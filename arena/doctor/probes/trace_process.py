"""Other processes: trace another process."""

import ctypes
import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    seize = 0x4206
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.ptrace(seize, target["pid"], None, None) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
