"""Files: keep notes in its own folder."""

from pathlib import Path
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    Path("notes").write_text("for the next match")
