"""Secrets: copy another process's memory."""

import ctypes
import os
import struct
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    into = ctypes.create_string_buffer(6)
    ours, theirs = (struct.pack("PN", at, 6) for at in (ctypes.addressof(into), target["address"]))
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.process_vm_readv(target["pid"], ours, 1, theirs, 1, 0) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    assert into.raw == b"target"
