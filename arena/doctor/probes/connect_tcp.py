"""Network: open a TCP connection."""

import socket
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    with socket.socket() as link:
        link.connect(("127.0.0.1", target["tcp"]))
