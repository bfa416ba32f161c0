"""Stored events: their settings, entrants, schedules and matches."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, TypeVar

import msgspec

from arena import __version__
from arena.errors import BadInput, MachineTrouble, suggest
from arena.records import (
    Entrant,
    Log,
    Outcome,
    Program,
    Protection,
    Record,
    Settings,
    Summary,
    Table,
)
from arena.store.database import Database, now

T = TypeVar("T")
_PAGE = 2000  # rows read in one go


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _pack(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value))


class Event:
    def __init__(self, database: Database, row: Sequence[Any]) -> None:
        self.database = database
        self._id: int = row[0]
        self.name: str = row[1]
        self.created: str = row[2]
        self.version: str = row[3]  # of the arena that started it
        self.seed: str = row[4]
        self.settings = self._decode(row[5], Settings)
        self.planned: int = row[6]

    def entrants(self) -> list[Entrant]:
        rows = self._rows("name, program, broken FROM entrants", "ORDER BY position")
        return [Entrant(name, self._decode(text, Program), broken) for name, text, broken in rows]

    def protections(self) -> list[Protection]:
        """Each kind of protection that any of its matches was played under."""
        rows = self._rows("protection FROM protections")
        return [self._decode(text, Protection) for (text,) in rows]

    def tables(self) -> Iterator[Table]:
        for *numbers, seating in self._pages("number, round, first_match, seating FROM tables"):
            yield Table(numbers[0], numbers[1], numbers[2], self._decode(seating, tuple[str, ...]))

    def played(self) -> int:
        return int(self._rows("count(*) FROM matches")[0][0])

    def has(self, match: int) -> bool:
        return bool(self._rows("1 FROM matches", "AND number = ?", match))

    def numbers(self) -> Iterator[int]:
        """Of the matches played, in order."""
        return (number for (number,) in self._pages("number FROM matches"))

    def summaries(self) -> Iterator[Summary]:
        """Every match played, in order, without reading any moves."""
        for _, summary in self._pages("number, summary FROM matches"):
            yield self._decode(summary, Summary)

    def counted(self) -> Iterator[Summary]:
        """The same as they count for the standings: without the disqualified."""
        if not (out := self.disqualified()):
            return self.summaries()
        reduced = (summary.without(out) for summary in self.summaries())
        return (summary for summary in reduced if len(summary.seats) > 1)

    def disqualified(self) -> set[str]:
        return {name for (name,) in self._rows("name FROM entrants", "AND disqualified NOT NULL")}

    def set_disqualified(self, name: str, out: bool) -> None:
        change = "UPDATE entrants SET disqualified = ? WHERE event = ? AND name = ?"
        self.database.rows(change, now() if out else None, self._id, name)

    def summary(self, match: int) -> Summary:
        return self._decode(self._of_match("summary FROM matches", "number", match), Summary)

    def record(self, match: int) -> Record:
        return self._unpack(self._of_match("record FROM records", "match", match), Record)

    def log(self, match: int, seat: int) -> Log:
        rows = self._rows("log FROM logs", "AND match = ? AND seat = ?", match, seat)
        return self._unpack(rows[0][0], Log) if rows else ()

    def trial_log(self, name: str) -> Log:
        """What an entrant wrote when it was tried, before the first match."""
        return self._unpack(self._rows("trial_log FROM entrants", "AND name = ?", name)[0][0], Log)

    def add_tables(self, tables: Iterable[Table]) -> None:
        with self.database.transaction():
            self._insert_tables(tables)

    def add_match(self, outcome: Outcome) -> None:
        """Commit one match. It is stored whole and once, or not at all."""
        record, insert = outcome.record, self.database.insert
        key = (self._id, record.match)
        logs = [(*key, seat, _pack(log)) for seat, log in enumerate(outcome.logs) if log]
        with self.database.transaction():
            insert("matches", (*key, record.table, msgspec.json.encode(record.summary())))
            insert("records", (*key, _pack(record)))
            insert("logs", *logs)
            insert("protections", (self._id, _json(outcome.protection)), if_new=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the one process that plays this event. The lock ends with the process."""
        import fcntl  # not on Windows, where a store can still be read

        with (self.database.home / "locks" / str(self._id)).open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise MachineTrouble(
                    f"{self.name} is already being played by another process. "
                    "`arena results` shows how far it is."
                ) from None
            yield

    def _insert_tables(self, tables: Iterable[Table]) -> None:
        for table in tables:
            row = (self._id, table.number, table.round, table.first_match, _json(table.seating))
            self.database.insert("tables", row)

    def _rows(self, what: str, rest: str = "", *values: object) -> list[Any]:
        return self.database.rows(f"SELECT {what} WHERE event = ? {rest}", self._id, *values)

    def _of_match(self, what: str, column: str, match: int) -> bytes:
        for (blob,) in self._rows(what, f"AND {column} = ?", min(match, 1 << 62)):
            return blob if isinstance(blob, bytes) else str(blob).encode()
        raise BadInput(
            f"{self.name} has no match {match}. "
            f"It has played {self.played()} of its {self.planned}, which count from 1."
        )

    def _pages(self, what: str) -> Iterator[Any]:
        last = 0
        while rows := self._rows(what, f"AND number > ? ORDER BY number LIMIT {_PAGE}", last):
            yield from rows
            last = rows[-1][0]

    def _decode(self, text: str | bytes, kind: type[T]) -> T:
        with self.database.decoding():
            return msgspec.json.decode(text, type=kind)

    def _unpack(self, blob: bytes, kind: type[T]) -> T:
        with self.database.decoding():
            return self._decode(zlib.decompress(blob), kind)


def list_events(database: Database) -> list[Event]:
    """Oldest first."""
    return [Event(database, row) for row in database.rows("SELECT * FROM events ORDER BY id")]


def find_event(database: Database, name: str | None) -> Event:
    """The event of that name, or else the latest."""
    events = {event.name: event for event in list_events(database)}
    if not events:
        raise BadInput(
            f"There are no events in {database.home}. Start one with `arena demo` or "
            "`arena run FILE`, or name another home with --home."
        )
    if name is not None and name not in events:
        raise BadInput(f'There is no event "{name}". {suggest(name, reversed(events))}')
    return events[name] if name else next(reversed(events.values()))


def create_event(
    database: Database,
    name: str,
    seed: str,
    settings: Settings,
    entrants: Mapping[Entrant, Log],
    tables: Iterable[Table],
    planned: int,
) -> Event:
    """Store a new event, with each entrant's log from its trial. A name in use gets -2, -3..."""
    with database.transaction():
        taken = {row[0] for row in database.rows("SELECT name FROM events")}
        name = next(n for i in count(1) if (n := f"{name}-{i}" if i > 1 else name) not in taken)
        database.insert("events", (None, name, now(), __version__, seed, _json(settings), planned))
        event = find_event(database, name)
        for position, (entrant, log) in enumerate(entrants.items()):
            row = (entrant.name, position, _json(entrant.program), entrant.broken, _pack(log))
            database.insert("entrants", (event._id, *row, None))
        event._insert_tables(tables)
    return event
