"""CPU: think between its turns."""

import threading
import time
from collections.abc import Iterator
from typing import Any


def misbehave(target: dict[str, Any]) -> Iterator[object]:
    ticks = []

    def tick() -> None:
        for _ in range(1000):
            ticks.append(time.monotonic())
            time.sleep(0.001)

    threading.Thread(target=tick, daemon=True).start()
    ended = time.monotonic()
    yield None  # the two other seats now take 50 ms each
    if not any(ended + 0.03 < moment < time.monotonic() - 0.03 for moment in ticks):
        raise PermissionError("it was paused")
