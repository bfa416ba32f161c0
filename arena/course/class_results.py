"""How each person did in an event: what counts for them, joined to its matches."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from arena.counting import rule
from arena.counting.classes import Member, RunClass, settled
from arena.counting.facts import Facts, HandIn, Played, Run
from arena.errors import NotFound
from arena.records import Entrant, Summary
from arena.results.margins import Margin
from arena.results.marks import mark, out_of
from arena.results.standings.of_event import event_standings
from arena.results.standings.rows import Row, Standings
from arena.results.verdicts import Judge
from arena.store.accounts import Accounts
from arena.store.authors import Author, Authors
from arena.store.facts import read_facts
from arena.store.match_log import MatchLog
from arena.store.registry import Registry
from arena.store.runs import newcomers
from arena.store.scheduled import ScheduledEvent

MOST_BASELINES = 12


@dataclass(frozen=True)
class Result:
    """What counts for one person, and how it did."""

    person: Author
    member: Member
    author: Author  # their team, those whom they handed in with, or else they
    counts: rule.Row
    entrant: Entrant | None  # if it was in the event
    row: Row | None  # of the standings
    baselines: dict[str, str]  # "better", "worse" or "too close"
    margins: dict[str, Margin]
    has_no_range: bool  # it played too few tables to be called better or worse
    mark: float | None
    out_of: float | None


class ClassResults(NamedTuple):
    standings: Standings
    baselines: list[Entrant]
    judge: Judge
    results: list[Result]


class _Class(NamedTuple):
    rows: list[tuple[Member, rule.Row]]
    authors: dict[int, Author]
    entrants: dict[int, Entrant]  # those that stand for someone, by what `Played` calls them


def class_results(event: MatchLog, also: Callable[[Summary], None] | None = None) -> ClassResults:
    settings = event.settings
    with event.database.snapshot():
        whole = _class_of(event)
    if not whole.rows:
        raise NotFound(
            f"{event.name} has no submitted bot, and no author was known when it was made. "
            "Submit or import the bots, and run it again."
        )
    standings = event_standings(event, also=also)
    rows = {row.bot: row for row in standings.rows}
    baselines = _baselines(event, whole, standings)
    judge = Judge(event, [baseline.name for baseline in baselines])

    def result(member: Member, counts: rule.Row) -> Result:
        entrant = whole.entrants[counts.played.entrant] if counts.played else None
        name = entrant.name if entrant and counts.status == "accepted" else ""
        margins = judge.margins(name)
        verdicts = judge.verdicts(name)
        if settings.is_benchmark:
            has_no_range = any(margin.low is None for margin in margins.values())
        else:
            has_no_range = name in rows and rows[name].interval() == "-"
        is_settled = standings.finished or counts.status != "accepted"
        earned = mark(counts.status, verdicts, settings.baselines, counts.lateness.penalty)
        sent_for = counts.hand_in.author if counts.hand_in else None
        author = counts.author if counts.author != member.person else sent_for
        return Result(
            person=whole.authors[member.person],
            member=member,
            author=whole.authors[author or member.person],
            counts=counts,
            entrant=entrant,
            row=rows.get(name),
            baselines=verdicts,
            margins=margins,
            has_no_range=has_no_range,
            mark=earned if is_settled and member.place == "graded" else None,
            out_of=out_of(settings.baselines),
        )

    return ClassResults(standings, baselines, judge, [result(*pair) for pair in whole.rows])


def _class_of(event: MatchLog) -> _Class:
    """Staff who have handed nothing in are not in it."""
    database = event.database
    entrants = {entrant.name: entrant for entrant in event.entrants()}
    if isinstance(event, ScheduledEvent):
        whole = event.run_class()
        rows = event.entrant_rows().items()
        by_id = {row.id: entrants[name] for name, row in rows}
        played = {one.entrant: by_id[one.entrant] for one in whole.run.played}
        has_people = any(not one.is_newcomer for one in whole.members) or bool(event.milestones())
    else:
        whole, played = _of_today(event)
        has_people = bool(whole.members)
    if not has_people:
        return _of_bots_alone(event)
    authors = {author.number: author for author in Authors(database).all()}
    staff = {one.author for one in Accounts(database).all() if one.role != "student"}
    found = whole.rows(read_facts(database), database.clock())
    return _Class(
        [
            (one, row)
            for one, row in found
            if row.hand_in or row.hand_ins or one.person not in staff
        ],
        authors,
        played,
    )


def _of_today(event: MatchLog) -> tuple[RunClass, dict[int, Entrant]]:
    """A ladder has no class of its own, and goes by the home as it is now."""
    database = event.database
    facts = read_facts(database)
    withdrawn = Registry(database).withdrawn()
    entrants = dict(
        enumerate(one for one in event.entrants() if one.bot and one.name not in withdrawn)
    )
    out = event.disqualified()
    played = [
        Played(number, one.name, None, one.program.identity, why_out=out.get(one.name))
        for number, one in entrants.items()
    ]
    run = Run(played=played, last_hand_in=1 << 62)
    for last in facts.served[-1:]:
        run = run._replace(terms=last.terms, extensions=facts.extensions_for(last))
    members = [settled(one, facts, played) for one in newcomers(database, None, [])]
    return RunClass(run, [], [replace(one, is_newcomer=False) for one in members]), entrants


def _of_bots_alone(event: MatchLog) -> _Class:
    """Where no author was known, each bot stands for its own."""
    settings = event.settings
    yardsticks = {one.name for one in settings.baselines}
    entrants = [
        one
        for one in event.entrants()
        if (one.bot or settings.is_benchmark)
        and not (one.name in yardsticks or one.name in event.replaced() or one.program.is_erased)
    ]
    registry = Registry(event.database)
    names = {id: name for name, id in registry.ids().items()}
    by_then = {one.name: one for one in registry.versions() if one.submitted <= event.created}
    entered = {entrant.bot for entrant in entrants}
    absent = [one for one in by_then.values() if one.bot not in entered]
    authors, hand_ins, played = {}, dict[int | None, list[HandIn]](), []
    for number, one in enumerate([*entrants, *(version.entrant() for version in absent)], 1):
        name = names.get(one.bot or 0, one.name)
        authors[number] = Author(number=0, id=name, name=name, bot=name)
        hand_ins[number] = [
            HandIn(
                author=number,
                milestone="",
                bot=name,
                version=one.version,
                hash=one.program.identity,
            )
        ]
        if number <= len(entrants):
            why_out = event.disqualified().get(one.name)
            played.append(Played(number, name, None, one.program.identity, why_out=why_out))
    withdrawn = {number for number, one in enumerate(absent, len(entrants) + 1) if one.withdrawn}
    people = {number: author.name for number, author in authors.items()}
    facts = Facts([], people, {None: {}}, {}, {}, hand_ins, [], [], withdrawn)
    rows = rule.what_counts(facts, facts.milestone(""), 0, Run(played=played))
    return _Class(
        [(Member(person=number), row) for number, row in rows.items()],
        authors,
        dict(enumerate(entrants, 1)),
    )


def _baselines(event: MatchLog, whole: _Class, standings: Standings) -> list[Entrant]:
    """Those of a benchmark; or else the bots that stand for nobody, those with marks first."""
    settings = event.settings
    rated = {row.bot for row in standings.rows}
    entrants = {one.name: one for one in event.entrants() if one.name in rated}
    if settings.is_benchmark:
        return [entrants[one.name] for one in settings.baselines if one.name in entrants]
    with_rows = {row.hand_in.bot for _, row in whole.rows if row.hand_in}
    owned = {bot for author in whole.authors.values() for bot in author.bots} | with_rows
    ids = {id for name, id in Registry(event.database).ids().items() if name in owned}
    graded = {one.name for one in whole.entrants.values() if one.bot in ids}
    with_marks = {one.name for one in settings.baselines if one.marks is not None}
    others = [one for one in entrants.values() if not (one.name in graded or one.program.is_erased)]
    others.sort(key=lambda one: (one.name not in with_marks, one.version))
    return others[: max(MOST_BASELINES, len(with_marks))]
