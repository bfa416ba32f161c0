"""Other processes: aim a descriptor's signals at another process."""

import fcntl
import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, target["pid"])
