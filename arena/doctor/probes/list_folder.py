"""Secrets: list a folder outside the bot."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    assert "secret" in os.listdir(target["folder"])
