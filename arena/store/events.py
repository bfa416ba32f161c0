"""Stored events: their settings, entrants, schedules and matches."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec.structs import replace

from arena import __version__
from arena.errors import Conflict, NotFound, Remedy, suggest
from arena.naming import first_free_name
from arena.records import (
    Cut,
    Drawn,
    Entrant,
    Log,
    Outcome,
    Program,
    Protection,
    Record,
    Settings,
    Summary,
    Table,
    rated,
)
from arena.store.database import Database, compress, to_json
from arena.store.home import locked
from arena.wording import some

_PAGE = 2000  # rows read in one go
EVENT_ROWS = "SELECT id, name, created, seed, settings, planned FROM events ORDER BY id"
_TABLES = "number, round, first_match, seating, stage, drawn, disqualified FROM tables"


class StoredEvent:
    def __init__(self, database: Database, row: Sequence[Any]) -> None:
        self.database = database
        self.id: int = row[0]
        self.name: str = row[1]
        self.created: str = row[2]
        self.seed: str = row[3]
        self.settings = database.decode(row[4], Settings)
        self.planned: int = row[5]  # matches: those scheduled, and those that its format expects

    def entrants(self) -> list[Entrant]:
        rows = self._rows("name, program, broken, version FROM entrants", "ORDER BY position")
        return [
            Entrant(name, self.database.decode(program, Program), broken, version)
            for name, program, broken, version in rows
        ]

    def start_log(self, name: str) -> Log:
        """What an entrant wrote when its start was checked, before the first match."""
        [(log,)] = self._rows("trial_log FROM entrants", "AND name = ?", name)
        return self.database.decode(log, Log, compressed=True)

    def disqualified(self) -> dict[str, str]:
        """Each one's name, with any reason that was given."""
        rows = self._rows(
            "name, why FROM entrants", "AND disqualified NOT NULL AND replaced IS NULL"
        )
        return {name: why or "" for name, why in rows}

    def replaced(self) -> set[str]:
        """The entrants whose place a later hand-in has taken."""
        return {name for (name,) in self._rows("name FROM entrants", "AND replaced NOT NULL")}

    def uncounted(self) -> set[str]:
        """Those whose results are left out of every figure."""
        return self.replaced().union(self.disqualified())

    def stopped(self) -> set[str]:
        """The disqualified bots that are no longer to be run."""
        return {name for (name,) in self._rows("name FROM entrants", "AND stopped NOT NULL")}

    def protections(self) -> list[Protection]:
        """Each kind of protection that any of its matches was played under."""
        rows = self._rows("protection FROM protections")
        return [self.database.decode(text, Protection) for (text,) in rows]

    def tables(self, after: int = 0) -> Iterator[Table]:
        return map(self._table, self._pages(_TABLES, after))

    def cuts(self) -> list[Cut]:
        """Of each stage that has begun. All the entrants play in the first."""
        names = self._rows("name FROM entrants", "ORDER BY position")
        known = len(self.settings.all_stages)  # it may have been extended since it was opened
        rows = self._rows("facts FROM cuts", "AND stage <= ? ORDER BY stage", known)
        first = Cut(1, tuple(name for (name,) in names))
        return [first, *(self.database.decode(facts, Cut) for (facts,) in rows)]

    def last_table(self) -> Table | None:
        return next(map(self._table, self._rows(_TABLES, "ORDER BY number DESC LIMIT 1")), None)

    def played(self) -> int:
        return int(self._rows("count(*) FROM matches")[0][0])

    def has(self, match: int) -> bool:
        return bool(self._rows("1 FROM matches", "AND number = ?", match))

    def numbers(self) -> Iterator[int]:
        """Of the matches played, in order."""
        return (number for (number,) in self._pages("number FROM matches"))

    def summaries(self, after: int = 0) -> Iterator[Summary]:
        """Every match played, in order, without reading any moves."""
        for match, summary in self._pages("number, summary FROM matches", after):
            yield self.database.decode(summary, Summary, what=f"match {match} of {self.name}")

    def rated_summaries(self) -> Iterator[Summary]:
        summaries = rated(self.summaries(), self.uncounted())
        if self.settings.is_benchmark:  # tables with the same deals are one sample
            return (replace(summary, table=summary.round) for summary in summaries)
        return summaries

    def summary(self, match: int) -> Summary:
        stored = self._of_match("summary FROM matches", "number", match)
        return self.database.decode(stored, Summary, what=f"match {match} of {self.name}")

    def record(self, match: int) -> Record:
        stored = self._of_match("record FROM records", "match", match)
        return self.database.decode(stored, Record, compressed=True)

    def seeds(self, match: int) -> list[int | None]:
        """By seat. None are stored where they follow from the event's secret."""
        stored = self._of_match("seeds FROM records", "match", match)
        return self.database.decode(stored, list[int | None]) if stored else []

    def log(self, match: int, seat: int) -> Log:
        rows = self._rows("log FROM logs", "AND match = ? AND seat = ?", match, seat)
        return self.database.decode(rows[0][0], Log, compressed=True) if rows else ()

    def printed_in(self, match: int) -> set[int]:
        """The seats that have a log."""
        return {seat for (seat,) in self._rows("seat FROM logs", "AND match = ?", match)}

    def add_entrant(self, entrant: Entrant, position: int, start_log: Log = ()) -> None:
        self._insert(
            "entrants",
            name=entrant.name,
            position=position,
            program=to_json(entrant.program),
            broken=entrant.broken,
            version=entrant.version,
            trial_log=compress(start_log),
        )

    def disqualify(self, name: str, stop: bool, why: str | None) -> None:
        """Doing it again keeps an earlier stop, and an earlier reason unless there is a new one."""
        change = "disqualified = ?, stopped = coalesce(stopped, ?), why = coalesce(?, why)"
        self._update_entrant(
            name, change, self.database.now(), self.database.now() if stop else None, why
        )

    def reinstate(self, name: str) -> None:
        self._update_entrant(name, "disqualified = NULL, stopped = NULL, why = NULL")

    def set_replaced(self, name: str) -> None:
        self._update_entrant(name, "replaced = ?", self.database.now())

    def add_tables(
        self,
        tables: Iterable[Table],
        planned: int,
        cut: Cut | None = None,
        settings: Settings | None = None,
    ) -> None:
        """With a `cut` they begin a stage, which may be one that new `settings` add."""
        with self.database.transaction():
            if settings:
                self.set_settings(settings)
            if cut:
                self._insert("cuts", stage=cut.stage, facts=to_json(cut))
            for table in tables:
                self._insert(
                    "tables",
                    number=table.number,
                    round=table.round,
                    first_match=table.first_match,
                    seating=to_json(table.seating),
                    stage=table.stage,
                    drawn=to_json(table.drawn) if table.drawn else None,
                    disqualified=to_json(table.disqualified),
                )
            self.database.rows("UPDATE events SET planned = ? WHERE id = ?", planned, self.id)
        self.planned = planned

    def rename(self, name: str) -> None:
        """A name in use gets -2..."""
        taken = {row[0] for row in self.database.rows("SELECT name FROM events")}
        self.name = first_free_name(name, lambda one: one in taken)
        self.database.rows("UPDATE events SET name = ? WHERE id = ?", self.name, self.id)

    def set_settings(self, settings: Settings) -> None:
        change = "UPDATE events SET settings = ? WHERE id = ?"
        self.database.rows(change, to_json(settings), self.id)
        self.settings = settings

    def add_match(self, outcome: Outcome) -> None:
        """Commit one match. It is stored whole and once, or not at all."""
        record = outcome.record
        summary = msgspec.json.encode(record.summary())
        with self.database.transaction():
            self._insert("matches", number=record.match, table_number=record.table, summary=summary)
            seeds = None if self.settings.kind.is_kept else to_json(outcome.seeds)
            self._insert("records", match=record.match, record=compress(record), seeds=seeds)
            for seat, log in enumerate(outcome.logs):
                if log:
                    self._insert("logs", match=record.match, seat=seat, log=compress(log))
            self._insert("protections", if_new=True, protection=to_json(outcome.protection))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the one process that plays this event. The lock ends with the process."""
        busy = Conflict(
            f"{self.name} is already being played by another process.", Remedy.SEE_PROGRESS
        )
        if self.settings.kind.is_endless:
            busy = Conflict(f"A server is playing {self.name}. Stop it first.")
        with locked(self.database.home, str(self.id), busy):
            yield

    def _update_entrant(self, name: str, change: str, *values: object) -> None:
        query = f"UPDATE entrants SET {change} WHERE event = ? AND name = ?"
        self.database.rows(query, *values, self.id, name)

    def _insert(self, table: str, if_new: bool = False, **columns: object) -> None:
        self.database.insert(table, if_new, event=self.id, **columns)

    def _rows(self, what: str, rest: str = "", *values: object) -> list[Any]:
        return self.database.rows(f"SELECT {what} WHERE event = ? {rest}", self.id, *values)

    def _of_match(self, what: str, column: str, match: int) -> object:
        if rows := self._rows(what, f"AND {column} = ?", min(match, 1 << 62)):
            return rows[0][0]
        if not self.settings.kind.is_kept:  # pulled matches have the server's numbers
            raise NotFound(f"{self.name} has no match {match}.", Remedy.LIST_MATCHES)
        raise NotFound(
            f"{self.name} has no match {match}. "
            f"It has played {self.played()} of its {self.planned}, which count from 1."
        )

    def _pages(self, what: str, after: int = 0) -> Iterator[Any]:
        while rows := self._rows(what, f"AND number > ? ORDER BY number LIMIT {_PAGE}", after):
            yield from rows
            after = rows[-1][0]

    def _table(self, row: Sequence[Any]) -> Table:
        number, round, first_match, seating, stage, drawn, disqualified = row
        return Table(
            number=number,
            round=round,
            first_match=first_match,
            seating=self.database.decode(seating, tuple[str, ...]),
            stage=stage,
            drawn=self.database.decode(drawn, Drawn) if drawn else None,
            disqualified=self.database.decode(disqualified, tuple[str, ...]),
        )


def list_events(database: Database) -> list[StoredEvent]:
    """Oldest first."""
    return [StoredEvent(database, row) for row in database.rows(EVENT_ROWS)]


def submitted_entrants(database: Database) -> list[str]:
    """The names under which submitted bots have been in any event."""
    return [name for (name,) in database.rows("SELECT DISTINCT name FROM entrants WHERE version")]


def find_event(database: Database, name: str | None) -> StoredEvent:
    """The event of that name, or else the latest ordinary one."""
    events = {event.name: event for event in list_events(database)}
    if name and name not in events and name.lower().endswith((".yaml", ".yml")):
        stored = f"This home has: {some(list(events))}." if events else "This home has none yet."
        raise NotFound(f'"{name}" is an event file, but a stored event\'s name is wanted. {stored}')
    if name and name not in events and "://" in name:
        raise NotFound(
            f'"{name}" is an address, but a stored event\'s name is wanted.', Remedy.PULL
        )
    if not events:
        raise NotFound(f"There are no events in {database.home}.", Remedy.START_AN_EVENT)
    if name is not None and name not in events:
        raise NotFound(f'There is no event "{name}". {suggest(name, reversed(events))}')
    if name:
        return events[name]
    for event in reversed(events.values()):
        if event.settings.kind.is_ordinary:
            return event
    raise NotFound(
        f"Say which event you mean. In {database.home}, one must be named: {some(list(events))}.",
        Remedy.NAME_THE_EVENT,
    )


def find_events(database: Database, names: str | None) -> list[StoredEvent]:
    """Those named with commas between them, which a name may hold too; or all the ordinary ones."""
    if names is None:
        find_event(database, None)  # which says so if there is none
        return [event for event in list_events(database) if event.settings.kind.is_ordinary]
    known = {event.name for event in list_events(database)}
    parts = names.split(",")
    found = []
    while parts:  # take the most parts that together name an event, or else one
        lengths = (n for n in range(len(parts), 0, -1) if ",".join(parts[:n]).strip() in known)
        length = next(lengths, 1)
        if name := ",".join(parts[:length]).strip():
            found.append(name)
        del parts[:length]
    return [find_event(database, name) for name in dict.fromkeys(found or [""])]


def add_event(
    database: Database,
    name: str,
    seed: str,
    settings: Settings,
    entrants: Mapping[Entrant, Log],
    planned: int,
) -> StoredEvent:
    """Store a new event, with what each entrant wrote as it started. A name in use gets -2..."""
    with database.transaction():
        for old in list_events(database):  # an author's trial gives up its name
            if old.name == name and not old.settings.kind.is_kept and settings.kind.is_ordinary:
                old.rename(f"{name} #{old.id}")
        taken = {row[0] for row in database.rows("SELECT name FROM events")}
        name = first_free_name(name, lambda one: one in taken)
        database.insert(
            "events",
            name=name,
            created=database.now(),
            version=__version__,
            seed=seed,
            settings=to_json(settings),
            planned=planned,
        )
        event = find_event(database, name)
        for position, (entrant, log) in enumerate(entrants.items()):
            event.add_entrant(entrant, position, log)
    return event
