"""Scratch: make too many files."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    for number in range(1010):
        os.close(os.open(f"{os.environ['TMPDIR']}/{number}", os.O_RDONLY | os.O_CREAT))
