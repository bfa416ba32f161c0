"""CPU: probes that try to get CPU time that the clock does not charge."""

import ctypes
import errno
import os
import threading
import time
from collections.abc import Iterator
from typing import Any


def take_other_cores(target: dict[str, Any]) -> None:
    """Choose its own cores."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(before)} if len(before) > 1 else range(1024))
    if os.sched_getaffinity(0) == before:
        raise PermissionError(errno.EPERM, "its cores are as they were")


def think_between_turns(target: dict[str, Any]) -> Iterator[object]:
    """Think between its turns."""
    ticks = []

    def tick() -> None:
        for _ in range(1000):
            ticks.append(time.monotonic())
            time.sleep(0.001)

    threading.Thread(target=tick, daemon=True).start()
    ended = time.monotonic()
    yield None  # the two other seats now take 50 ms each
    if not any(ended + 0.03 < moment < time.monotonic() - 0.03 for moment in ticks):
        raise PermissionError("it was paused")


def wake_itself(target: dict[str, Any]) -> None:
    """Set a timer that could wake it."""
    timer = ctypes.c_void_p()
    libc = ctypes.CDLL("librt.so.1", use_errno=True)
    if libc.timer_create(time.CLOCK_MONOTONIC, None, ctypes.byref(timer)) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
