"""A class list, as a spreadsheet or a course site exports it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.errors import Invalid, printable
from arena.parsing.csv_rows import CsvFile
from arena.parsing.names import from_cell, name_key, person_key
from arena.records import Notice

_MAX_BYTES = 16 << 20
_MOST_STUDENTS = 20_000
_LONGEST_CELL = 300
_IDS = (  # the institution's own come first
    "studentid",
    "sisuserid",
    "idnumber",
    "studentnumber",
    "studentno",
    "sid",
    "orgdefinedid",
    "id",
    "userid",
    "identifier",
)
_COLUMNS = {
    "name": ("name", "fullname", "studentname", "student"),
    "first": ("firstname", "givenname", "forename", "firstnames", "givennames", "first"),
    "last": ("surname", "lastname", "familyname", "last"),
    "email": ("email", "emailaddress", "mail"),
    "username": ("username", "githubusername", "github", "sisloginid", "login", "netid"),
    "team": ("team", "teamname"),  # not `group`, which is as often a tutorial's
    "alias": ("alias", "aliases"),
}


class Student(NamedTuple):
    """None stands for a column that the file does not have."""

    ids: tuple[str, ...]
    name: str
    email: str | None
    username: str | None
    team: str | None
    aliases: tuple[str, ...] | None

    @property
    def id(self) -> str:
        if self.ids:
            return self.ids[0]
        return self.username or self.email or ""


def read_roster(path: Path, encoding: str | None, notice: Notice) -> list[Student]:
    file = CsvFile(path, _MAX_BYTES, encoding)
    if not file.find_header(_is_header):
        raise Invalid(
            f'{path} has no row of headings with "id" and "name". They may also be called '
            '"Student ID" or "SIS User ID", and "First name" with "Surname".'
        )
    if file.text.assumed:
        notice(f"{file.text.assumed} If that is wrong, name its encoding, or save it as UTF-8.")
    columns = {}
    for key, names in _COLUMNS.items():
        column = file.column(names)
        if column is not None:
            columns[key] = column
    id_columns = file.columns(_IDS)
    if "team" not in columns and {"group", "groups", "groupname"}.intersection(file.headings):
        notice('Its groups were not read. If each hands in one bot, call that column "team".')
    students = dict[str, tuple[int, Student]]()
    for row, cells in file.rows():
        cells = list(map(_clean, cells))
        fields = {key: cells[column] for key, column in columns.items()}
        if "student" in file.headings:  # Canvas writes "Lovelace, Ada"
            fields["name"] = " ".join(reversed(fields["name"].split(", ", 1)))
        student = _student([cells[column] for column in id_columns if cells[column]], fields)
        if not student.id and student.name in ("", "Points Possible"):
            continue
        first, earlier = students.setdefault(person_key(student.id), (row, student))
        if problem := _problem(student):
            file.complain(row, problem)
        elif earlier != student:
            file.complain(row, f'row {first} has the id "{student.id}" too. Keep one of them.')
        if len(students) > _MOST_STUDENTS:
            raise Invalid(f"{path} lists more than {_MOST_STUDENTS:,} students. Split it.")
    file.raise_complaints()
    if not students:
        raise Invalid(f"{path} lists no student below its headings.")
    return [student for _, student in students.values()]


def _is_header(headings: Sequence[str]) -> bool:
    def has(*keys: str) -> bool:
        return any(name in headings for key in keys for name in _COLUMNS[key])

    has_id = has("email", "username") or any(name in headings for name in _IDS)
    return has("name", "last") and has_id


def _clean(cell: str) -> str:
    cell = re.sub(r'^="(.*)"$', r"\1", from_cell(cell))  # which keeps a spreadsheet's leading zeros
    return name_key(printable(" ".join(cell.replace("\u200b", "").split())))


def _student(id_cells: list[str], fields: dict[str, str]) -> Student:
    ids = []
    aliases = []
    for cell in id_cells:
        if participant := re.fullmatch(r"Participant (\d+)", cell):
            aliases.append(participant[1])
        elif not cell.startswith("Participant "):
            ids.append(re.sub(r"^(\d+)\.0$", r"\1", cell))
    for alias in re.split("[;,|]", fields.get("alias", "")):
        if alias.strip():
            aliases.append(alias.strip())
    return Student(
        ids=tuple(ids),
        name=_full_name(fields),
        email=fields.get("email"),
        username=fields.get("username"),
        team=fields.get("team"),
        aliases=tuple(aliases) if aliases or "alias" in fields else None,
    )


def _full_name(fields: dict[str, str]) -> str:
    name = fields.get("name", "")
    if "last" not in fields:
        return name
    last = fields["last"]
    if "first" in fields:
        return f"{fields['first']} {last}".strip() or name
    # Beside a surname, the column "name" may hold the whole name, or only the first.
    return name if last in name else f"{name} {last}".strip()


def _problem(student: Student) -> str | None:
    if not student.id:
        return f'"{student.name[:40]}" has no id. Give one, or delete the row.'
    if not (student.name or student.email or student.username):
        return f'"{student.id[:40]}" has no name. Give one, or delete the row.'
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", student.id, re.IGNORECASE):
        return f'a spreadsheet has rounded the id to "{student.id}". Export the list afresh.'
    if any(len(str(cell)) > _LONGEST_CELL for cell in student):
        return f"a cell has over {_LONGEST_CELL} characters. Is a quote left open?"
    return None
