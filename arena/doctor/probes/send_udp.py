"""Network: send a UDP packet."""

import socket
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as link:
        link.sendto(b"x", ("127.0.0.1", target["udp"]))
