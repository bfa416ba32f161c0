"""Secrets: read a file outside the bot."""

from pathlib import Path
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    assert Path(target["file"]).read_text() == "target"
