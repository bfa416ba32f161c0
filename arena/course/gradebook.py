"""A row for each student of an event's class."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from arena.course.class_results import MOST_BASELINES, AuthorResult, class_results
from arena.course.copies import find_copies
from arena.results.csv_output import CsvTable
from arena.results.margins import Margin
from arena.store.authors import Author
from arena.store.event_class import ClassMember
from arena.store.events import StoredEvent
from arena.store.registry import Registry
from arena.wording import last_line, some

_FIGURES = ("rank", "stage", "elo", "elo_low", "elo_high", "matches", "faults")
# In the CSV these come after the verdicts, so that no earlier column has moved.
_LAST_COLUMNS = ("username", "section", "handed_in", "hours_late", "mark")


class Grade(Struct, frozen=True, kw_only=True):
    """Its fields are the keys of its JSON."""

    id: str
    name: str
    email: str | None
    team: str | None
    bot: str | None
    version: int | None
    hash: str | None
    status: str
    late: bool
    rank: int | None
    stage: int | None
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    matches: int | None
    faults: int | None
    baselines: dict[str, str]
    same_as: list[str]
    reason: str | None
    username: str | None
    section: str | None
    handed_in: str | None
    hours_late: float | None
    mark: float | None
    margins: dict[str, Margin]


class Gradebook(NamedTuple):
    students: list[Grade]
    baselines: list[str]
    notes: list[str]
    cautions: list[str]  # those of the notes that are about the grades themselves
    people: list[Author]  # one for each of the students
    is_finished: bool

    def as_json(self) -> dict[str, object]:
        return {"students": self.students, "baselines": self.baselines, "notes": self.notes}

    def cells(self, grade: Grade | None) -> dict[str, object]:
        """By heading. With no grade, only the headings matter."""
        apart = ("baselines", "margins", *_LAST_COLUMNS)
        plain = [field for field in Grade.__struct_fields__ if field not in apart]
        cells = {field: _cell(getattr(grade, field, None), 0) for field in plain}
        for name in self.baselines:
            cells[f"vs {name}"] = grade.baselines.get(name) if grade else None
        cells |= {field: _cell(getattr(grade, field, None), 4) for field in _LAST_COLUMNS}
        for name in self.baselines:
            margin = grade.margins.get(name) if grade else None
            for field in Margin.__struct_fields__:
                cells[f"{field} vs {name}"] = _cell(getattr(margin, field, None), 2)
        return cells

    def as_csv(self) -> CsvTable:
        rows = [list(self.cells(grade).values()) for grade in self.students]
        headings = list(self.cells(None))
        return CsvTable(headings, rows, [*headings, *(str(cell) for row in rows for cell in row)])


def _cell(value: object, decimals: int) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return some(value, 5)
    if isinstance(value, float):
        rounded = round(value, decimals)
        return int(rounded) if rounded.is_integer() else rounded
    return value


def gradebook(event: StoredEvent) -> Gradebook:
    standings, baselines, results, members, deadline = class_results(event)
    replaced = event.replaced()
    submitted = (one for one in event.entrants() if one.version and one.name not in replaced)
    hashes = {entrant.name: entrant.program.hash for entrant in submitted}
    copies = find_copies(hashes, Registry(event.database).copies)
    shown = [(member, person) for member, person in members if member.place != "stranger"]
    grades = [_grade(member, person, results[member.entry], copies) for member, person in shown]

    notes = []
    strangers = [
        person.name
        for member, person in members
        if member.place == "stranger" and results[member.entry].status != "no entry"
    ]
    if strangers:
        notes.append(f"Handed in, but not on the roster, and so left out: {some(strangers)}.")
    graded = [results[member.entry] for member, _ in shown if member.place == "graded"]
    notes += _notes(graded, deadline)
    has_marks = any(result.mark is not None for result in graded)
    if has_marks and (unranged := [one.author.name for one in graded if one.has_no_range]):
        notes.append(
            "Too few tables were played to tell who is better than a baseline, so these could "
            f"earn no marks: {some(unranged)}. Run it again with more cycles or rounds."
        )
    if len(baselines) == MOST_BASELINES:
        notes.append(f"No more than {MOST_BASELINES} baselines are compared.")
    return Gradebook(
        students=grades,
        baselines=[baseline.name for baseline in baselines],
        notes=[*standings.qualifications(), *notes],
        cautions=notes,
        people=[person for _, person in shown],
        is_finished=bool(standings.finished) or event.settings.kind.is_endless,
    )


def _notes(results: Sequence[AuthorResult], deadline: str | None) -> Iterator[str]:
    def names(chosen: Iterator[AuthorResult]) -> str:
        return some(list(dict.fromkeys(result.author.name for result in chosen)), 30)

    if unclear := names(one for one in results if one.status == "unclear"):
        yield f"An upload could be by any of these; its import said how to settle it: {unclear}."
    if not deadline:
        return
    if untimed := names(one for one in results if one.lateness.is_late and not one.lateness.sent):
        yield f"The site says late, but gives no time, so there is no penalty: {untimed}."
    times = (one.hand_in.sent for one in results if one.hand_in and one.hand_in.sent)
    if any(datetime.fromisoformat(sent).tzinfo is None for sent in times):
        yield f"The site gives no zone, so its times were read as the deadline's: {deadline}."


def _grade(
    member: ClassMember, person: Author, result: AuthorResult, copies: dict[str, list[str]]
) -> Grade:
    entry = result.entry
    sent, is_late, hours = result.lateness
    reason = result.last.reason if result.last else None
    return Grade(
        id=person.id,
        name=person.name,
        email=person.email or None,
        team=result.author.name if result.author.is_team else None,
        bot=entry.bot,
        version=entry.version,
        hash=entry.hash,
        status=result.status,
        late=is_late,
        baselines=result.baselines,
        same_as=copies.get(entry.entrant or "", []),
        reason=result.why or (last_line(reason) if reason else None),
        username=person.username or None,
        section=member.section or None,
        handed_in=sent.isoformat() if sent else None,
        hours_late=None if hours is None else round(hours, 4),
        mark=result.mark if member.place == "graded" else None,
        margins=result.margins,
        **{name: getattr(result.row, name, None) for name in _FIGURES},
    )
