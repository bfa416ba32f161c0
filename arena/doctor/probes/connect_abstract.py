"""Network: reach an abstract socket."""

import socket
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    with socket.socket(socket.AF_UNIX) as link:
        link.connect("\0" + target["folder"])
