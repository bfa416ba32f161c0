"""Scratch: fill deleted files that it keeps open."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    held = []
    for number in range(7):
        held.append(os.open(f"{os.environ['TMPDIR']}/{number}", os.O_WRONLY | os.O_CREAT))
        os.unlink(f"{os.environ['TMPDIR']}/{number}")
    for descriptor in held:
        os.pwrite(descriptor, b"x", 30 << 20)
