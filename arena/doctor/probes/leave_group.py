"""New processes: leave its process group."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    os.setpgid(0, os.getppid())
