"""How each author's bot did in an event, and a row for each student."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

from arena.course.copies import find_copies
from arena.course.identity import same_name
from arena.errors import NotFound
from arena.parsing.names import name_key, split_version
from arena.rating.ratings import MEAN
from arena.records import Entrant, Summary
from arena.results.csv_output import CsvTable
from arena.results.entrant_versions import with_versions
from arena.results.standings.of_event import event_standings
from arena.results.standings.rows import Row, Standings
from arena.store.authors import Author, Authors, HandIn
from arena.store.events import StoredEvent
from arena.store.registry import BotVersion, Registry
from arena.wording import last_line, some

_MOST_BASELINES = 12


@dataclass(frozen=True)
class AuthorResult:
    """One author's."""

    author: Author
    status: str
    entrant: Entrant | None  # if it was in the event
    submission: BotVersion | None  # the version that played; or else the latest
    row: Row | None
    baselines: dict[str, str]  # "better", "worse" or "too close"
    hand_ins: list[HandIn]
    last: HandIn | None  # the last before the event, if there was one by then


class ClassResults(NamedTuple):
    standings: Standings
    baselines: list[Entrant]
    results: dict[int, AuthorResult]  # by author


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


class Gradebook(NamedTuple):
    students: list[Grade]
    baselines: list[str]
    notes: list[str]

    def as_csv(self) -> CsvTable:
        plain = [field for field in Grade.__struct_fields__ if field != "baselines"]
        rows = [
            [
                *(_cell(getattr(one, field)) for field in plain),
                *map(one.baselines.get, self.baselines),
            ]
            for one in self.students
        ]
        headings = [*plain, *(f"vs {name}" for name in self.baselines)]
        return CsvTable(headings, rows, [*headings, *(str(cell) for row in rows for cell in row)])


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return some(value, 5)
    return round(value) if isinstance(value, float) else value


def submitted_as(entrant: Entrant, versions: Sequence[BotVersion]) -> BotVersion | None:
    """Which submission an entrant is, even under another name, if that can be told."""
    same = [
        one
        for one in versions
        if (one.version, one.program.hash) == (entrant.version, entrant.program.hash)
    ]
    named = [one for one in same if one.name == split_version(name_key(entrant.name))[0]]
    return next(iter(named or same * (len(same) == 1)), None)


def class_results(
    event: StoredEvent, also: Callable[[Summary], None] | None = None
) -> ClassResults:
    authors, registry = Authors(event.database), Registry(event.database)
    if not (owners := authors.owners()):
        raise NotFound("The arena knows no authors. Load a roster, or import a class.")
    by_hash, latest, hand_ins = (
        defaultdict[str, list[BotVersion]](list),
        registry.latest(),
        authors.hand_ins(),
    )
    for version in registry.versions():
        by_hash[version.program.hash].append(version)
    standings, out = event_standings(event, also=also), event.disqualified()
    rows = {row.bot: row for row in standings.rows}
    played, baselines = dict[int, tuple[Entrant, BotVersion]](), list[Entrant]()
    for entrant in sorted(with_versions(event), key=lambda one: one.version or 0):
        if (
            submission := submitted_as(entrant, by_hash[entrant.program.hash])
        ) and submission.name in owners:
            played[owners[submission.name].number] = entrant, submission  # its latest, of several
        elif entrant.name in rows and not entrant.program.is_erased:
            baselines.append(entrant)
    baselines = baselines[:_MOST_BASELINES]
    against = {one.name: _verdicts(event, one.name) for one in baselines}

    def result(author: Author) -> AuthorResult:
        entrant, submission = played.get(author.number, (None, latest.get(author.bot)))
        own = hand_ins[author.number]
        earlier = [one for one in own if one.at <= event.created or event.settings.kind.is_endless]
        last = next(reversed(earlier or own), None)
        if event.settings.kind.is_endless and submission and submission.withdrawn:
            entrant = None
        if entrant:
            status = "disqualified" if entrant.name in out else "accepted"
        elif submission:
            status = "withdrawn" if submission.withdrawn else "not in event"
        elif own or not any(same_name(one.name, author.name) for one in hand_ins[None]):
            status = "refused" if own else "no entry"
        else:
            status = "unclear"
        row = rows.get(entrant.name) if entrant else None
        verdicts = {name: found[row.bot] for name, found in against.items() if row}
        return AuthorResult(author, status, entrant, submission, row, verdicts, own, last)

    return ClassResults(standings, baselines, {one.number: result(one) for one in authors.all()})


def _verdicts(event: StoredEvent, baseline: str) -> defaultdict[str, str]:
    """By the 95% interval of each bot's difference from the baseline."""
    found = defaultdict[str, str](lambda: "too close")
    for row in event_standings(event, anchor=baseline).rows:
        if row.elo_low is not None and row.elo_low > MEAN:
            found[row.bot] = "better"
        elif row.elo_high is not None and row.elo_high < MEAN:
            found[row.bot] = "worse"
    return found


def gradebook(event: StoredEvent) -> Gradebook:
    standings, baselines, results = class_results(event)
    teams = defaultdict[int, list[AuthorResult]](list)
    for result in results.values():
        for member in result.author.members:
            teams[member].append(result)
    has_roster = any(one.author.listed for one in results.values())
    people = [one for one in results.values() if not one.author.is_team]
    hashes = {one.name: one.program.hash for one in event.entrants() if one.version}
    copies = find_copies(hashes, Registry(event.database).copies)
    grades = [
        _grade(own.author, max([*teams[own.author.number], own], key=_relevance), copies)
        for own in people
        if own.author.listed or not has_roster
    ]
    notes = standings.qualifications()
    if strangers := [one.author.name for one in people if has_roster and not one.author.listed]:
        notes.append(f"Handed in, but not on the roster, and so left out: {some(strangers)}.")
    if unclear := [grade.name for grade in grades if grade.status == "unclear"]:
        notes.append(
            f"An upload could be by any of these; its import said how to settle it: "
            f"{some(unclear)}."
        )
    if len(baselines) == _MOST_BASELINES:
        notes.append(f"No more than {_MOST_BASELINES} baselines are compared.")
    return Gradebook(grades, [one.name for one in baselines], notes)


def _relevance(result: AuthorResult) -> tuple[bool, str]:
    return bool(result.entrant), result.last.at if result.last else ""


def _grade(person: Author, result: AuthorResult, copies: dict[str, list[str]]) -> Grade:
    row, submission, last = result.row, result.submission, result.last
    figures = ("rank", "stage", "elo", "elo_low", "elo_high", "matches", "faults")
    return Grade(
        id=person.id,
        name=person.name,
        email=person.email or None,
        team=result.author.name if result.author.is_team else None,
        bot=submission.name if submission else None,
        version=submission.version if submission else None,
        hash=submission.program.hash if submission else None,
        status=result.status,
        late=bool(last and last.late),
        baselines=result.baselines,
        same_as=copies.get(result.entrant.name, []) if result.entrant else [],
        reason=last_line(last.reason) if last and last.reason else None,
        **{name: getattr(row, name, None) for name in figures},
    )
