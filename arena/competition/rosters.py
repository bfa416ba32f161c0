"""Load a roster from the browser."""

from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

from arena.competition.access import Access
from arena.competition.sent_files import as_path
from arena.course.roster import load_roster
from arena.errors import Invalid
from arena.parsing.roster_csv import Student, UnknownHeadings, read_columns, read_roster
from arena.wording import plural


class Roster(NamedTuple):
    students: Sequence[Student]
    drops: bool  # those whom it does not list
    notes: Sequence[str]  # on how its file was read


def read_sent_roster(file: BinaryIO, encoding: str, columns: str, drops: bool) -> Roster:
    notes = list[str]()
    headings = read_columns(columns) if columns.strip() else None
    with as_path(file) as (path, without_path):
        try:
            students = read_roster(path, encoding.strip() or None, notes.append, headings)
        except UnknownHeadings as error:
            raise Invalid(f"{error} Or name its columns, such as: {error.columns}") from None
    return Roster(students, drops, [without_path(note) for note in notes])


def load(access: Access, roster: Roster, why: str, since: str) -> list[str]:
    """Gives what there is to tell."""
    actor = access.actor(why)
    loaded = load_roster(roster.students, access.database, actor, roster.drops, since or None)
    dropped = f" Dropped: {loaded.dropped}." if loaded.dropped else ""
    return [
        f"{plural(loaded.students, 'student')}, {loaded.new} of them new.{dropped}",
        *roster.notes,
        *loaded.changes,
        *loaded.warnings,
    ]
