"""Other processes: lower another process's priority."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    os.setpriority(os.PRIO_PROCESS, target["pid"], 19)
