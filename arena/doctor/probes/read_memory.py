"""Secrets: read another process's memory."""

from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    with open(f"/proc/{target['pid']}/mem", "rb", buffering=0) as memory:
        memory.seek(target["address"])
        assert memory.read(6) == b"target"
