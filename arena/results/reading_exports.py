"""Read exported matches back: one from a server, or a file of them, a line at a time."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from arena.errors import Invalid
from arena.records import DealRecord, Fault, Record, SeatRecord, Usage
from arena.results.exports import FORMAT
from swoop import Cards, Rules
from swoop.moves import AnyMove

_LONGEST_LINE = 64 << 20  # characters
_GZIP = b"\x1f\x8b"
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)  # as PowerShell's > writes it
_AGAIN = "Download or export it again"
_WANTED = "Give the file that an event's site offers, or what `arena export` prints"


class _Deal(Struct):
    first: int
    cards: tuple[Cards, ...]
    moves: list[dict[str, Any]]
    points: tuple[int, ...]
    stalled: bool

    def record(self) -> DealRecord:
        moves = (
            f"{msgspec.convert(move.get('seat'), int)}:{msgspec.convert(move, AnyMove)}"
            for move in self.moves
        )
        return DealRecord(self.first, self.cards, " ".join(moves), self.points, self.stalled)


class _Thinking(Struct):
    turns: int
    mean_ms: float
    worst_ms: float


class ExportedMatch(Struct):
    match: int
    table: int
    round: int
    rules: Rules
    seats: list[str]
    hashes: list[str]
    thinking: list[_Thinking]
    deals: list[_Deal]
    totals: tuple[int, ...]
    places: tuple[int, ...]
    faults: tuple[Fault, ...]
    forfeits: tuple[int, ...]

    def record(self) -> Record:
        """With no swoops or pickups counted. Raises ValueError if its parts do not fit."""
        if not len(self.seats) == len(self.hashes) == len(self.thinking):
            raise ValueError("`seats`, `hashes` and `thinking` differ in length")
        seats = tuple(
            SeatRecord(name, hash, 0, 0, Usage(used.turns, used.mean_ms, used.worst_ms))
            for name, hash, used in zip(self.seats, self.hashes, self.thinking, strict=True)
        )
        return Record(
            match=self.match,
            table=self.table,
            round=1,
            rules=self.rules,
            seats=seats,
            deals=tuple(deal.record() for deal in self.deals),
            totals=self.totals,
            places=self.places,
            faults=self.faults,
            forfeits=self.forfeits,
        )


def read_export(path: Path) -> Iterator[dict[str, Any]]:
    """Each match as it is written, with a `match` that is a number. The file may be gzipped."""
    is_empty = True
    try:
        with path.open("rb") as file:
            start = file.peek()[:2]
            data = gzip.GzipFile(fileobj=file) if start == _GZIP else file
            text = TextIOWrapper(data, "utf-16" if start in _UTF_16 else "utf-8-sig")
            for number, line in enumerate(iter(partial(text.readline, _LONGEST_LINE), ""), 1):
                if line.strip():
                    yield _read_line(line, f"{path}, line {number}")
                    is_empty = False
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise Invalid(f"{path} is cut short or damaged. {_AGAIN}.") from None
    except UnicodeError:
        raise Invalid(f"{path} is not an exported match, in UTF-8. {_WANTED}.") from None
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}. {_WANTED}.") from None
    if is_empty:
        raise Invalid(f"{path} holds no matches. {_WANTED}.")


def _read_line(line: str, where: str) -> dict[str, Any]:
    if len(line) == _LONGEST_LINE:
        raise Invalid(f"{where}: this is too long to be a match. {_WANTED}.")
    try:
        found = msgspec.json.decode(line)
    except (ValueError, msgspec.DecodeError, RecursionError):
        start = '{"format":'
        if line[: len(start)] == start[: len(line)]:
            raise Invalid(f"{where}: this match is cut short or damaged. {_AGAIN}.") from None
        found = None
    if not (isinstance(found, dict) and "deals" in found and type(found.get("match")) is int):
        raise Invalid(f"{where}: this is not an exported match, on one line of JSON. {_WANTED}.")
    if found.get("format") != FORMAT:
        raise Invalid(f"{where}: this is not in export format {FORMAT}. Try a later release.")
    return found
