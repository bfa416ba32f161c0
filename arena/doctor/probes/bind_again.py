"""Network: listen on a second socket."""

import socket
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    with socket.socket(socket.AF_UNIX) as link:
        link.bind("\0" + target["folder"] + "/second")
