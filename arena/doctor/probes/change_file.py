"""Files: change its own file."""

from pathlib import Path
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    Path("data").write_text("changed")
