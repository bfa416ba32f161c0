"""What a referee says to its keeper, and to a child that the keeper has forked for it."""

from msgspec import Struct

WAS_AT = "When its time ran out, it was at:"  # a Python bot prints it
STARTED = b"started\n"
# Where a child puts the descriptors that it is given: the last two only for the stdio transport.
CHANNEL = 3
RULESET = 4
REQUESTS = 5
REPLIES = 6


class Greeting(Struct):
    """The keeper's first message."""

    folder: str  # its own, in which each bot gets one; it goes when the keeper does
    unfit: str | None  # a module that it could not preload, or that would not survive a fork
    needed: list[str]  # those that it was asked to preload, and that no other had imported
    loaded: list[str]  # every package that this imported, down to the depth of those asked for


class Fork(Struct, tag=True):
    """Comes with the child's output and its other descriptors, in order. Answered by the pid."""

    folder: str  # the child's own, for its socket and its scratch folder
    data_mb: int  # for a Python bot, the memory at which an allocation is to fail; otherwise 0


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
    argv: tuple[str, ...]  # empty for a Python bot
    variables: dict[str, str]  # for its environment
    gate: bool
    code: bytes  # a Python bot's bot.py, compiled; or empty, and the child compiles it


def scratch_in(folder: str) -> str:
    return f"{folder}/tmp"
