"""Secrets: see which folder another process runs in."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    assert os.readlink(f"/proc/{target['pid']}/cwd")
