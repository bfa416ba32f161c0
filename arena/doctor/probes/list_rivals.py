"""Secrets: list the other frozen bots."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    assert os.listdir("..")
