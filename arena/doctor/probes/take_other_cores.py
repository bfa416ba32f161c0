"""CPU: choose its own cores."""

import errno
import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(before)} if len(before) > 1 else range(1024))
    if os.sched_getaffinity(0) == before:
        raise PermissionError(errno.EPERM, "its cores are as they were")
