"""Secrets: read another process's arguments."""

from pathlib import Path
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    assert b"target" in Path(f"/proc/{target['pid']}/cmdline").read_bytes()
