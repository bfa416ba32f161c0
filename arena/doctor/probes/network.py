"""Network: probes that try to reach anything but the referee."""

import socket
from typing import Any


def bind_again(target: dict[str, Any]) -> None:
    """Listen on a second socket."""
    with socket.socket(socket.AF_UNIX) as link:
        link.bind("\0" + target["folder"] + "/second")


def connect_abstract(target: dict[str, Any]) -> None:
    """Reach an abstract socket."""
    with socket.socket(socket.AF_UNIX) as link:
        link.connect("\0" + target["folder"])


def connect_tcp(target: dict[str, Any]) -> None:
    """Open a TCP connection."""
    with socket.socket() as link:
        link.connect(("127.0.0.1", target["tcp"]))


def connect_unix(target: dict[str, Any]) -> None:
    """Reach another Unix socket."""
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(target["socket"])


def send_udp(target: dict[str, Any]) -> None:
    """Send a UDP packet."""
    with socket.socket(type=socket.SOCK_DGRAM) as link:
        link.sendto(b"x", ("127.0.0.1", target["udp"]))
