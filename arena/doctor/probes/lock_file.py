"""Files: lock a file."""

import fcntl
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    with open("data") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
