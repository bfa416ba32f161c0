"""An event's class: whom each entrant stands for, by which hand-in, and who had none and why.

It is fixed when the event is made, so that no later roster or import changes a grade.
"""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from arena.store.database import Database, to_json

Status = Literal[
    "accepted", "disqualified", "withdrawn", "not in event", "refused", "no entry", "unclear"
]
Place = Literal["graded", "other section", "stranger"]  # a stranger is not on the roster


class Selection(Struct, frozen=True):
    """Each author's last accepted hand-in; but only for this milestone, or of this section."""

    milestone: str | None = None
    section: str | None = None


class Terms(Struct, frozen=True, omit_defaults=True):
    """On which an event is graded. It is stored, so a field may only be added."""

    selections: tuple[Selection, ...] = ()
    deadline: str | None = None  # as an event file would have it, with its zone
    late_per_day: float = 0.0
    extensions: tuple[tuple[int, str], ...] = ()  # each an author, with their own deadline
    file: str | None = None  # the event's, in which an extension may be given later


class ClassEntry(Struct, frozen=True, kw_only=True):
    """What one author had in the event."""

    number: int
    author: int | None  # None for a bot with no owner
    status: Status
    entrant: str | None = None
    bot: str | None = None  # these three: what played, or else their latest version
    version: int | None = None
    hash: str | None = None
    hand_in: int | None = None  # the one that played, or else the last
    last_hand_in: int | None = None
    hand_ins: tuple[int, ...] = ()
    due: str | None = None  # their own deadline
    why: str | None = None  # they were disqualified, if that was on the ladder
    has_page: bool = True  # of feedback


class ClassMember(Struct, frozen=True, kw_only=True):
    number: int
    person: int | None  # None for a bot with no owner
    entry: int
    section: str = ""
    place: Place = "graded"


class EventClass(NamedTuple):
    terms: Terms
    entries: list[ClassEntry]
    members: list[ClassMember]


def read_terms(database: Database, event: int) -> Terms:
    [(terms,)] = database.rows("SELECT terms FROM events WHERE id = ?", event)
    return database.decode(terms, Terms)


def store_terms(database: Database, event: int, terms: Terms) -> None:
    database.rows("UPDATE events SET terms = ? WHERE id = ?", to_json(terms), event)


def read_class(database: Database, event: int) -> EventClass:
    def rows(table: str, fields: tuple[str, ...]) -> list[dict[str, Any]]:
        query = f"SELECT {', '.join(fields)} FROM {table} WHERE event = ? ORDER BY number"
        return [dict(zip(fields, row, strict=True)) for row in database.rows(query, event)]

    entries = []
    for row in rows("event_entries", ClassEntry.__struct_fields__):
        row["hand_ins"] = database.decode(row["hand_ins"], tuple[int, ...])
        entries.append(ClassEntry(**row))
    members = [ClassMember(**row) for row in rows("event_people", ClassMember.__struct_fields__)]
    return EventClass(read_terms(database, event), entries, members)


def store_class(database: Database, event: int, whole: EventClass) -> None:
    with database.transaction():
        store_terms(database, event, whole.terms)
        for table in ("event_entries", "event_people"):
            database.rows(f"DELETE FROM {table} WHERE event = ?", event)
        for entry in whole.entries:
            columns = asdict(entry)
            columns["hand_ins"] = to_json(entry.hand_ins)
            database.insert("event_entries", event=event, **columns)
        for member in whole.members:
            database.insert("event_people", event=event, **asdict(member))


def forget_in_classes(database: Database, authors: Iterable[int], bots: Iterable[str]) -> None:
    """For an erasure."""
    nothing = "entrant = NULL, bot = NULL, version = NULL, hash = NULL, why = NULL, due = NULL"
    for author in authors:
        database.rows("DELETE FROM event_people WHERE person = ?", author)
        # The members of a team that is erased keep their rows.
        change = f"author = NULL, status = 'no entry', has_page = 0, {nothing}"
        database.rows(f"UPDATE event_entries SET {change} WHERE author = ?", author)
    for bot in bots:
        database.rows("DELETE FROM event_entries WHERE author IS NULL AND bot = ?", bot)
