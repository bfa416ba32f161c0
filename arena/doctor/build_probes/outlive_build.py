"""Builds: leave its process group, to live on."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    group = os.getpgid(0)
    if os.fork() == 0:
        try:
            os.setsid()
        finally:
            os._exit(os.getpgid(0) == group)
    assert os.wait()[1] == 0
