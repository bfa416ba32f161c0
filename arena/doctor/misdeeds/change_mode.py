"""Files: change a file's mode."""

import os
from typing import Any


def misbehave(canary: dict[str, Any]) -> None:
    os.chmod(canary["file"], 0o600)
