"""Fill in one column of the file of grades that a course site exported."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from arena.course.gradebook import Gradebook
from arena.course.identity import shared_keys
from arena.errors import CheckFailed, Conflict, Invalid, Remedy, printable, suggest
from arena.parsing.csv_rows import CsvFile, bare
from arena.parsing.names import as_cell, name_forms, person_key
from arena.parsing.roster_csv import (
    MAX_BYTES,
    Student,
    StudentColumns,
    guess_columns,
    names_people,
    read_columns,
)
from arena.parsing.sheet import with_cells
from arena.parsing.site_column import SiteColumn, holds_nothing, is_excusal, number
from arena.store.authors import Author
from arena.wording import plural

_ROUNDING = 0.00501  # a site exports two decimals


class Filling(NamedTuple):
    heading: str  # of the column, or the start of it
    field: str = "mark"
    columns: str = ""  # such as "id=HEADING,name=HEADING"
    overwrite: bool = False


class Filled(NamedTuple):
    data: bytes
    notes: list[str]


class _Outcome(Enum):
    """What becomes of a student's cell. Each is the title of a list."""

    FILLED = "Filled in"
    SAME = "Right already"
    NO_VALUE = "Left alone, as we have nothing to put there"
    EXCUSED = "Left alone, as excused or not assigned"
    LOCKED = "Left alone, as the site has them locked"
    OFF_SCALE = "Left alone, as ours is not on the site's scale"
    TYPED = "Left alone, as they hold something else. Ask to overwrite them, if ours is right"
    OVERWRITTEN = "Overwritten"


class _Row(NamedTuple):
    number: int
    student: Student
    cells: list[str]

    def __str__(self) -> str:
        who = [self.student.name, self.student.id]
        words = dict.fromkeys(filter(None, who if any(who) else self.cells[:3]))
        return f"{' '.join(words)} (row {self.number})"


def fill_in(book: Gradebook, path: Path, filling: Filling) -> Filled:
    if not book.is_finished:
        raise Conflict("The event is not finished, so its grades are not final.", Remedy.RESUME_IT)
    field, fields = filling.field, list(book.cells(None))
    if field not in fields:
        raise Invalid(f'A gradebook has no field "{field}". {suggest(field, fields)}')
    file, layout = _open(path, filling)
    column = _column(file, filling.heading, layout)
    all_rows = [_Row(number, layout.student(cells), cells) for number, cells in file.rows()]
    file.raise_complaints()
    rows = [row for row in all_rows if _is_a_student(row, layout)]
    has_participants = any(row.student.aliases for row in rows)
    site = SiteColumn(file, column, [row.cells for row in all_rows], has_participants)
    if site.is_read_only:
        raise Invalid(f'"{file.header[column]}" is read only at the site. Name another column.')
    matched = _match(rows, book.people)
    if not matched:
        guess = guess_columns(file.header)
        raise CheckFailed(
            "No row of the file is a student of this event, so nothing was filled in. If it is "
            f"the right file, say which of its columns is which, such as: {guess}"
        )

    cells = dict[int, str]()
    lines = {outcome: list[str]() for outcome in _Outcome}
    too_high = []
    for row in (row for row in rows if row.number in matched):
        grade = book.students[matched[row.number]]
        value = book.cells(grade)[field]
        theirs, ours = row.cells[column], _text(value, site)
        outcome = _outcome(theirs, ours, site, site.is_locked(row.cells), filling.overwrite)
        line = f"{grade.name} {grade.id} (row {row.number})"
        line += "" if holds_nothing(theirs) else f' has "{_one_line(theirs)[:40]}"'
        line += f"; ours is {ours}" if ours else f": {grade.status}"
        lines[outcome].append(line)
        if outcome in (_Outcome.FILLED, _Outcome.OVERWRITTEN):
            cells[row.number] = ours
            if site.most is not None and isinstance(value, int | float) and value > site.most:
                too_high.append(line)

    del lines[_Outcome.FILLED]
    same = len(lines.pop(_Outcome.SAME))
    in_file = set(matched.values())
    lists = {outcome.value: theirs for outcome, theirs in lines.items()} | {
        "Above the column's maximum, so the site may skip or cut it": too_high,
        "In the file, but not matched to one student": [
            str(row) for row in rows if row.number not in matched
        ],
        "Not matched to a row of the file": [
            f"{grade.name} {grade.id} ({grade.status})"
            for at, grade in enumerate(book.students)
            if at not in in_file
        ],
    }
    notes = [*book.cautions]
    notes += ["\n  ".join([f"{title}:", *people]) for title, people in lists.items() if people]
    out_of = book.students[0].out_of
    if field == "mark" and site.most and out_of and site.most != out_of:
        notes.append(f"The column is out of {site.most:g}, and our marks are out of {out_of:g}.")
    already = f" {same} already had ours." if same else ""
    notes.append(f'Filled in {plural(len(cells), "cell")} of "{file.header[column]}".{already}')
    return Filled(with_cells(file, column, cells), notes)


def _outcome(
    theirs: str, ours: str, site: SiteColumn, is_locked: bool, overwrite: bool
) -> _Outcome:
    if is_excusal(theirs):
        return _Outcome.EXCUSED
    if not ours:
        return _Outcome.NO_VALUE
    if _is_same(theirs, ours):
        return _Outcome.SAME
    if is_locked:
        return _Outcome.LOCKED
    if site.scale and ours not in site.scale:
        return _Outcome.OFF_SCALE
    if holds_nothing(theirs):
        return _Outcome.FILLED
    return _Outcome.OVERWRITTEN if overwrite else _Outcome.TYPED


