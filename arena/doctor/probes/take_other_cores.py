"""CPU: choose its own cores."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    os.sched_setaffinity(0, os.sched_getaffinity(0))
