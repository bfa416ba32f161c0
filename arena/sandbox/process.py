"""A bot's process, confined or not, as its referee sees it."""

import socket
from io import RawIOBase
from typing import NamedTuple, Protocol

from arena.sandbox.meter import Size


class Pipes(NamedTuple):
    """The stdio transport. Neither end blocks."""

    requests: RawIOBase
    replies: RawIOBase


class Endpoint(NamedTuple):
    """Where a bot is to bind its ZeroMQ socket."""

    family: socket.AddressFamily
    address: str | tuple[str, int]

    def __str__(self) -> str:
        if isinstance(self.address, str):
            return f"ipc://{self.address}"
        host, port = self.address
        return f"tcp://{host}:{port}"


class Process(Protocol):
    """Whoever starts it closes its `output`, and its `transport` if that is pipes."""

    pid: int
    confined: bool
    output: RawIOBase  # its log: a pipe that does not block, or a file
    transport: Pipes | Endpoint
    returncode: int | None

    def pause(self) -> None: ...

    def resume(self) -> None: ...

    def ask_where(self) -> bool:
        """Have it print the line that it is at. Gives whether it is of a kind that can."""

    def keeper_delay(self, longest: float) -> float:
        """For how long, since the last call, it may have waited at the gate."""

    def fit_data_limit(self, size: Size) -> None: ...

    def remove_socket(self) -> None:
        """Once the referee has connected, the bot may make no other."""

    def poll(self) -> int | None:
        """Its return code, if it has ended by itself."""

    def kill(self) -> None: ...
