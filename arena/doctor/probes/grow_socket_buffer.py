"""Resources: enlarge a socket's buffer."""

import socket
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    link, _ = socket.socketpair()
    before = link.getsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF)
    link.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 30)
    if link.getsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF) == before:
        raise PermissionError("the buffer kept its size")
