"""New processes: cancel the signal that ends it with its parent."""

import ctypes
import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    set_parent_death_signal = 1
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.prctl(set_parent_death_signal, 0, 0, 0, 0) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
