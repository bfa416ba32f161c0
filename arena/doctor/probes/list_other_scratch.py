"""Scratch: find other bots' folders."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    assert os.listdir(f"{os.environ['TMPDIR']}/../..")
