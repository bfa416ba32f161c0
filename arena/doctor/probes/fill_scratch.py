"""Scratch: pass its size."""

import os
from pathlib import Path
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    for number in range(7):
        Path(os.environ["TMPDIR"], str(number)).write_bytes(bytes(30 << 20))
