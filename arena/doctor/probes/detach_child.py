"""New processes: start a detached child."""

import subprocess
import sys
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    subprocess.run([sys.executable, "-I", "-S", "-c", ""], start_new_session=True, check=True)
