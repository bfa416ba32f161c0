"""What a scheduled event has to do with the class: its milestones, terms and people."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec.structs import replace

from arena.counting.classes import Member, RunClass, Selection, place_of
from arena.counting.facts import Extension, Played, Run, Terms
from arena.store.database import Database
from arena.store.milestones import Milestones, as_stored_moment, stored_moment

_OF_A_MEMBER = ("person", "section", "place", "author", "hand_in", "was_withdrawn")


def add_run(database: Database, event: int, whole: RunClass, file: str | None) -> None:
    terms = whole.run.terms
    database.insert(
        "runs",
        event=event,
        deadline=as_stored_moment(terms.deadline),
        late_per_day=terms.late_per_day,
        file=file,
        last_hand_in=whole.run.last_hand_in,
    )
    for selection in whole.selections:
        milestone = selection.milestone and Milestones(database).known(selection.milestone).id
        database.insert("selections", run=event, milestone=milestone, section=selection.section)
    set_extensions(database, event, whole.run.extensions)


def set_extensions(database: Database, event: int, extensions: Iterable[Extension]) -> None:
    database.rows("DELETE FROM extensions WHERE run = ? AND from_file", event)
    for one in extensions:
        until = one.until.isoformat()
        database.insert("extensions", run=event, author=one.author, until=until, from_file=True)


def save_members(database: Database, event: int, members: Iterable[Member]) -> None:
    for member in members:
        database.rows("DELETE FROM run_people WHERE run = ? AND person = ?", event, member.person)
        columns = {column: getattr(member, column) for column in _OF_A_MEMBER}
        database.insert("run_people", run=event, **columns)


def read_selections(database: Database, event: int) -> list[Selection]:
    query = """SELECT name AS milestone, section FROM selections
        LEFT JOIN milestones ON id = milestone WHERE selections.run = ? ORDER BY selections.rowid"""
    return database.select(Selection, query, event)


def read_run(
    database: Database, event: int, played: Sequence[Played] = (), is_benchmark: bool = False
) -> Run:
    query = "SELECT deadline, late_per_day, last_hand_in FROM runs WHERE event = ?"
    [(deadline, late_per_day, last_hand_in)] = database.rows(query, event)
    granted = database.rows("SELECT author, until FROM extensions WHERE run = ?", event)
    return Run(
        terms=Terms(stored_moment(deadline), None, late_per_day),
        extensions=[Extension("", author, datetime.fromisoformat(at)) for author, at in granted],
        played=played,
        is_benchmark=is_benchmark,
        last_hand_in=last_hand_in,
    )


def read_members(database: Database, event: int, selections: Sequence[Selection]) -> list[Member]:
    """One who was not on the roster then, and is now, is no longer a stranger."""
    query = """SELECT run_people.*, dropped NOT NULL AS is_dropped FROM run_people
        JOIN authors ON number = person WHERE run = ? ORDER BY person"""
    members = database.select(Member, query, event)
    listed = {number for (number,) in database.rows("SELECT number FROM authors WHERE listed")}
    for at, member in enumerate(members):
        if member.place == "stranger" and member.person in listed:
            members[at] = replace(member, place=place_of(member.section, False, selections))
    return [*members, *newcomers(database, event, selections)]


def newcomers(
    database: Database, event: int | None, selections: Sequence[Selection]
) -> list[Member]:
    """The people of today who are not in its class."""
    query = """SELECT number, section, NOT listed AND (SELECT max(listed) FROM authors)
        FROM authors WHERE NOT is_team AND dropped IS NULL
        AND number NOT IN (SELECT person FROM run_people WHERE run = ?) ORDER BY number"""
    return [
        Member(
            person=person,
            section=section,
            place=place_of(section, is_stranger, selections),
            is_newcomer=True,
        )
        for person, section, is_stranger in database.rows(query, event)
    ]


def runs_of(database: Database, milestone: str, section: str | None = None) -> list[int]:
    """The latest first. With a section, only those in which it is graded."""
    query = """SELECT selections.run, section FROM selections JOIN milestones ON id = milestone
        WHERE name = ? ORDER BY selections.run DESC"""
    return [
        run
        for run, only in database.rows(query, milestone)
        if section is None or Selection(milestone, only).takes(section)
    ]
