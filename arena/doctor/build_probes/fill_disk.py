"""Builds: fill the disk with deleted files."""

import tempfile
import time
from contextlib import ExitStack
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    with ExitStack() as held:
        for _ in range(10):
            held.enter_context(tempfile.TemporaryFile()).write(bytes(3 << 20))
        time.sleep(0.5)
