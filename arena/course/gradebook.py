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
    """What an author handed in, and how it did in an event."""

    author: Author
    status: str
    entrant: Entrant | None  # if it was in the event
    version: BotVersion | None  # the one that played; or else the latest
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
        rows = []
        for grade in self.students:
            cells = [_cell(getattr(grade, field)) for field in plain]
            verdicts = [grade.baselines.get(name) for name in self.baselines]
            rows.append([*cells, *verdicts])
        headings = [*plain, *(f"vs {name}" for name in self.baselines)]
        return CsvTable(headings, rows, [*headings, *(str(cell) for row in rows for cell in row)])


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return some(value, 5)
    return round(value) if isinstance(value, float) else value


def submitted_as(entrant: Entrant, versions: Sequence[BotVersion]) -> BotVersion | None:
    """Which submitted version an entrant is, even under another name, if that can be told."""
    same = [
        version
        for version in versions
        if version.version == entrant.version and version.program.hash == entrant.program.hash
    ]
    name, _ = split_version(name_key(entrant.name))
    for version in same:
        if version.name == name:
            return version
    return same[0] if len(same) == 1 else None


def class_results(
    event: StoredEvent, also: Callable[[Summary], None] | None = None
) -> ClassResults:
    authors = Authors(event.database)
    registry = Registry(event.database)
    owners = authors.owners()
    if not owners:
        raise NotFound("The arena knows no authors. Load a roster, or import a class.")
    latest = registry.latest()
    hand_ins = authors.hand_ins()
    by_hash = defaultdict[str, list[BotVersion]](list)
    for version in registry.versions():
        by_hash[version.program.hash].append(version)
    standings = event_standings(event, also=also)
    disqualified = event.disqualified()
    is_endless = event.settings.kind.is_endless
    rows = {row.bot: row for row in standings.rows}

    played: dict[int, tuple[Entrant, BotVersion]] = {}  # by author: the latest, of several
    baselines = []
    for entrant in sorted(with_versions(event), key=lambda entrant: entrant.version or 0):
        submitted = submitted_as(entrant, by_hash[entrant.program.hash])
        if submitted and submitted.name in owners:
            played[owners[submitted.name].number] = entrant, submitted
        elif entrant.name in rows and not entrant.program.is_erased:
            baselines.append(entrant)
    baselines = baselines[:_MOST_BASELINES]
    against = {baseline.name: _verdicts(event, baseline.name) for baseline in baselines}

    def status(author: Author, entrant: Entrant | None, version: BotVersion | None) -> str:
        if entrant:
            return "disqualified" if entrant.name in disqualified else "accepted"
        if version:
            return "withdrawn" if version.withdrawn else "not in event"
        if hand_ins[author.number]:
            return "refused"
        if any(same_name(unclaimed.name, author.name) for unclaimed in hand_ins[None]):
            return "unclear"
        return "no entry"

    def result(author: Author) -> AuthorResult:
        entrant, version = played.get(author.number, (None, latest.get(author.bot)))
        if is_endless and version and version.withdrawn:
            entrant = None
        handed_in = hand_ins[author.number]
        in_time = [hand_in for hand_in in handed_in if is_endless or hand_in.at <= event.created]
        counted = in_time or handed_in
        row = rows.get(entrant.name) if entrant else None
        verdicts = {name: by_bot[row.bot] for name, by_bot in against.items()} if row else {}
        return AuthorResult(
            author=author,
            status=status(author, entrant, version),
            entrant=entrant,
            version=version,
            row=row,
            baselines=verdicts,
            hand_ins=handed_in,
            last=counted[-1] if counted else None,
        )

    results = {author.number: result(author) for author in authors.all()}
    return ClassResults(standings, baselines, results)


def _verdicts(event: StoredEvent, baseline: str) -> defaultdict[str, str]:
    """By the 95% interval of each bot's difference from the baseline."""
    verdicts = defaultdict[str, str](lambda: "too close")
    for row in event_standings(event, anchor=baseline).rows:
        if row.elo_low is not None and row.elo_low > MEAN:
            verdicts[row.bot] = "better"
        elif row.elo_high is not None and row.elo_high < MEAN:
            verdicts[row.bot] = "worse"
    return verdicts


def gradebook(event: StoredEvent) -> Gradebook:
    standings, baselines, results = class_results(event)
    teams = defaultdict[int, list[AuthorResult]](list)
    for result in results.values():
        for member in result.author.members:
            teams[member].append(result)
    has_roster = any(result.author.listed for result in results.values())
    people = [result.author for result in results.values() if not result.author.is_team]
    hashes = {entrant.name: entrant.program.hash for entrant in event.entrants() if entrant.version}
    copies = find_copies(hashes, Registry(event.database).copies)
    grades = []
    strangers = []
    for person in people:
        if has_roster and not person.listed:
            strangers.append(person.name)
        else:
            candidates = [*teams[person.number], results[person.number]]
            grades.append(_grade(person, max(candidates, key=_relevance), copies))
    notes = standings.qualifications()
    if strangers:
        notes.append(f"Handed in, but not on the roster, and so left out: {some(strangers)}.")
    if unclear := [grade.name for grade in grades if grade.status == "unclear"]:
        notes.append(
            f"An upload could be by any of these; its import said how to settle it: "
            f"{some(unclear)}."
        )
    if len(baselines) == _MOST_BASELINES:
        notes.append(f"No more than {_MOST_BASELINES} baselines are compared.")
    return Gradebook(grades, [baseline.name for baseline in baselines], notes)


def _relevance(result: AuthorResult) -> tuple[bool, str]:
    """Of a person's own result and their teams', one that played counts; and then the latest."""
    return bool(result.entrant), result.last.at if result.last else ""


def _grade(person: Author, result: AuthorResult, copies: dict[str, list[str]]) -> Grade:
    row = result.row
    version = result.version
    last = result.last
    figures = ("rank", "stage", "elo", "elo_low", "elo_high", "matches", "faults")
    return Grade(
        id=person.id,
        name=person.name,
        email=person.email or None,
        team=result.author.name if result.author.is_team else None,
        bot=version.name if version else None,
        version=version.version if version else None,
        hash=version.program.hash if version else None,
        status=result.status,
        late=bool(last and last.late),
        baselines=result.baselines,
        same_as=copies.get(result.entrant.name, []) if result.entrant else [],
        reason=last_line(last.reason) if last and last.reason else None,
        **{name: getattr(row, name, None) for name in figures},
    )
