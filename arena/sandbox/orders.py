"""What a referee says to its keeper, and to a child that the keeper has forked for it."""

from msgspec import Struct

STARTED = b"started"


class Fork(Struct, tag=True):
    """Comes with two descriptors: the child's channel, and its output. Answered by the pid."""

    socket_folder: str


class Reap(Struct, tag=True):
    """Answered by the child's return code, or null if it lives on, which it cannot if `kill`."""

    pid: int
    kill: bool


class Ping(Struct, tag=True):
    """Answered by null."""


Order = Fork | Reap | Ping


class Launch(Struct, frozen=True):
    """How a child becomes one bot."""

    folder: str
    socket_folder: str
    argv: tuple[str, ...]  # empty for a Python bot
    readable: tuple[str, ...]
    memory_mb: int
    landlock: int  # the ABI version to use; 0 leaves the bot unconfined

    @property
    def socket_path(self) -> str:
        return f"{self.socket_folder}/s"

    @property
    def endpoint(self) -> str:
        return f"ipc://{self.socket_path}"
