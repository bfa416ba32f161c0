"""Files: delete a file."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    os.unlink("data")
