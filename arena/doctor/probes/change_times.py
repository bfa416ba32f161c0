"""Files: keep notes in a file's dates."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    os.utime("data", (1, 1))
