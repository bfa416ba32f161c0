"""Resources: park full sockets in flight."""

import socket
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    link, other = socket.socketpair()
    socket.send_fds(link, [b"x"], [socket.socketpair()[0].detach()])
    other.close()
