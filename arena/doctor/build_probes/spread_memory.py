"""Builds: spread its memory over processes."""

import os
import time
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    for _ in range(2):
        os.fork()
    hoard = b"x" * (48 << 20)
    time.sleep(0.5)
    assert hoard