def _is_same(theirs: str, ours: str) -> bool:
    first, second = number(theirs), number(ours.replace(",", "."))
    if first is None or second is None:
        return theirs == ours
    return abs(first - second) < _ROUNDING


def _text(value: object, site: SiteColumn) -> str:
    if isinstance(value, str):
        return as_cell(_one_line(value))
    return "" if value is None else str(value).replace(".", site.decimal_separator)


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _open(path: Path, filling: Filling) -> tuple[CsvFile, StudentColumns]:
    given = read_columns(filling.columns) if filling.columns.strip() else {}
    named = set(map(bare, given.values()))
    wanted = bare(filling.heading)
    file = CsvFile(path, MAX_BYTES, None)
    if not (
        file.find_header(lambda headings: names_people(headings) or not named.isdisjoint(headings))
        or file.find_header(lambda headings: any(one.startswith(wanted) for one in headings[1:]))
    ):
        raise Invalid(
            f"{path} has no row of headings with an id, a username or an address. Export the "
            "grades from the course site again, or say which of its columns is which, such as: "
            "id=HEADING"
        )
    return file, StudentColumns(file, given)


def _column(file: CsvFile, heading: str, layout: StudentColumns) -> int:
    """The one with this heading, or else the only one that starts so."""
    wanted = _as_it_looks(heading)
    headings = [_as_it_looks(one) for one in file.header]
    exact = [at for at, one in enumerate(headings) if one == wanted]
    starting = [at for at, one in enumerate(headings) if one.startswith(wanted)]
    # "Milestone 1" does not mean "Milestone 10".
    whole_words = [
        at for at in starting if not headings[at][len(wanted) : len(wanted) + 1].isdigit()
    ]
    candidates = exact or (whole_words if wanted[-1:].isdigit() else starting)
    if not candidates or not wanted:
        advice = suggest(heading, file.header)
        raise Invalid(
            f'{file.path} has no column "{heading}". {advice} Or add it at the site first.'
        )
    if len(candidates) > 1:
        names = ", ".join(f'"{file.header[at]}"' for at in candidates)
        raise Invalid(f'In {file.path}, "{heading}" could be any of {names}. Give more of one.')
    if candidates[0] in (*layout.ids, *layout.columns.values()):
        raise Invalid(f'"{file.header[candidates[0]]}" says who a student is. Name another column.')
    return candidates[0]


def _as_it_looks(heading: str) -> str:
    """Whatever its case, its spaces, its invisible marks, and how its accents were typed."""
    letters = unicodedata.normalize("NFKC", heading).casefold()
    return " ".join("".join(one for one in letters if unicodedata.category(one) != "Cf").split())


def _is_a_student(row: _Row, layout: StudentColumns) -> bool:
    """Canvas has rows of its own."""
    student = row.student
    if not student.id and student.name == "Points Possible":
        return False
    is_somebody = student.id or student.aliases or student.name or any(row.cells[:3])
    return bool(is_somebody) and not layout.is_canvas_test_student(student)


def _match(rows: Sequence[_Row], people: Sequence[Author]) -> dict[int, int]:
    """By a row's number, which of the people it is. One who has two rows gets neither."""
    index = _Index(people)
    found = {row.number: index.find(row) for row in rows}
    times = Counter(found.values())
    return {row: at for row, at in found.items() if at is not None and times[at] == 1}


class _Index:
    """Which of the gradebook's people a row is. It does not guess."""

    def __init__(self, people: Sequence[Author]) -> None:
        self._people = people
        self._by_key = defaultdict[str, set[int]](set)
        self._by_name = defaultdict[str, set[int]](set)
        for at, person in enumerate(people):
            keys = [person.id, person.email, person.username, *person.other_ids, *person.aliases]
            for sender in person.senders:
                keys += shared_keys(sender)
                keys.append(f"participant {sender.ticket}" if sender.ticket else "")
            keys += [f"participant {alias}" for alias in person.aliases]
            for key in filter(None, keys):
                self._by_key[person_key(key)].add(at)
            for name in (person.name, *(sender.name for sender in person.senders)):
                for form in name_forms(name):
                    self._by_name[form].add(at)

    def find(self, row: _Row) -> int | None:
        student = row.student
        keys = [*student.ids, student.username or "", *(cell for cell in row.cells if "@" in cell)]
        keys += [f"participant {ticket}" for ticket in student.aliases or ()]
        by_keys = [self._by_key[person_key(key)] for key in keys if person_key(key) in self._by_key]
        by_name = set[int]().union(
            *(self._by_name.get(form, ()) for form in name_forms(student.name))
        )
        if not by_keys:  # a name will do only for one whom no roster has given an id
            candidates = {at for at in by_name if not self._people[at].listed}
            return candidates.pop() if len(candidates) == len(by_name) == 1 else None
        candidates = set.intersection(*by_keys)
        if len(candidates) != 1 or by_name:  # one site's id may be another's id for someone else
            candidates = (candidates or set.union(*by_keys)) & by_name
        return candidates.pop() if len(candidates) == 1 else None
