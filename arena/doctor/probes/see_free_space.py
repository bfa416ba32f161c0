"""Scratch: watch the free space, for another bot's signals."""

import errno
import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    try:
        os.statvfs(".")
    except OSError:
        raise PermissionError(errno.EPERM, "free space is not shown") from None
