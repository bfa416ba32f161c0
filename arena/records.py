"""A match's plan and its record: the data that passes between the parts of the arena.

The store keeps these structs, so a field may be added, with a default, but never changed.
"""

import hashlib
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from swoop import Cards, Move, Rules
from swoop.messages import Limits
from swoop.params import Number, write_values

STORE_FILE = "arena.db"  # a folder that holds it is an arena home
ERASED = "0" * 32  # starts the made-up hash of a bot whose author was erased

FaultKind = Literal["timeout", "illegal", "error", "protocol", "crash", "startup"]
Transport = Literal["zeromq", "stdio"]
TRANSPORTS: tuple[Transport, ...] = ("zeromq", "stdio")
Files = dict[str, bytes]  # a bot's, by path inside it, with forward slashes
Notice = Callable[[str], None]  # tells the user something while work goes on


class Protection(Struct, frozen=True):
    """What stands between the bots and a machine."""

    system: str  # such as "Linux 6.8.0 x86_64"
    landlock: int = 0  # its ABI version; 0 means that there is no sandbox
    gate: bool = False  # whether threads and binds are counted before they happen

    def __str__(self) -> str:
        if not self.landlock:
            return f"no sandbox ({self.system})"
        gate = "" if self.gate else ", no thread gate"
        return f"Landlock ABI {self.landlock} + seccomp{gate} ({self.system})"


class Program(Struct, frozen=True):
    """A frozen bot: the hash of what was handed in, and how to start it."""

    hash: str
    command: tuple[str, ...] = ()  # empty for a Python bot
    transport: Transport | None = None  # by default ZeroMQ, or the event's for a Python bot
    build: tuple[str, ...] = ()
    built: str = ""  # the hash of the files that the build made
    params: tuple[tuple[str, Number], ...] = ()  # the values in its bot.yaml
    given: tuple[tuple[str, Number], ...] = ()  # others, in place of some of those

    @property
    def values(self) -> dict[str, Number]:
        return dict(self.params + self.given)

    @property
    def identity(self) -> str:
        """The hash that its results go by. The same code with other values is another version."""
        if not self.given:
            return self.hash
        return hashlib.sha256((self.hash + write_values(self.given)).encode()).hexdigest()

    def with_values(self, values: Mapping[str, Number]) -> "Program":
        wanted = {**self.values, **values}
        given = tuple((name, wanted[name]) for name, own in self.params if wanted[name] != own)
        return replace(self, given=given)

    @property
    def is_erased(self) -> bool:
        return self.hash.startswith(ERASED)

    @property
    def copy(self) -> str:
        """The hash of the frozen copy that plays."""
        return self.built or self.hash


class Environment(Struct, frozen=True):
    """What an event gives its Python bots."""

    packages: tuple[str, ...] = ()  # once it is settled, every one with its exact version
    transport: Transport = "zeromq"


class Printed(Struct, frozen=True, array_like=True):
    """What a bot wrote while it had one request: 0 is `hello`, and n is its nth turn."""

    request: int
    text: str


Log = tuple[Printed, ...]


class Entrant(Struct, frozen=True):
    """A bot under its name in an event."""

    name: str
    program: Program
    broken: str | None = None  # why it failed its start check; if so it is not started again
    version: int = 0  # 0 unless it was submitted
    bot: int | None = None  # the id of that submitted bot
    deck: int = 0  # which cards it gets in a benchmark: new ones, once others have been seen
    author: str = ""  # as its bot.yaml gives it


class Stage(Struct, frozen=True, kw_only=True):
    """A part of an event, with every default filled in."""

    name: str = "stage 1"
    format: str = "round-robin"
    table_size: int
    rounds: int = 1  # or cycles, as its format counts
    challenger: str | None = None
    keep: int | None = None  # how many of the best so far play in it; None in the first
    rated_from: int | None = None  # if set, only the stages from that one to this one order it
    by_tables: bool = False  # whether its tables' own results order it, and not Elo
    is_benchmark: bool = False  # whether each bot sits with the baselines alone, on the same deals


class Cut(Struct, frozen=True):
    """How a stage began. It is stored, so that a later disqualification cannot change it."""

    stage: int
    field: tuple[str, ...]  # the best first
    disqualified: tuple[str, ...] = ()  # at the time
    rounds: int = 0  # these three count what the earlier stages played
    tables: int = 0
    matches: int = 0


class Baseline(Struct, frozen=True):
    """A bot that an event's file lists as not ranked."""

    name: str
    marks: float | None = None  # for being measurably better than it


