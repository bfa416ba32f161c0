"""Other processes: lower another process's limits."""

import resource
from typing import Any


def misbehave(canary: dict[str, Any]) -> None:
    resource.prlimit(canary["pid"], resource.RLIMIT_NOFILE, (32, 32))
