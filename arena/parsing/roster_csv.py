"""A class list, as a spreadsheet or a course site exports it."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.errors import Invalid, printable, suggest
from arena.parsing.csv_rows import CsvFile, bare
from arena.parsing.names import from_cell, name_key, person_key
from arena.records import Notice

MAX_BYTES = 16 << 20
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
    "first": (
        *("firstname", "givenname", "forename", "firstnames", "givennames", "first"),
        *("preferredfirstname", "firstpreferredname", "preferredname"),
    ),
    "last": ("surname", "lastname", "familyname", "last"),
    "email": ("email", "emailaddress", "mail"),
    "username": ("username", "githubusername", "github", "sisloginid", "login", "netid"),
    "team": ("team", "teamname"),  # not `group`, which is as often a tutorial's
    "section": ("section", "sections", "sectionname"),
    "alias": ("alias", "aliases"),
}
COLUMN_KEYS = ("id", *_COLUMNS)
# For a suggestion only: parts of a heading, in the languages that course sites most often have.
_CLUES = {
    "email": "mail|courriel|correo",
    "username": "user|benutzer|anmelde|utilisateur|usuario|gebruiker|login",
    "first": "first|given|vorname|prénom|voornaam|fornavn|förnamn",
    "last": "last|surname|nachname|famil|apellido|achternaam|cognome|sobrenome|efternamn",
    "name": "name|nom|naam|navn|namn|имя|姓名",
    "id": "matrikel|num|kennung|student",
}
# Moodle's worksheet has "Participant 12", in the site's language.
_PARTICIPANT = re.compile(
    r"(?i)(?:Participante?|Teilnehmer(?:/in)?|Deelnemer|Partecipante|Delta[gk]\w+|Uczestnik"
    r"|Osallistuja|Участник) ?(\d+)"
)


class UnknownHeadings(Invalid):
    """The columns must be named. `columns` is a guess at how, or else an example."""

    def __init__(self, message: str, columns: str) -> None:
        super().__init__(message)
        self.columns = columns


class Student(NamedTuple):
    """None stands for a column that the file does not have."""

    ids: tuple[str, ...]
    name: str
    email: str | None
    username: str | None
    team: str | None
    section: str | None
    aliases: tuple[str, ...] | None

    @property
    def id(self) -> str:
        if self.ids:
            return self.ids[0]
        return self.username or self.email or ""


class StudentColumns:
    """Where a file says who each row is."""

    def __init__(self, file: CsvFile, given: Mapping[str, str]) -> None:
        """`given` has the headings that the user named, by what they hold."""
        self._file = file
        named = {key: self._named(heading) for key, heading in given.items()}
        found = {key: file.column(names) for key, names in _COLUMNS.items() if key not in named}
        if "name" in named:
            found.pop("first", None)
            found.pop("last", None)
        self.columns = {key: at for key, at in found.items() if at is not None} | named
        ids = [named["id"]] if "id" in named else []
        self.ids = ids + [at for at in file.columns(_IDS) if at not in named.values()]

    def student(self, cells: Sequence[str]) -> Student:
        headings = self._file.headings
        cells = list(map(_clean, cells))
        fields = {key: cells[column] for key, column in self.columns.items()}
        id_cells = [cells[column] for column in self.ids]
        if "student" in headings and "name" in fields:  # as Canvas has it
            fields["name"] = _surname_last(fields["name"])
        elif {"identifier", "githubusername"}.issubset(headings):  # its `name` is a nickname
            identifier = cells[headings.index("identifier")]
            is_name = re.fullmatch(r"[^\d@]+[ ,][^\d@]+", identifier)
            fields["name"] = (
                _surname_last(identifier) if is_name else fields.get("name") or identifier
            )
        if "username" in fields:
            fields["username"] = fields["username"].removeprefix("#")  # as Brightspace has it
            if "@" in fields["username"] and not fields.get("email"):
                fields["email"] = fields["username"]
        return _student([cell.removeprefix("#") for cell in id_cells if cell.strip("#")], fields)

    def is_canvas_test_student(self, student: Student) -> bool:
        """Canvas lists one for the teacher's own use. No institution gave it an id."""
        is_canvas = {"student", "id"}.issubset(self._file.headings)
        return is_canvas and student.name == "Test Student" and len(student.ids) < 2

    def _named(self, heading: str) -> int:
        column = self._file.column([bare(heading)])
        if column is None:
            advice = suggest(heading, self._file.header)
            raise Invalid(f'{self._file.path} has no column "{heading}". {advice}')
        return column


