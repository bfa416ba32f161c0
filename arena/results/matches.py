"""Lists of an event's matches, and the seats of one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypedDict

from arena.errors import NotFound
from arena.records import Record, Summary
from arena.results.bot_results import find_entrant
from arena.results.outline import find_stage
from arena.store.match_log import MatchLog


@dataclass(frozen=True, kw_only=True)
class MatchFilter:
    bots: tuple[str, ...] = ()
    winner: str | None = None
    round: int | None = None
    table: int | None = None
    stage: str | None = None  # its name or its number
    faults: bool = False  # by one of `bots`, if any are given
    stalled: bool = False


def list_matches(event: MatchLog, wanted: MatchFilter) -> Iterator[Summary]:
    names = {find_entrant(event, word).name for word in wanted.bots}
    winner = find_entrant(event, wanted.winner).name if wanted.winner else None
    stages = [one.name for one in event.settings.stages]
    stage = None if wanted.stage is None else find_stage(event.name, stages, wanted.stage)

    def has_fault(match: Summary) -> bool:
        return any(seat.faults for seat in match.seats if not names or seat.name in names)

    def passes(match: Summary) -> bool:
        return (
            names <= {seat.name for seat in match.seats}
            and (not winner or winner in match.winners())
            and wanted.round in (None, match.round)
            and stage in (None, match.stage)
            and wanted.table in (None, match.table)
            and (not wanted.faults or has_fault(match))
            and (not wanted.stalled or match.stalled > 0)
        )

    return filter(passes, event.summaries())


def find_seat(event: MatchLog, record: Record, word: str) -> int:
    """By its number, or by its bot."""
    names = [seat.name for seat in record.seats]
    if word in map(str, range(len(names))):
        return int(word)
    if word in names or not word.isdigit():
        name = find_entrant(event, word).name
        if name in names:
            return names.index(name)
    seats = ", ".join(f"{seat} {name}" for seat, name in enumerate(names))
    raise NotFound(f'Match {record.match} has no seat "{word}". Its seats are {seats}.')


class MatchRow(TypedDict):
    match: int
    table: int
    round: int
    stage: int
    deals: int
    stalled: int
    seats: list[str]
    totals: list[int]
    places: list[int]
    faults: list[int]
    forfeits: list[int]


def match_row(summary: Summary) -> MatchRow:
    """A match as JSON lists it."""
    return {
        "match": summary.match,
        "table": summary.table,
        "round": summary.round,
        "stage": summary.stage,
        "deals": summary.deals,
        "stalled": summary.stalled,
        "seats": [seat.name for seat in summary.seats],
        "totals": [seat.total for seat in summary.seats],
        "places": [seat.place for seat in summary.seats],
        "faults": [seat.faults for seat in summary.seats],
        "forfeits": [number for number, seat in enumerate(summary.seats) if seat.forfeit],
    }
