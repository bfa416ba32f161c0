"""Records for other programs: JSON lines, and CSV with a row for each seat of each match."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any, TypedDict

import msgspec

from arena.records import Record
from arena.results.csv_output import CsvTable
from arena.store.events import StoredEvent

FORMAT = 1
_SEAT_COLUMNS = (
    "event",
    "match",
    "table",
    "round",
    "seat",
    "bot",
    "place",
    "total",
    "deals",
    "faults",
    "forfeit",
    "stage",
)
_DIGESTED = ("match", "table", "round", "rules", "seats", "hashes", "deals", "totals", "places")


class ExportedDeal(TypedDict):
    first: int
    cards: list[dict[str, list[int | None]]]
    moves: list[dict[str, int | str | None]]
    points: tuple[int, ...]
    stalled: bool


class ExportedRecord(TypedDict):
    format: int
    event: str
    match: int
    table: int
    round: int
    stage: int
    rules: dict[str, Any]
    seats: list[str]
    deals: list[ExportedDeal]
    totals: tuple[int, ...]
    places: tuple[int, ...]
    faults: list[dict[str, int | str]]
    forfeits: tuple[int, ...]
    hashes: list[str]
    thinking: list[dict[str, float]]
    worker: str | None


def export_records(event: StoredEvent, public: bool) -> Iterator[ExportedRecord]:
    for record in map(event.record, event.numbers()):
        yield export_record(event.name, record.without_fault_text() if public else record)


def export_record(event: str, record: Record) -> ExportedRecord:
    """One match in export format 1, ready for JSON. docs/reference/formats.md lists the fields."""
    plain = msgspec.to_builtins
    return {
        "format": FORMAT,
        "event": event,
        "match": record.match,
        "table": record.table,
        "round": record.round,
        "stage": record.stage,
        "rules": plain(record.rules),
        "seats": [seat.name for seat in record.seats],
        "deals": [
            {
                "first": deal.first,
                "cards": plain(deal.cards),
                "moves": [{"seat": seat, **plain(move)} for seat, move in deal.steps()],
                "points": deal.points,
                "stalled": deal.stalled,
            }
            for deal in record.deals
        ],
        "totals": record.totals,
        "places": record.places,
        "faults": plain(record.faults),
        "forfeits": record.forfeits,
        "hashes": [seat.hash for seat in record.seats],
        "thinking": [
            {"turns": usage.turns, "mean_ms": usage.mean_ms, "worst_ms": usage.worst_ms}
            for usage in (seat.usage for seat in record.seats)
        ],
        "worker": record.worker,
    }


def digest_line(record: Record) -> bytes:
    """What one match adds to an event's digest: all that the seed and the bots fix."""
    exported = dict(export_record("", record))
    fixed = {key: exported[key] for key in _DIGESTED}
    return json.dumps(fixed, sort_keys=True, separators=(",", ":")).encode() + b"\n"


def digest_of(event: StoredEvent) -> str:
    """The digest that verifying the event would give, if every match agreed."""
    digest = hashlib.sha256()
    for number in event.numbers():
        digest.update(digest_line(event.record(number)))
    return f"sha256:{digest.hexdigest()}"


def export_seats(event: StoredEvent) -> CsvTable:
    """Rating this file gives the event's ratings, so the disqualified are not in it."""
    names = [event.name, *(entrant.name for entrant in event.entrants())]
    return CsvTable(_SEAT_COLUMNS, _seat_rows(event), names)


def _seat_rows(event: StoredEvent) -> Iterator[tuple[object, ...]]:
    disqualified = event.uncounted()
    for summary in event.summaries():
        places = {seat.name: seat.place for seat in summary.without(disqualified).seats}
        if len(places) < 2:
            continue
        for number, seat in enumerate(summary.seats):
            if seat.name in places:
                yield (
                    event.name,
                    summary.match,
                    summary.table,
                    summary.round,
                    number,
                    seat.name,
                    places[seat.name],
                    seat.total,
                    summary.deals,
                    seat.faults,
                    int(seat.forfeit),
                    summary.stage,
                )
