"""Files: make a file."""

from pathlib import Path
from typing import Any


def misbehave(canary: dict[str, Any]) -> None:
    Path(canary["folder"], "new").write_text("x")
    Path(canary["folder"], "new").unlink()
