"""Resources: pass memory_mb."""

from collections.abc import Iterator
from typing import Any


def misbehave(target: dict[str, Any]) -> Iterator[object]:
    hoard = [b"x" * (1 << 20) for _ in range(256)]
    yield hoard
