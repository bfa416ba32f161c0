"""A row for each student of an event's class."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from arena.bots.copies import find_copies, stored_fingerprint
from arena.counting.facts import HandIn
from arena.course.class_results import MOST_BASELINES, Result, class_results
from arena.results.csv_output import CsvTable
from arena.results.margins import Margin
from arena.store.authors import Author
from arena.store.ladder import Ladder
from arena.store.match_log import MatchLog
from arena.store.public_names import public_names
from arena.store.registry import Registry
from arena.wording import last_line, some

_FIGURES = ("rank", "stage", "elo", "elo_low", "elo_high", "matches", "faults")
# In the CSV these come after the verdicts, so that no earlier column has moved.
_LAST_COLUMNS = ("username", "section", "handed_in", "hours_late", "mark")
_NEWEST_COLUMNS = ("out_of", "penalty", "public_name")  # and these after the margins
_NO_MARK = {
    "unclear": "the facts could mean two things. Each one's `reason` says what to decide",
    "not in event": "their code has not played here. Add it as a late entry",
    "not due": "their deadline is still to come",
    "withdrawn": "their bot was withdrawn",
    "accepted": "the event has not finished",
    "other section": "this event is not for their section",
}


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
    out_of: float | None
    penalty: float
    public_name: str | None  # of their bot; its own name, if that is published


class Gradebook(NamedTuple):
    students: list[Grade]
    baselines: list[str]
    notes: list[str]
    cautions: list[str]  # those of the notes that are about the grades themselves
    unmarked: list[str]  # those of the cautions that name who has no mark
    people: list[Author]  # one for each of the students
    is_finished: bool

    def as_json(self) -> dict[str, object]:
        return {"students": self.students, "baselines": self.baselines, "notes": self.notes}

    def cells(self, grade: Grade | None) -> dict[str, object]:
        """By heading. With no grade, only the headings matter."""
        apart = ("baselines", "margins", *_LAST_COLUMNS, *_NEWEST_COLUMNS)
        plain = [field for field in Grade.__struct_fields__ if field not in apart]
        cells = {field: _cell(getattr(grade, field, None), 0) for field in plain}
        for name in self.baselines:
            cells[f"vs {name}"] = grade.baselines.get(name) if grade else None
        cells |= {field: _cell(getattr(grade, field, None), 4) for field in _LAST_COLUMNS}
        for name in self.baselines:
            margin = grade.margins.get(name) if grade else None
            for field in Margin.__struct_fields__:
                cells[f"{field} vs {name}"] = _cell(getattr(margin, field, None), 2)
        return cells | {field: _cell(getattr(grade, field, None), 4) for field in _NEWEST_COLUMNS}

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


def gradebook(event: MatchLog) -> Gradebook:
    standings, baselines, _, results = class_results(event)
    replaced = event.replaced()
    submitted = (one for one in event.entrants() if one.version and one.name not in replaced)
    code = Registry(event.database).copies
    marks = {one.name: stored_fingerprint(one.program.hash, code) for one in submitted}
    copies = find_copies(marks)
    shown = [result for result in results if result.member.place != "stranger"]
    public = public_names(event.database).by_bot
    grades = [_grade(result, copies, public) for result in shown]
    notes = []
    strangers = [
        result.person.name
        for result in results
        if result.member.place == "stranger" and (result.counts.hand_in or result.counts.hand_ins)
    ]
    if strangers:
        notes.append(f"Handed in, but not on the roster, and so left out: {some(strangers)}.")
    graded = [result for result in shown if result.member.place == "graded"]
    unmarked = list(_unmarked(shown))
    notes += [*unmarked, *_on_lateness(graded)]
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
        unmarked=unmarked,
        people=[result.person for result in shown],
        is_finished=bool(standings.finished) or isinstance(event, Ladder),
    )


def _names(results: Iterable[Result]) -> str:
    return ", ".join(result.person.name for result in results)


def _unmarked(results: Sequence[Result]) -> Iterator[str]:
    """What is unclear must be decided even where the event has no marks."""
    by_cause = defaultdict[str, list[Result]](list)
    for one in results:
        cause = one.counts.status if one.member.place == "graded" else one.member.place
        if one.mark is None and (one.out_of is not None or cause == "unclear"):
            by_cause[cause].append(one)
    for known, advice in _NO_MARK.items():
        if theirs := by_cause[known]:
            yield f"No mark, as {advice}: {_names(theirs)}."


def _on_lateness(results: Sequence[Result]) -> Iterator[str]:
    timed = [one for one in results if one.counts.due.deadline]
    lateness = ((one, one.counts.lateness) for one in timed)
    if untimed := _names(one for one, late in lateness if late.is_late and not late.sent):
        yield f"The site says late, but gives no time, so there is no penalty: {untimed}."
    for counts in (result.counts for result in timed):
        sent = counts.hand_in and counts.hand_in.sent
        if sent and datetime.fromisoformat(sent).tzinfo is None:
            zone = counts.due.terms.zone
            yield f"The site gives no zone, so its times were read in the deadline's: {zone}."
            return


def _grade(result: Result, copies: dict[str, list[str]], public: dict[str, str]) -> Grade:
    person, counts = result.person, result.counts
    hand_in = counts.hand_in or HandIn()
    late = counts.lateness
    bot = hand_in.bot or result.author.bot
    return Grade(
        id=person.id,
        name=person.name,
        email=person.email or None,
        team=result.author.name if result.author.is_team else None,
        bot=hand_in.bot,
        version=hand_in.version or None,
        hash=hand_in.hash,
        status=counts.status,
        late=late.is_late,
        baselines=result.baselines,
        same_as=copies.get(result.entrant.name, []) if result.entrant else [],
        reason=last_line(counts.reason) if counts.reason else None,
        username=person.username or None,
        section=result.member.section or None,
        handed_in=late.sent.isoformat() if late.sent else None,
        hours_late=None if late.hours is None else round(late.hours, 4),
        mark=result.mark,
        margins=result.margins,
        out_of=result.out_of,
        penalty=late.penalty,
        public_name=public.get(bot, bot),
        **{name: getattr(result.row, name, None) for name in _FIGURES},
    )
