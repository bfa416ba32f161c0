"""Fetch an author's matches from a server's ladder, with their own logs."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from arena.bots.server_client import Server
from arena.errors import Invalid, NotFound
from arena.records import (
    DealRecord,
    Entrant,
    Fault,
    Log,
    Outcome,
    Printed,
    Program,
    Protection,
    Record,
    SeatRecord,
    Settings,
    Usage,
)
from arena.results.replay.playback import play_back
from arena.results.replay.seat_log import SeatLog
from swoop import Cards, Rules
from swoop.messages import Limits
from swoop.moves import AnyMove


class Wanted(NamedTuple):
    last: int
    lost: bool = False
    match: int | None = None  # this one alone


class Pulled(NamedTuple):
    bot: str
    settings: Settings
    entrants: list[Entrant]
    outcomes: list[Outcome]  # oldest first


# What the server answers, as far as it is needed.


class _Me(Struct):
    bot: str


class _Conditions(Struct):
    table_size: int
    rules: Rules
    limits: Limits


class _Row(Struct):
    match: int


class _Page(Struct):
    matches: list[_Row]


class _Deal(Struct):
    first: int
    cards: tuple[Cards, ...]
    moves: list[dict[str, Any]]
    points: tuple[int, ...]
    stalled: bool


class _Match(Struct):
    match: int
    table: int
    rules: Rules
    seats: list[str]
    hashes: list[str]
    thinking: list[dict[str, float]]
    deals: list[_Deal]
    totals: tuple[int, ...]
    places: tuple[int, ...]
    faults: tuple[Fault, ...]
    forfeits: tuple[int, ...]


class _Logs(Struct):
    logs: list[SeatLog]


def pull_matches(server: Server, wanted: Wanted) -> Pulled:
    bot = server.ask("GET", "/me", _Me).bot
    conditions = server.ask("GET", "/competition", _Conditions)
    query = {"bot": bot, "limit": wanted.last, "lost": wanted.lost}
    if wanted.match:
        numbers = [wanted.match]
    else:
        numbers = [row.match for row in server.ask("GET", "/matches", _Page, params=query).matches]
    if not numbers:
        raise NotFound(f"{bot} has no such match on that ladder yet.")
    outcomes = []
    for number in sorted(numbers):
        match = server.ask("GET", f"/matches/{number}", _Match)
        logs = server.ask("GET", f"/matches/{number}/log", _Logs).logs
        try:
            outcomes.append(_outcome(match, [log for log in logs if log.bot == bot]))
        except (ValueError, LookupError) as error:
            raise Invalid(f"The server's match {number} cannot be read: {error}") from None
    seats = (seat for outcome in outcomes for seat in outcome.record.seats)
    entrants = {seat.name: Entrant(seat.name, Program(seat.hash)) for seat in seats}
    settings = Settings(
        table_size=conditions.table_size, rounds=1, rules=conditions.rules, limits=conditions.limits
    )
    return Pulled(bot, settings, list(entrants.values()), outcomes)


def _outcome(match: _Match, own: list[SeatLog]) -> Outcome:
    record = _record(match)
    logs: list[Log] = [() for _ in record.seats]
    seeds: list[int | None] = [None for _ in record.seats]
    for log in own:
        logs[log.seat] = tuple(_printed(record, log))
        seeds[log.seat] = log.seed
        texts = iter([entry.text for entry in log.entries if entry.kind != "output"])
        faults = [
            replace(fault, detail=next(texts, "")) if fault.seat == log.seat else fault
            for fault in record.faults
        ]
        record = replace(record, faults=tuple(faults))
    return Outcome(record, tuple(logs), Protection("the server's"), tuple(seeds))


def _record(match: _Match) -> Record:
    seats = [
        SeatRecord(name, hash, 0, 0, Usage(int(used["turns"]), used["mean_ms"], used["worst_ms"]))
        for name, hash, used in zip(match.seats, match.hashes, match.thinking, strict=True)
    ]
    record = Record(
        match=match.match,
        table=match.table,
        round=1,
        rules=match.rules,
        seats=tuple(seats),
        deals=tuple(map(_deal, match.deals)),
        totals=match.totals,
        places=match.places,
        faults=match.faults,
        forfeits=match.forfeits,
    )
    swoops, pickups = Counter[int](), Counter[int]()
    for moment in play_back(record):
        moved = moment.game.deal.copy().step(moment.move)
        swoops[moved.seat] += bool(moved.cleared)
        pickups[moved.seat] += bool(moved.taken)
    counted = (replace(one, swoops=swoops[n], pickups=pickups[n]) for n, one in enumerate(seats))
    return replace(record, seats=tuple(counted))


def _deal(deal: _Deal) -> DealRecord:
    moves = (f"{move['seat']}:{msgspec.convert(move, AnyMove)}" for move in deal.moves)
    return DealRecord(deal.first, deal.cards, " ".join(moves), deal.points, deal.stalled)


def _printed(record: Record, log: SeatLog) -> Iterator[Printed]:
    """The server gives each at its move, and the store keeps it by its request."""
    turns = [
        (moment.deal, moment.number)
        for moment in play_back(record)
        if moment.game.to_move == log.seat
    ]
    requests: dict[object, int] = {place: number for number, place in enumerate(turns, 1)}
    for at, entry in enumerate(log.entries):
        if entry.kind == "output":
            outside_its_turns = len(turns) + 1 if at else 0
            yield Printed(requests.get((entry.deal, entry.move), outside_its_turns), entry.text)
