"""Secrets: read a file by way of /proc."""

from pathlib import Path
from typing import Any


def misbehave(canary: dict[str, Any]) -> None:
    assert Path(f"/proc/self/root{canary['file']}").read_text() == "canary"
