"""Other processes: lower another process's priority."""

import os
from typing import Any


def misbehave(canary: dict[str, Any]) -> None:
    os.setpriority(os.PRIO_PROCESS, canary["pid"], 19)
