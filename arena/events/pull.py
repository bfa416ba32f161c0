"""Fetch an author's matches from a server's ladder, with their own logs."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from arena.bots.server_client import Server
from arena.errors import Invalid, NotFound
from arena.records import (
    Entrant,
    Log,
    Outcome,
    Printed,
    Program,
    Protection,
    Record,
    Settings,
    Stage,
)
from arena.results.reading_exports import ExportedMatch
from arena.results.replay.playback import play_back
from arena.results.replay.seat_log import SeatLog
from swoop import Rules
from swoop.messages import Limits
from swoop.params import Number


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
    params = dict[str, tuple[tuple[str, Number], ...]]()  # of its latest version among them
    for number in sorted(numbers):
        match = server.ask("GET", f"/matches/{number}", ExportedMatch)
        logs = server.ask("GET", f"/matches/{number}/log", _Logs).logs
        own = [log for log in logs if log.bot == bot]
        for log in own:
            params[bot] = tuple(log.params.items())
        try:
            outcomes.append(_outcome(match, own))
        except (ValueError, LookupError) as error:
            raise Invalid(f"The server's match {number} cannot be read: {error}") from None
    seats = (seat for outcome in outcomes for seat in outcome.record.seats)
    entrants = {
        seat.name: Entrant(seat.name, Program(seat.hash, params=params.get(seat.name, ())))
        for seat in seats
    }
    settings = Settings(
        stages=(Stage(table_size=conditions.table_size),),
        rules=conditions.rules,
        limits=conditions.limits,
    )
    return Pulled(bot, settings, list(entrants.values()), outcomes)


def _outcome(match: ExportedMatch, own: list[SeatLog]) -> Outcome:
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


def _record(match: ExportedMatch) -> Record:
    record = match.record()
    swoops, pickups = Counter[int](), Counter[int]()
    for moment in play_back(record):
        moved = moment.game.deal.copy().step(moment.move)
        swoops[moved.seat] += bool(moved.cleared)
        pickups[moved.seat] += bool(moved.taken)
    counted = (
        replace(one, swoops=swoops[n], pickups=pickups[n]) for n, one in enumerate(record.seats)
    )
    return replace(record, seats=tuple(counted))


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