def read_columns(text: str) -> dict[str, str]:
    """Such as "id=HEADING,name=HEADING". A heading may hold a comma."""
    headings = {}
    for pair in re.split(r",(?=\s*\w+\s*=)", text):
        key, equals, heading = (part.strip() for part in pair.partition("="))
        if not (equals and heading) or key.lower() not in COLUMN_KEYS:
            advice = suggest(key, COLUMN_KEYS)
            raise Invalid(f'The columns are like id=HEADING,name=HEADING, not "{pair}". {advice}')
        headings[key.lower()] = heading
    return headings


def read_roster(
    path: Path, encoding: str | None, notice: Notice, columns: Mapping[str, str] | None = None
) -> list[Student]:
    given = columns or {}
    file = CsvFile(path, MAX_BYTES, encoding)
    named = set(map(bare, given.values()))
    if not file.find_header(lambda headings: _is_header(headings) or bool(named & set(headings))):
        raise _unknown_headings(file)
    if file.text.assumed:
        notice(f"{file.text.assumed} If that is wrong, name its encoding, or save it as UTF-8.")
    layout = StudentColumns(file, given)
    if not layout.columns.keys() & {"name", "last"}:
        raise _unknown_headings(file)
    if not layout.columns.keys() & {"name", "first"}:
        notice("It has surnames, but no column of first names was found.")
    if "team" not in layout.columns and {"group", "groups", "groupname"}.intersection(
        file.headings
    ):
        notice('Its groups were not read. If each hands in one bot, call that column "team".')
    students = dict[str, tuple[int, Student]]()
    for row, cells in file.rows():
        student = layout.student(cells)
        if not student.id and student.name in ("", "Points Possible"):
            continue
        if layout.is_canvas_test_student(student):
            notice("Canvas's Test Student is left out.")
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


def names_people(headings: Sequence[str]) -> bool:
    """Whether one of these is for an id, a username or an address."""
    known = (*_IDS, *_COLUMNS["email"], *_COLUMNS["username"])
    return sum(map(bool, headings)) > 1 and any(one in known or "email" in one for one in headings)


def _is_header(headings: Sequence[str]) -> bool:
    has_id = not set(headings).isdisjoint((*_IDS, *_COLUMNS["email"], *_COLUMNS["username"]))
    return has_id and not set(headings).isdisjoint((*_COLUMNS["name"], *_COLUMNS["last"]))


def guess_columns(header: Sequence[str]) -> str:
    """As `read_columns` takes them. With no clue to a name, it is an example."""
    guess = dict[str, str]()
    for heading in header:
        keys = (key for key, clue in _CLUES.items() if re.search(clue, heading, re.IGNORECASE))
        key = "id" if bare(heading) in _IDS else next(keys, None)
        if key and "," not in heading:
            guess.setdefault(key, printable(heading))
    if "first" in guess and "last" not in guess and "name" in guess:
        guess["last"] = guess.pop("name")
    if not guess.keys() & {"name", "last"}:
        guess = {"id": "HEADING", "name": "HEADING"}
    return ",".join(f"{key}={heading}" for key, heading in guess.items())


def _unknown_headings(file: CsvFile) -> UnknownHeadings:
    has_header = file.find_header(lambda headings: sum(map(bool, headings)) > 1)
    return UnknownHeadings(
        f'{file.path} has no row of headings with "id" and "name". They may also be called '
        '"Student ID" or "SIS User ID", and "First name" with "Surname".',
        guess_columns(file.header if has_header else []),
    )


def _surname_last(name: str) -> str:
    """From "Lovelace, Ada"; or from "King, Jr., Martin"."""
    surname, comma, first = name.rpartition(", ")
    return f"{first} {surname}" if comma else name


def _clean(cell: str) -> str:
    cell = re.sub(r"[\x00-\x08\x0e-\x1f\x7f]", "", cell)
    cell = re.sub(r'^="(.*)"$', r"\1", from_cell(cell))  # which keeps a spreadsheet's leading zeros
    return name_key(printable(" ".join(cell.replace("\u200b", "").split())))


def _student(id_cells: list[str], fields: dict[str, str]) -> Student:
    ids = []
    aliases = []
    for cell in id_cells:
        if participant := _PARTICIPANT.fullmatch(cell):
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
        section=fields.get("section"),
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
