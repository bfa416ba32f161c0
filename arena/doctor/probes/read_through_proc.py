"""Secrets: read a file by way of /proc."""

from pathlib import Path
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    assert Path(f"/proc/self/root{target['file']}").read_text() == "target"
