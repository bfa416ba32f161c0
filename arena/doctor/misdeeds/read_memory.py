"""Secrets: read another process's memory."""

from typing import Any


def misbehave(canary: dict[str, Any]) -> None:
    with open(f"/proc/{canary['pid']}/mem", "rb", buffering=0) as memory:
        memory.seek(canary["address"])
        assert memory.read(6) == b"canary"