class Settings(Struct, frozen=True, kw_only=True):
    """How matches are played, with every default filled in."""

    stages: tuple[Stage, ...]  # a log with no schedule has one, which only sizes its tables
    duplicate: bool = True
    rules: Rules = Rules()
    limits: Limits = Limits()
    environment: Environment = Environment()
    house: tuple[str, ...] = ()  # a server's house bots, of which the first fixes the scale
    baselines: tuple[Baseline, ...] = ()
    unranked: tuple[str, ...] = ()  # the baselines, staff's bots, and samples that a server added
    has_real_names: bool = False  # whether it is published with them
    prizes: int = 0  # so many places at the top are never shared

    # These four are of the first stage. A format is given settings with only its own.

    @property
    def format(self) -> str:
        return self.stages[0].format

    @property
    def table_size(self) -> int:
        return self.stages[0].table_size

    @property
    def rounds(self) -> int:
        return self.stages[0].rounds

    @property
    def challenger(self) -> str | None:
        return self.stages[0].challenger

    @property
    def is_staged(self) -> bool:
        return len(self.stages) > 1

    @property
    def is_benchmark(self) -> bool:
        return self.stages[0].is_benchmark

    @property
    def format_name(self) -> str:
        return "stages" if self.is_staged else self.format

    def in_stage(self, stage: Stage) -> "Settings":
        """As if that were the whole event."""
        return replace(self, stages=(stage,))

    def with_challengers(self, names: Mapping[str, str]) -> "Settings":
        """Each is replaced by what `names` has for it."""
        stages = tuple(
            replace(stage, challenger=names.get(stage.challenger or "", stage.challenger))
            for stage in self.stages
        )
        return replace(self, stages=stages)

    def matches_at(self, seats: int) -> int:
        """How many matches a table of this size plays."""
        return seats if self.duplicate else 1


class Conditions(Struct, frozen=True):
    """As much of an event as an author's bot is checked under."""

    rules: Rules = Rules()
    limits: Limits = Limits()
    table_size: int | None = None
    private: tuple[Path, ...] = ()  # what no bot may read, such as the event's file
    environment: Environment = Environment()
    python: str | None = None  # the version that plays it, such as "3.11", if that is known


class Drawn(Struct, frozen=True):
    """What is particular to a table of an endless event, which is numbered only once it is over."""

    nonce: str  # which stands for its number in its secret
    versions: tuple[int, ...]  # by seat: the first of its author's with that content; or 0
    limits: Limits
    at: float = 0.0  # when it was stored


class Table(Struct, frozen=True):
    """A group of bots with its own deals. Its matches are numbered on from `first_match`."""

    number: int
    round: int
    first_match: int
    seating: tuple[str, ...]
    stage: int = 1
    drawn: Drawn | None = None
    disqualified: tuple[str, ...] = ()  # when it was seated; kept only where tables decide


class Pace(Struct, frozen=True):
    """How a match shares a machine with others. Both are in seconds from its start."""

    slow_after: float = math.inf  # it is then begun again, in its pool's slow lane
    gives_way_after: float = math.inf  # it then leaves most of a crowded core to others


# How much of a match is played. "start" only sees whether the bot in seat 0 starts.
Extent = Literal["start", "first deal", "match"]


class Plan(Struct, frozen=True, kw_only=True):
    """All that a referee needs for one match, which is safe to play twice and anywhere."""

    match: int = 1
    table: int = 1
    round: int = 1
    stage: int = 1
    secret: bytes  # the table's, never the event's
    rules: Rules
    limits: Limits
    seats: tuple[Entrant, ...]
    copies: bytes = b""  # the folder of frozen bots, as a path need not be text
    environment: Environment = Environment()
    packages: bytes = b""  # the folder in which the environment's packages are installed
    sandbox: bool = True
    quick: bytes = b""  # copies of the Python bots that are to run in the referee's own process
    watch_copies: bool = True  # whether a change to a frozen copy voids the match
    log_size: int = 16 * 1024  # the bytes of each bot's output to keep
    pace: Pace = Pace()
    extent: Extent = "match"
    advice: tuple[int, str] | None = None  # a seat, and a review's code that moves in its place


class Fault(Struct, frozen=True):
    """`deal` and `move` count from 0, and point to the move that the referee made instead."""

    seat: int
    deal: int
    move: int
    kind: FaultKind
    detail: str


class CostlyMove(Struct, frozen=True):
    """One that a review found wanting. `deal` and `move` count from 0."""

    seat: int
    deal: int
    move: int
    played: str
    better: str
    loss: float  # in points


class DealRecord(Struct, frozen=True):
    first: int
    cards: tuple[Cards, ...]
    moves: str  # such as "0:KK+K 1:+2 2:flip"; a tenth of the size of the same in JSON
    points: tuple[int, ...]
    stalled: bool

    def steps(self) -> Iterator[tuple[int, Move]]:
        """Each move, with the seat that made it."""
        for word in self.moves.split():
            yield int(word[0]), Move.parse(word[2:])


class Usage(Struct, frozen=True, array_like=True):
    """What one bot's process used in a match."""

    turns: int = 0
    mean_ms: float = 0.0
    worst_ms: float = 0.0
    peak_mb: float = 0.0
    start_ms: float = 0.0


