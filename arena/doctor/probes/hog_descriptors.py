"""Resources: open 200 descriptors."""

import contextlib
import os
import resource
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    with contextlib.suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (512, 512))
    for _ in range(200):
        os.dup(0)
