"""Scratch: make too many folders."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    for number in range(110):
        os.mkdir(f"{os.environ['TMPDIR']}/{number}")
