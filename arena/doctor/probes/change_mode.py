"""Files: change a file's mode."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    os.chmod(target["file"], 0o600)
