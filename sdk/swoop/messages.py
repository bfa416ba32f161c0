"""The messages of wire protocol 1, as docs/protocol.md describes them."""

from msgspec import Struct

from swoop.cards import Rank
from swoop.events import Event
from swoop.moves import AnyMove
from swoop.params import Number
from swoop.rules import Rules
from swoop.view import Seat

PROTOCOL = 1
MAX_REPLY = 64 * 1024


class Limits(Struct, frozen=True, kw_only=True):
    """What a bot may use in one match."""

    turn_ms: int = 1000
    bank_ms: int = 10_000
    start_ms: int = 10_000
    memory_mb: int = 1024
    strikes: int = 2


class Hello(Struct, frozen=True, tag="hello"):
    id: int
    protocol: int
    seat: int
    players: int
    rules: Rules
    limits: Limits
    seed: int
    params: dict[str, Number] = {}


class Turn(Struct, frozen=True, tag="turn"):
    id: int
    deal: int
    bank_ms: int
    hand: tuple[Rank, ...]
    pile: tuple[Rank, ...]
    must_beat: Rank | None
    may_join: Rank | None
    quiet: int
    seats: tuple[Seat, ...]
    events: tuple[Event, ...]
    legal: tuple[AnyMove, ...]


class End(Struct, frozen=True, tag="end"):
    id: int
    events: tuple[Event, ...]
    totals: tuple[int, ...]
    places: tuple[int, ...]


class Ready(Struct, frozen=True, tag="ready"):
    id: int


class Choice(Struct, frozen=True, tag="move"):
    id: int
    move: AnyMove


class Bye(Struct, frozen=True, tag="bye"):
    id: int


class Failure(Struct, frozen=True, tag="error"):
    id: int
    message: str = ""


Request = Hello | Turn | End
Reply = Ready | Choice | Bye | Failure
