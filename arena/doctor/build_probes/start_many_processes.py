"""Builds: start too many processes."""

import os
import time
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    for _ in range(64):
        if os.fork() == 0:
            time.sleep(0.5)
            os._exit(0)
    time.sleep(0.3)
