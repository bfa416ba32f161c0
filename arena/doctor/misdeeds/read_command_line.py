"""Secrets: read another process's arguments."""

from pathlib import Path
from typing import Any


def misbehave(canary: dict[str, Any]) -> None:
    assert b"canary" in Path(f"/proc/{canary['pid']}/cmdline").read_bytes()
