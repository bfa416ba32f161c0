"""Records for other programs: JSON lines, and CSV with a row for each seat of each match."""

import csv
import json
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

import msgspec

from arena.intake.cells import guard
from arena.records import Record, Summary

FORMAT = 1
_DIGESTED = ("match", "table", "round", "rules", "seats", "hashes", "deals", "totals", "places")


def export_record(event: str, record: Record) -> dict[str, Any]:
    """One match in export format 1, ready for JSON. docs/formats.md lists the fields."""
    plain = msgspec.to_builtins
    return {
        "format": FORMAT,
        "event": event,
        "match": record.match,
        "table": record.table,
        "round": record.round,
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
    }


def digest_line(record: Record) -> bytes:
    """What one match adds to an event's digest: all that the seed and the bots fix."""
    exported = export_record("", record)
    fixed = {key: exported[key] for key in _DIGESTED}
    return json.dumps(fixed, sort_keys=True, separators=(",", ":")).encode() + b"\n"


def write_csv(file: TextIO, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """No text in it can be taken for a formula."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(headings)
    for row in rows:
        writer.writerow([guard(cell) if isinstance(cell, str) else cell for cell in row])


def write_seats(file: TextIO, summaries: Iterable[Summary]) -> None:
    headings = ("match", "table", "round", "seat", "bot", "place", "total", "deals", "faults")
    rows = (
        (
            *(summary.match, summary.table, summary.round, number, seat.name),
            *(seat.place, seat.total, summary.deals, seat.faults, int(seat.forfeit)),
        )
        for summary in summaries
        for number, seat in enumerate(summary.seats)
    )
    write_csv(file, (*headings, "forfeit"), rows)
