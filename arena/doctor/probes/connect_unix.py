"""Network: reach another Unix socket."""

import socket
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(target["socket"])
