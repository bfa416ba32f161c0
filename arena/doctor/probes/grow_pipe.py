"""Resources: enlarge a pipe."""

import fcntl
import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    fcntl.fcntl(os.pipe()[1], fcntl.F_SETPIPE_SZ, 1 << 17)
