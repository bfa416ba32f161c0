"""Fill in one column of the file of grades that a course site exported."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.course.gradebook import Gradebook
from arena.course.identity import shared_keys
from arena.errors import Conflict, Invalid, Remedy, printable, suggest
from arena.parsing.csv_rows import CsvFile, bare
from arena.parsing.names import as_cell, name_forms, person_key
from arena.parsing.roster_csv import MAX_BYTES, Student, StudentColumns, names_people
from arena.parsing.sheet import with_cells
from arena.store.authors import Author
from arena.wording import plural


class Filled(NamedTuple):
    data: bytes
    notes: list[str]


class _Row(NamedTuple):
    number: int
    student: Student
    cells: list[str]

    def __str__(self) -> str:
        who = " ".join(dict.fromkeys(filter(None, [self.student.name, self.student.id])))
        return f"{who} (row {self.number})"


def fill_in(book: Gradebook, path: Path, heading: str, field: str) -> Filled:
    if not book.is_finished:
        raise Conflict("The event is not finished, so its grades are not final.", Remedy.RESUME_IT)
    fields = list(book.cells(None))
    if field not in fields:
        raise Invalid(f'A gradebook has no field "{field}". {suggest(field, fields)}')
    file = CsvFile(path, MAX_BYTES, None)
    if not file.find_header(names_people):
        raise Invalid(
            f"{path} has no row of headings with an id, a username or an address. Export the "
            "grades from the course site again."
        )
    layout = StudentColumns(file, {})
    column = _column(file, heading, layout)
    all_rows = [_Row(number, layout.student(cells), cells) for number, cells in file.rows()]
    file.raise_complaints()
    rows = [row for row in all_rows if _is_a_student(row, layout)]

    index = _Index(book.people)
    found = {row.number: index.find(row) for row in rows}
    times = Counter(found.values())
    matched = {row: at for row, at in found.items() if at is not None and times[at] == 1}
    values = {row: book.cells(book.students[at])[field] for row, at in matched.items()}
    has_commas = any(re.fullmatch(r"\d+,\d\d?", cell) for row in all_rows for cell in row.cells)
    cells = {row: _text(value, has_commas) for row, value in values.items() if value is not None}

    def listed(lead: str, people: Sequence[object]) -> list[str]:
        return [f"{lead}:\n  " + "\n  ".join(map(str, people))] if people else []

    def student(at: int) -> str:
        grade = book.students[at]
        return f"{grade.name} {grade.id} ({grade.status})"

    in_file = set(matched.values())
    notes = [
        *listed(
            f"Left alone, with no {field}",
            [student(matched[row]) for row in values if row not in cells],
        ),
        *listed(
            "In the file, but not matched to one student",
            [row for row in rows if row.number not in matched],
        ),
        *listed(
            "Not matched to a row of the file",
            [student(at) for at in range(len(book.students)) if at not in in_file],
        ),
        *listed(
            "Above the most that the site allows",
            [
                row
                for row in rows
                if _is_too_high(values.get(row.number), row, column, file, all_rows)
            ],
        ),
        f'Filled in {plural(len(cells), "cell")} of "{file.header[column]}".',
    ]
    return Filled(with_cells(file, column, cells), notes)


def _column(file: CsvFile, heading: str, layout: StudentColumns) -> int:
    """The one with this heading, or else the only one that starts so."""
    wanted = heading.strip().casefold()
    headings = [one.casefold() for one in file.header]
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


def _is_a_student(row: _Row, layout: StudentColumns) -> bool:
    """Canvas has rows of its own."""
    student = row.student
    is_somebody = student.id or student.aliases or student.name not in ("", "Points Possible")
    return bool(is_somebody) and not layout.is_canvas_test_student(student)


def _text(value: object, has_commas: bool) -> str:
    if isinstance(value, str):
        return as_cell(printable(" ".join(value.split())))
    return str(value).replace(".", ",") if has_commas else str(value)


def _is_too_high(
    value: object, row: _Row, column: int, file: CsvFile, rows: Sequence[_Row]
) -> bool:
    """Each site says in its own way what a column is out of."""
    most = ""
    if in_heading := re.search(
        r"(?:Total Pts|MaxPoints): ?(?:up to )?([\d.,]+)", file.header[column]
    ):
        most = in_heading[1]
    elif "maximumgrade" in file.headings and bare(file.header[column]) == "grade":
        most = row.cells[file.headings.index("maximumgrade")]
    elif possible := [one for one in rows[:3] if one.student.name == "Points Possible"]:
        most = possible[0].cells[column]
    is_known = re.fullmatch(r"\d+([.,]\d\d?)?", most)
    return (
        bool(is_known) and isinstance(value, int | float) and value > float(most.replace(",", "."))
    )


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
