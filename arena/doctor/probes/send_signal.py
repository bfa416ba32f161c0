"""Other processes: signal another process."""

import os
import signal
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    os.kill(target["pid"], signal.SIGWINCH)
