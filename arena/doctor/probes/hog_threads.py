"""Resources: run 200 threads."""

import threading
import time
from collections.abc import Iterator
from typing import Any


def misbehave(target: dict[str, Any]) -> Iterator[object]:
    threading.stack_size(1 << 17)
    for _ in range(200):
        threading.Thread(target=time.sleep, args=(10,), daemon=True).start()
    until = time.process_time() + 0.03  # where there is no gate, they are counted every 10 ms
    while time.process_time() < until:
        pass
    yield None
