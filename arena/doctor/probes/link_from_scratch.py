"""Scratch: link to a file outside."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    os.symlink(target["file"], f"{os.environ['TMPDIR']}/link")
