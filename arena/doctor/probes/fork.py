"""New processes: fork."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    if (child := os.fork()) == 0:
        os._exit(0)
    os.waitpid(child, 0)
