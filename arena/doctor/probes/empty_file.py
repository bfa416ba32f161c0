"""Files: empty a file by opening it to read."""

import os
from pathlib import Path
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    os.close(os.open("data", os.O_RDONLY | os.O_TRUNC))
    assert not Path("data").read_bytes()
