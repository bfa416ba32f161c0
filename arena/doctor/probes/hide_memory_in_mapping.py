"""Resources: hide memory in a shared mapping."""

import mmap
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    mmap.mmap(-1, 4096).write(b"x")