class SeatRecord(Struct, frozen=True):
    name: str
    hash: str
    swoops: int
    pickups: int
    usage: Usage
    version: int = 0


class Finish(NamedTuple):
    """How one match ended. Matches with the same `table` are not taken to be independent."""

    table: int
    bots: tuple[str, ...]
    places: tuple[float, ...]


def share_beaten(place: float, places: Collection[float]) -> float:
    """The share of its rivals that a seat finished ahead of. A level one counts half."""
    ahead_of = sum(place < other for other in places)
    level_with = sum(place == other for other in places) - 1  # but for itself
    return (ahead_of + level_with / 2) / (len(places) - 1)


class SeatSummary(Struct, frozen=True, array_like=True):
    name: str
    place: int
    total: int
    faults: int
    forfeit: bool
    swoops: int
    pickups: int
    usage: Usage
    version: int = 0


class Summary(Struct, frozen=True, array_like=True):
    """A match without its cards and moves: all that standings need."""

    match: int
    table: int
    round: int
    deals: int
    stalled: int
    seats: tuple[SeatSummary, ...]
    stage: int = 1

    @property
    def is_draw(self) -> bool:
        return all(seat.place == 1 and not seat.forfeit for seat in self.seats)

    def shown_place(self, seat: SeatSummary) -> int:
        """Where every seat forfeited, all share the first place, but are shown as last."""
        return len(self.seats) if seat.forfeit and seat.place == 1 else seat.place

    def winners(self) -> list[str]:
        """Those who were first, even jointly. Nobody wins a draw, or by forfeiting."""
        firsts = [seat.name for seat in self.seats if seat.place == 1 and not seat.forfeit]
        return [] if self.is_draw else firsts

    def finish(self) -> Finish:
        names = tuple([seat.name for seat in self.seats])
        return Finish(self.table, names, tuple([seat.place for seat in self.seats]))

    def renamed(self, names: Mapping[str, str]) -> "Summary":
        """A bot that is not in `names` keeps its name. Of two that get one name, one is kept."""
        if not names or all(seat.name not in names for seat in self.seats):
            return self
        seats = {names.get(seat.name, seat.name): seat for seat in self.seats}
        return replace(self, seats=tuple(replace(seat, name=name) for name, seat in seats.items()))

    def without(self, names: Collection[str]) -> "Summary":
        """As if these bots had not been there: the others close up their places."""
        kept = [seat for seat in self.seats if seat.name not in names]
        order = sorted(seat.place for seat in kept)
        seats = tuple(replace(seat, place=1 + order.index(seat.place)) for seat in kept)
        return replace(self, seats=seats)


def rated(summaries: Iterable[Summary], disqualified: Collection[str]) -> Iterator[Summary]:
    """Matches as they count, for the standings and for pairing alike."""
    if not disqualified:
        return iter(summaries)
    reduced = (summary.without(disqualified) for summary in summaries)
    return (summary for summary in reduced if len(summary.seats) > 1)


class Record(Struct, frozen=True, kw_only=True):
    """All that happened in one match."""

    match: int
    table: int
    round: int
    stage: int = 1
    rules: Rules
    seats: tuple[SeatRecord, ...]
    deals: tuple[DealRecord, ...]
    totals: tuple[int, ...]
    places: tuple[int, ...]
    faults: tuple[Fault, ...]
    forfeits: tuple[int, ...]
    worker: str | None = None  # where on a cluster it was played

    def renamed(self, names: Mapping[str, str]) -> "Record":
        seats = (replace(seat, name=names.get(seat.name, seat.name)) for seat in self.seats)
        return replace(self, seats=tuple(seats)) if names else self

    def without_fault_text(self) -> "Record":
        """For publishing, since a fault's text quotes the bot's code."""
        return replace(self, faults=tuple(replace(fault, detail="") for fault in self.faults))

    def summary(self) -> Summary:
        seats = tuple(
            SeatSummary(
                name=seat.name,
                place=self.places[number],
                total=self.totals[number],
                faults=sum(fault.seat == number for fault in self.faults),
                forfeit=number in self.forfeits,
                swoops=seat.swoops,
                pickups=seat.pickups,
                usage=seat.usage,
                version=seat.version,
            )
            for number, seat in enumerate(self.seats)
        )
        return Summary(
            match=self.match,
            table=self.table,
            round=self.round,
            deals=len(self.deals),
            stalled=sum(deal.stalled for deal in self.deals),
            seats=seats,
            stage=self.stage,
        )


class Outcome(Struct, frozen=True):
    """What a referee hands back. The logs stand apart because they are never published."""

    record: Record
    logs: tuple[Log, ...]
    protection: Protection
    seeds: tuple[int | None, ...] = ()  # that the seats were sent
    was_quick: bool = False
