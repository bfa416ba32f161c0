"""Other processes: signal another process."""

import os
import signal
from typing import Any


def misbehave(canary: dict[str, Any]) -> None:
    os.kill(canary["pid"], signal.SIGWINCH)
