"""How each author did in an event: the class that it fixed, joined to its matches."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from arena.errors import NotFound
from arena.events.class_list import ClassList, Entered
from arena.parsing.moments import read_moment
from arena.rating.ratings import MEAN
from arena.records import Entrant, Summary
from arena.results.margins import Margin, Margins
from arena.results.marks import Lateness, lateness, mark
from arena.results.standings.of_event import event_standings
from arena.results.standings.rows import Row, Standings
from arena.store.authors import Author, Authors
from arena.store.event_class import (
    ClassEntry,
    ClassMember,
    EventClass,
    Status,
    read_class,
    read_terms,
)
from arena.store.events import StoredEvent
from arena.store.hand_ins import HandIn, HandIns
from arena.store.registry import Registry

MOST_BASELINES = 12


@dataclass(frozen=True)
class AuthorResult:
    """What an author handed in, and how it did."""

    author: Author
    entry: ClassEntry
    status: Status
    why: str | None  # it was disqualified
    entrant: Entrant | None  # if it was in the event
    row: Row | None
    baselines: dict[str, str]  # "better", "worse" or "too close"
    margins: dict[str, Margin]
    hand_ins: list[HandIn]
    hand_in: HandIn | None  # the one that played, or else the last
    last: HandIn | None
    has_no_range: bool  # it played too few tables to be called better or worse
    lateness: Lateness
    mark: float | None


class ClassResults(NamedTuple):
    standings: Standings
    baselines: list[Entrant]
    results: dict[int, AuthorResult]  # by the entry's number
    members: list[tuple[ClassMember, Author]]
    deadline: str | None


def class_results(
    event: StoredEvent, also: Callable[[Summary], None] | None = None
) -> ClassResults:
    settings = event.settings
    terms, entries, members = _class_of(event)
    if not entries:
        raise NotFound(
            f"{event.name} has no submitted bot, and no author was known when it was made. "
            "Submit or import the bots, and run it again."
        )
    entrants = {entrant.name: entrant for entrant in event.entrants()}
    standings = event_standings(event, also=also)
    rows = {row.bot: row for row in standings.rows}
    baselines = _baselines(event, entries, standings)
    margins = Margins({baseline.name for baseline in baselines}, settings.is_benchmark)
    if baselines:
        for summary in event.summaries():
            margins.add(summary)
    by_elo = (
        {} if settings.is_benchmark else {one.name: _verdicts(event, one.name) for one in baselines}
    )
    authors = {author.number: author for author in Authors(event.database).all()}
    hand_ins = {hand_in.number: hand_in for hand_in in HandIns(event.database).all()}
    disqualified = event.disqualified()
    deadline = read_moment(terms.deadline, "the deadline") if terms.deadline else None

    def result(entry: ClassEntry) -> AuthorResult:
        name = entry.entrant or ""
        status: Status = "disqualified" if name in disqualified else entry.status
        found = {one.name: margins.of(name, one.name) for one in baselines if name in rows}
        own_margins = {baseline: margin for baseline, margin in found.items() if margin}
        verdicts = {baseline: margin.verdict for baseline, margin in own_margins.items()}
        if name in rows and not settings.is_benchmark:
            verdicts = {baseline: by_bot[name] for baseline, by_bot in by_elo.items()}
        if settings.is_benchmark:
            has_no_range = any(margin.low is None for margin in own_margins.values())
        else:
            has_no_range = name in rows and rows[name].interval() == "-"
        hand_in = hand_ins.get(entry.hand_in or 0)
        late = lateness(hand_in, deadline, entry.due)
        earned = mark(status, verdicts, settings.baselines, late.days * terms.late_per_day)
        return AuthorResult(
            author=authors.get(entry.author or 0) or _as_author(entry),
            entry=entry,
            status=status,
            why=(disqualified.get(name) or entry.why) if status == "disqualified" else None,
            entrant=entrants.get(name),
            row=rows.get(name),
            baselines=verdicts,
            margins=own_margins,
            hand_ins=[hand_ins[number] for number in entry.hand_ins if number in hand_ins],
            hand_in=hand_in,
            last=hand_ins.get(entry.last_hand_in or 0),
            has_no_range=has_no_range,
            lateness=late,
            mark=earned if standings.finished or status != "accepted" else None,
        )

    results = {entry.number: result(entry) for entry in entries}
    people = [
        (member, authors.get(member.person or 0) or results[member.entry].author)
        for member in members
        if member.entry in results
    ]
    return ClassResults(standings, baselines, results, people, terms.deadline)


def _class_of(event: StoredEvent) -> EventClass:
    """A ladder has none fixed, and goes by the home as it is now."""
    database = event.database
    if event.settings.kind.is_ordinary:
        return read_class(database, event.id)
    latest = Registry(database).latest()
    entered = [
        Entered(entrant, entrant.name)
        for entrant in event.entrants()
        if entrant.version and entrant.name in latest and not latest[entrant.name].withdrawn
    ]
    return ClassList(database, read_terms(database, event.id), {}).take(entered)


def _baselines(
    event: StoredEvent, entries: list[ClassEntry], standings: Standings
) -> list[Entrant]:
    """Those of a benchmark; or else the bots that stand for nobody, those with marks first."""
    settings = event.settings
    rated = {row.bot for row in standings.rows}
    entrants = {one.name: one for one in event.entrants() if one.name in rated}
    if settings.is_benchmark:
        return [entrants[one.name] for one in settings.baselines if one.name in entrants]
    graded = {entry.entrant for entry in entries}
    with_marks = {one.name for one in settings.baselines if one.marks is not None}
    others = [one for one in entrants.values() if not (one.name in graded or one.program.is_erased)]
    others.sort(key=lambda one: (one.name not in with_marks, one.version or 0))
    return others[: max(MOST_BASELINES, len(with_marks))]


def _verdicts(event: StoredEvent, baseline: str) -> defaultdict[str, str]:
    """By the 95% interval of each bot's difference in Elo from the baseline."""
    verdicts = defaultdict[str, str](lambda: "too close")
    for row in event_standings(event, anchor=baseline).rows:
        if row.elo_low is not None and row.elo_low > MEAN:
            verdicts[row.bot] = "better"
        elif row.elo_high is not None and row.elo_high < MEAN:
            verdicts[row.bot] = "worse"
    return verdicts


def _as_author(entry: ClassEntry) -> Author:
    """A bot with no owner stands for its author."""
    name = entry.bot or ""
    return Author(number=0, id=name, name=name, bot=name)
