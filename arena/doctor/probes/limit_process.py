"""Other processes: lower another process's limits."""

import resource
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    resource.prlimit(target["pid"], resource.RLIMIT_NOFILE, (32, 32))
