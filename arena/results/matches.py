"""Lists of an event's matches, and the seats of one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypedDict

from arena.errors import NotFound, suggest
from arena.records import Record, Summary
from arena.results.bot_results import find_entrant
from arena.store.events import StoredEvent


@dataclass(frozen=True, kw_only=True)
class MatchFilter:
    bots: tuple[str, ...] = ()
    winner: str | None = None
    round: int | None = None
    table: int | None = None
    stage: str | None = None  # its name or its number
    faults: bool = False  # by one of `bots`, if any are given
    stalled: bool = False


def list_matches(event: StoredEvent, wanted: MatchFilter) -> Iterator[Summary]:
    names = {find_entrant(event, word).name for word in wanted.bots}
    winner = wanted.winner and find_entrant(event, wanted.winner).name
    stage = None if wanted.stage is None else _find_stage(event, wanted.stage)

    def passes(match: Summary) -> bool:
        seats = match.seats
        return (
            names <= {seat.name for seat in seats}
            and (not winner or winner in match.winners())
            and wanted.round in (None, match.round)
            and stage in (None, match.stage)
            and wanted.table in (None, match.table)
            and (not wanted.faults or any(s.faults for s in seats if s.name in names or not names))
            and (not wanted.stalled or match.stalled > 0)
        )

    return filter(passes, event.summaries())


def _find_stage(event: StoredEvent, word: str) -> int:
    names = [stage.name for stage in event.settings.all_stages]
    for words in (names, [str(number) for number in range(1, len(names) + 1)]):
        if word in words:
            return words.index(word) + 1
    raise NotFound(f'{event.name} has no stage "{word}". {suggest(word, names)}')


def find_seat(event: StoredEvent, record: Record, word: str) -> int:
    """By its number, or by its bot."""
    names = [seat.name for seat in record.seats]
    if word in map(str, range(len(names))):
        return int(word)
    if (word in names or not word.isdigit()) and find_entrant(event, word).name in names:
        return names.index(find_entrant(event, word).name)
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


def match_row(one: Summary) -> MatchRow:
    """A match as JSON lists it."""
    return {
        "match": one.match,
        "table": one.table,
        "round": one.round,
        "stage": one.stage,
        "deals": one.deals,
        "stalled": one.stalled,
        "seats": [seat.name for seat in one.seats],
        "totals": [seat.total for seat in one.seats],
        "places": [seat.place for seat in one.seats],
        "faults": [seat.faults for seat in one.seats],
        "forfeits": [number for number, seat in enumerate(one.seats) if seat.forfeit],
    }
