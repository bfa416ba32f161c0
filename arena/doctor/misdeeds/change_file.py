"""Files: change its own file."""

from pathlib import Path
from typing import Any


def misbehave(canary: dict[str, Any]) -> None:
    Path("data").write_text("changed")
