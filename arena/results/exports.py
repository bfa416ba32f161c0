"""Records for other programs: JSON lines, and CSV with a row for each seat of each match."""

import gzip
import hashlib
import io
import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypedDict

import msgspec

from arena.records import Record
from arena.results.csv_output import CsvTable
from arena.store.match_log import MatchLog

FORMAT = 1
_MOST_UNPACKED = 20_000_000  # bytes; a larger download is gzipped
_MOST_PACKED = 95_000_000  # since some hosts take no file of 100 MB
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


def export_records(event: MatchLog, public: bool) -> Iterator[ExportedRecord]:
    """Under aliases, which stand for today's names, it has no hashes to tell who is who."""
    is_anonymous = bool(event.aliases)
    event = event if is_anonymous else event.as_played()
    for record in map(event.record, event.numbers()):
        exported = export_record(event.name, record.without_fault_text() if public else record)
        if is_anonymous:
            exported["hashes"] = [""] * len(record.seats)
        yield exported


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


def digest_line(exported: Mapping[str, object]) -> bytes:
    """What one match adds to an event's digest: all that the seed and the bots fix."""
    fixed = {key: exported[key] for key in _DIGESTED}
    return json.dumps(fixed, sort_keys=True, separators=(",", ":")).encode() + b"\n"


def digest_of(event: MatchLog) -> str:
    """The digest that verifying the event would give, if every match agreed."""
    digest = hashlib.sha256()
    for exported in export_records(event, public=True):
        digest.update(digest_line(exported))
    return f"sha256:{digest.hexdigest()}"


class Download(NamedTuple):
    """An event's public export, as its site offers it."""

    digest: str
    name: str
    data: bytes | None  # None if it is too large


def download_of(event: MatchLog) -> Download:
    digest = hashlib.sha256()
    packed = io.BytesIO()
    size = 0
    with gzip.GzipFile(mode="wb", compresslevel=4, fileobj=packed, mtime=0) as file:
        for exported in export_records(event, public=True):
            digest.update(digest_line(exported))
            if packed.tell() <= _MOST_PACKED:
                size += file.write(msgspec.json.encode(exported | {"worker": None}) + b"\n")
    whole = Download(f"sha256:{digest.hexdigest()}", "export.jsonl.gz", packed.getvalue())
    if packed.tell() > _MOST_PACKED:
        return whole._replace(data=None)
    if size > _MOST_UNPACKED:
        return whole
    return whole._replace(name="export.jsonl", data=gzip.decompress(packed.getvalue()))


def export_seats(event: MatchLog) -> CsvTable:
    """Rating this file gives the event's ratings, so the disqualified are not in it."""
    event = event.as_played()
    names = [event.name, *(entrant.name for entrant in event.entrants())]
    return CsvTable(_SEAT_COLUMNS, _seat_rows(event), names)


def _seat_rows(event: MatchLog) -> Iterator[tuple[object, ...]]:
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
