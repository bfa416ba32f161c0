"""A log of matches: who played in it, at which tables, and each match's record.

A match holds the names that it was played under, and never changes. Whoever reads it gets the
names that its bots have now, unless they ask for another view: `as_played`, `as_public` or
`with_aliases`.
"""

import copy
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from arena.errors import Conflict, NotFound, Remedy
from arena.naming import first_free_name
from arena.records import (
    Baseline,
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
from arena.store.public_names import NONE, PublicNames, public_names

_PAGE = 2000  # rows read in one go
_TABLES = "number, round, first_match, seating, stage, drawn, disqualified FROM tables"
_ENTRANTS = """SELECT
    entrants.id, entrants.name, bot, bots.name AS bot_name, author, suffix, version, program,
    broken, house, baseline, marks, is_ranked, deck, disqualified, why, stopped, replaced,
    benched, pardons, coalesce(
        (SELECT signed_as FROM versions WHERE bot = entrants.bot AND version = entrants.version),
        signed_as
    ) AS signed_as
    FROM entrants LEFT JOIN bots ON bots.id = bot WHERE event = ? ORDER BY entrants.id"""


class EventRow(Struct, frozen=True):
    id: int
    name: str
    kind: str
    created: str
    seed: str
    settings: str


class EntrantRow(Struct, frozen=True):
    """schema.sql describes its fields."""

    id: int
    name: str
    bot: int | None
    bot_name: str | None
    author: int | None
    suffix: str | None
    version: int
    program: Program | None
    broken: str | None
    house: int | None
    baseline: int | None
    marks: float | None
    is_ranked: bool
    deck: int
    disqualified: str | None
    why: str | None
    stopped: str | None
    replaced: str | None
    benched: str | None
    pardons: int
    signed_as: str


class _View(NamedTuple):
    is_as_played: bool = False
    is_public: bool = False
    aliases: frozenset[tuple[str, str]] = frozenset()


class _Names(NamedTuple):
    by_id: dict[int, str]
    rows: dict[str, EntrantRow]  # by the name that is shown
    changed: dict[str, str]  # by the name that was played under, where that is not shown


class MatchLog:
    """With nothing on top of it, it is a trial: an author's last `check`, `compare` or the like."""

    is_endless = False

    def __init__(self, database: Database, row: EventRow) -> None:
        self.database = database
        self.id = row.id
        self.name = row.name
        self.kind = row.kind
        self.created = row.created
        self.seed = row.seed  # a trial keeps none
        self._stored_settings = row.settings
        self._view = _View()

    # Under which names it is read

    def as_played(self) -> Self:
        """For playing on, and for its exports and digest."""
        return self._seen_as(self._view._replace(is_as_played=True))

    def as_public(self) -> Self:
        """For anyone but the organisers, unless its file said `names: real`. It is only to read."""
        if self.database.decode(self._stored_settings, Settings).has_real_names:
            return self
        return self._seen_as(self._view._replace(is_public=True))

    def with_aliases(self, aliases: Mapping[str, str]) -> Self:
        """They are by the real names. It is only to read."""
        return self._seen_as(_View(aliases=frozenset(aliases.items())))

    @property
    def aliases(self) -> dict[str, str]:
        return dict(self._view.aliases)

    @property
    def hides_names(self) -> bool:
        public = self._public_names().by_id
        return bool(self.aliases) or any(row.bot in public for row in self._rows_of_entrants())

    def names_in(self, other: "MatchLog") -> dict[str, str]:
        """What another view of it calls each entrant, where that differs."""
        ours, theirs = self._names().by_id, other._names().by_id
        return {name: theirs[id] for id, name in ours.items() if theirs.get(id, name) != name}

    def _seen_as(self, view: _View) -> Self:
        seen = copy.copy(self)
        seen._view = view
        seen.__dict__.pop("settings", None)
        return seen

    def _public_names(self) -> PublicNames:
        return public_names(self.database) if self._view.is_public else NONE

    # Who is in it

    def entrant_rows(self) -> dict[str, EntrantRow]:
        """By name."""
        return self._names().rows

    def entrants(self) -> list[Entrant]:
        public = self._public_names().by_id

        def author(row: EntrantRow) -> str:
            return "" if self._view.aliases or row.bot in public else row.signed_as

        return [
            Entrant(name, row.program, row.broken, row.version, row.bot, row.deck, author(row))
            for name, row in self.entrant_rows().items()
            if row.program
        ]

    def start_log(self, name: str) -> Log:
        """What an entrant wrote when its start was checked, before the first match."""
        log = self.database.value("SELECT start_log FROM entrants WHERE id = ?", self._id_of(name))
        return self.database.decode(log, Log, compressed=True) if log else ()

    def disqualified(self) -> dict[str, str]:
        """Each one's name, with any reason that may be shown."""
        rows = self.entrant_rows().items()
        return {name: row.why or "" for name, row in rows if row.disqualified and not row.replaced}

    def replaced(self) -> set[str]:
        """The entrants whose place a later hand-in has taken."""
        return {name for name, row in self.entrant_rows().items() if row.replaced}

    def uncounted(self) -> set[str]:
        """Those whose results are left out of every figure."""
        return self.replaced().union(self.disqualified())

    def stopped(self) -> set[str]:
        """The disqualified bots that are no longer to be run."""
        return {name for name, row in self.entrant_rows().items() if row.stopped}

    def unranked(self) -> set[str]:
        return set(self.settings.unranked)

    def add_entrant(self, entrant: Entrant, start_log: Log = (), **columns: object) -> int:
        """If it is named after its bot, as `ada@2` and `ada,trust=2` are, it follows that name."""
        bot_name = self.database.value("SELECT name FROM bots WHERE id = ?", entrant.bot)
        values = "(,.*)?" if entrant.program.given else ""
        named = re.fullmatch(
            f"{re.escape(bot_name or '')}((@{entrant.version})?{values})", entrant.name
        )
        suffix = named[1] if named and bot_name else None
        columns = {"name": entrant.name, "suffix": suffix, **columns}
        if entrant.bot and not bot_name:
            raise NotFound(f"{entrant.name} was erased meanwhile.")
        return self.database.insert(
            "entrants",
            if_new=False,
            event=self.id,
            bot=entrant.bot,
            version=entrant.version,
            program=to_json(entrant.program),
            broken=entrant.broken,
            deck=entrant.deck,
            signed_as="" if entrant.bot else entrant.author,
            start_log=compress(start_log),
            **columns,
        )

    def change_entrant(self, name: str, /, **columns: object) -> None:
        self.database.update("entrants", self._id_of(name), **columns)
        self.__dict__.pop("settings", None)

    def _id_of(self, name: str) -> int:
        return self.entrant_rows()[name].id

    def _rows_of_entrants(self) -> list[EntrantRow]:
        return self.database.kept(
            ("entrants", self.id), lambda: self.database.select(EntrantRow, _ENTRANTS, self.id)
        )

    def _names(self) -> _Names:
        def work_out() -> _Names:
            rows = self._rows_of_entrants()
            by_id = {row.id: row.name for row in rows}
            if self._view.is_public or not self._view.is_as_played:
                by_id = _names_now(rows, self._followed(rows), self._superseded())
            aliases = self.aliases
            by_id = {id: aliases.get(name, name) for id, name in by_id.items()}
            changed = {row.name: by_id[row.id] for row in rows if row.name != by_id[row.id]}
            return _Names(by_id, {by_id[row.id]: row for row in rows}, changed)

        return self.database.kept(("names", self.id, self._view), work_out)

    def _followed(self, rows: list[EntrantRow]) -> dict[int, str]:
        """For each entrant that is shown under its bot's name: that name, in this view."""
        public = self._public_names().by_id
        followed = {}
        for row in rows:
            is_named_after_it = row.suffix is not None
            is_entered_by_id = row.name.endswith(f"@{row.version}")  # such as 0075@2
            if row.bot and row.bot in public and (is_named_after_it or is_entered_by_id):
                followed[row.id] = public[row.bot]
            elif row.bot_name and is_named_after_it and not self._view.is_as_played:
                followed[row.id] = row.bot_name
        return followed

    def _superseded(self) -> set[int]:
        return {row.id for row in self._rows_of_entrants() if row.replaced}

    # How it is played

    @cached_property
    def settings(self) -> Settings:
        """A challenger is stored by its id, and each bot's part with its entrant."""
        by_id, rows, _ = self._names()
        stored = self.database.decode(self._stored_settings, Settings)
        house = sorted((row.house, name) for name, row in rows.items() if row.house)
        baselines = sorted((row.baseline, name) for name, row in rows.items() if row.baseline)
        return replace(
            stored.with_challengers({str(id): name for id, name in by_id.items()}),
            house=tuple(name for _, name in house),
            baselines=tuple(Baseline(name, rows[name].marks) for _, name in baselines),
            unranked=tuple(name for name, row in rows.items() if not row.is_ranked),
        )

    def set_settings(self, settings: Settings) -> None:
        ids = {name: str(row.id) for name, row in self.entrant_rows().items()}
        plain = replace(settings, house=(), baselines=(), unranked=())
        self._stored_settings = to_json(plain.with_challengers(ids))
        self.database.update("events", self.id, settings=self._stored_settings)
        self.__dict__.pop("settings", None)

    def protections(self) -> list[Protection]:
        """Each kind of protection that any of its matches was played under."""
        rows = self._rows("protection FROM protections")
        return [self.database.decode(text, Protection) for (text,) in rows]

    def rename(self, name: str) -> None:
        """A name in use gets -2..."""
        taken = {row[0] for row in self.database.rows("SELECT name FROM events")} - {self.name}
        self.name = first_free_name(name, lambda one: one in taken)
        self.database.update("events", self.id, name=self.name)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the one process that plays it. The lock ends with the process."""
        with locked(self.database.home, str(self.id), self._busy()):
            yield

    def _busy(self) -> Conflict:
        return Conflict(
            f"{self.name} is already being played by another process.", Remedy.SEE_PROGRESS
        )

    # Its tables

    def cuts(self) -> list[Cut]:
        """Of each stage that has begun. All the entrants play in the first."""
        return [Cut(1, tuple(entrant.name for entrant in self.entrants()))]

    def tables(self, after: int = 0) -> Iterator[Table]:
        for page in self._pages(_TABLES, after):
            yield from self._as_tables(page)

    def table(self, number: int) -> Table:
        return next(self._as_tables(self._rows(_TABLES, "AND number = ?", number)))

    def last_table(self) -> Table | None:
        return next(self._as_tables(self._rows(_TABLES, "ORDER BY number DESC LIMIT 1")), None)

    def add_tables(self, tables: Iterable[Table], planned: int) -> None:
        with self.database.transaction():
            ids = {name: row.id for name, row in self.entrant_rows().items()}
            for table in tables:
                self._insert(
                    "tables",
                    number=table.number,
                    round=table.round,
                    first_match=table.first_match,
                    seating=to_json([ids[name] for name in table.seating]),
                    stage=table.stage,
                    drawn=to_json(table.drawn) if table.drawn else None,
                    disqualified=to_json([ids[name] for name in table.disqualified]),
                )
            self.database.update("events", self.id, planned=planned)

    def _as_tables(self, rows: Iterable[Any]) -> Iterator[Table]:
        names = self._names().by_id
        for number, round, first_match, seating, stage, drawn, disqualified in rows:
            yield Table(
                number=number,
                round=round,
                first_match=first_match,
                seating=self._named(seating, names),
                stage=stage,
                drawn=self.database.decode(drawn, Drawn) if drawn else None,
                disqualified=self._named(disqualified, names),
            )

    def _named(self, ids: str, names: Mapping[int, str]) -> tuple[str, ...]:
        return tuple([names[id] for id in self.database.decode(ids, list[int])])

    # Its matches

    @property
    def planned(self) -> int:
        """The matches that are scheduled, and those that its format expects."""
        return int(self.database.value("SELECT planned FROM events WHERE id = ?", self.id) or 0)

    def played(self) -> int:
        return int(self._rows("count(*) FROM matches")[0][0])

    def has(self, match: int) -> bool:
        return bool(self._rows("1 FROM matches", "AND number = ?", match))

    def numbers(self) -> Iterator[int]:
        """Of the matches played, in order."""
        return (number for page in self._pages("number FROM matches") for (number,) in page)

    def summaries(self, after: int = 0) -> Iterator[Summary]:
        """Every match played, in order, without reading any moves."""
        for page in self._pages("number, summary FROM matches", after):
            names = self._names().changed
            for match, stored in page:
                yield self._summary(match, stored).renamed(names)

    def rated_summaries(self) -> Iterator[Summary]:
        summaries = rated(self.summaries(), self.uncounted())
        if self.settings.is_benchmark:  # tables with the same deals are one sample
            return (replace(summary, table=summary.round) for summary in summaries)
        return summaries

    def summary(self, match: int) -> Summary:
        stored = self._of_match("summary FROM matches", "number", match)
        return self._summary(match, stored).renamed(self._names().changed)

    def record(self, match: int) -> Record:
        stored = self._of_match("record FROM records", "match", match)
        return self.database.decode(stored, Record, compressed=True).renamed(self._names().changed)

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

    def add_match(self, outcome: Outcome) -> None:
        """Commit one match, under the names that its entrants play under. All of it, or none."""
        record = outcome.record
        with self.database.transaction():
            summary = msgspec.json.encode(record.summary())
            self._insert("matches", number=record.match, summary=summary)
            seeds = None if self.seed else to_json(outcome.seeds)
            self._insert("records", match=record.match, record=compress(record), seeds=seeds)
            for seat, log in enumerate(outcome.logs):
                if log:
                    self._insert("logs", match=record.match, seat=seat, log=compress(log))
            self._insert("protections", if_new=True, protection=to_json(outcome.protection))

    def _summary(self, match: int, stored: object) -> Summary:
        return self.database.decode(stored, Summary, what=f"match {match} of {self.name}")

    def _no_match(self, match: int) -> NotFound:
        return NotFound(f"{self.name} has no match {match}.", Remedy.LIST_MATCHES)

    def _insert(self, table: str, if_new: bool = False, **columns: object) -> None:
        self.database.insert(table, if_new, event=self.id, **columns)

    def _rows(self, what: str, rest: str = "", *values: object) -> list[Any]:
        return self.database.rows(f"SELECT {what} WHERE event = ? {rest}", self.id, *values)

    def _of_match(self, what: str, column: str, match: int) -> object:
        if rows := self._rows(what, f"AND {column} = ?", min(match, 1 << 62)):
            return rows[0][0]
        raise self._no_match(match)

    def _pages(self, what: str, after: int = 0) -> Iterator[list[Any]]:
        while rows := self._rows(what, f"AND number > ? ORDER BY number LIMIT {_PAGE}", after):
            yield rows
            after = rows[-1][0]


def _names_now(
    rows: list[EntrantRow], followed: Mapping[int, str], superseded: set[int]
) -> dict[int, str]:
    """Each has the name that it follows, unless another entrant has that already."""
    names = {row.id: row.name for row in rows if row.id not in followed}
    taken = set(names.values())
    for row in sorted(rows, key=lambda row: row.id in superseded):
        if row.id in followed:
            wanted = followed[row.id]
            if row.suffix:
                wanted += row.suffix
            elif row.suffix is None or wanted in taken or row.id in superseded:
                wanted = f"{wanted}@{row.version}"
            names[row.id] = first_free_name(wanted, lambda name: name in taken)
            taken.add(names[row.id])
    return names
