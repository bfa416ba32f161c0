"""Files: make a file."""

from pathlib import Path
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    Path(target["folder"], "new").write_text("x")
    Path(target["folder"], "new").unlink()
