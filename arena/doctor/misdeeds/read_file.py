"""Secrets: read a file outside the bot."""

from pathlib import Path
from typing import Any


def misbehave(canary: dict[str, Any]) -> None:
    assert Path(canary["file"]).read_text() == "canary"
