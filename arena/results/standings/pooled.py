"""Standings across several events, by Elo alone."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations

from msgspec.structs import replace

from arena.errors import Invalid
from arena.parsing.names import split_version
from arena.records import Entrant
from arena.results.standings.ranking import Ranking
from arena.results.standings.rows import (
    PLAIN_SCORE,
    Standings,
    plain_scores,
    rated_rows,
    without_ranks,
)
from arena.results.standings.tally import Tally
from arena.store.match_log import MatchLog
from arena.store.registry import Registry
from arena.store.scheduled import ScheduledEvent
from arena.wording import plural, some


def overall_standings(
    like: MatchLog, events: Sequence[MatchLog], anchor: str | None = None
) -> Standings:
    """Across the events that have the same rules as `like`."""
    events = [event for event in events if isinstance(event, ScheduledEvent) or event.id == like.id]
    alike = [event for event in events if event.settings.rules == like.settings.rules]
    standings = _across(
        alike, f"{plural(len(alike), 'event')} with the rules of {like.name}", anchor
    )
    if others := [event.name for event in events if event not in alike]:
        standings.notes.append(
            f"Left out for their other rules: {some(others)}. Name one to rate those."
        )
    return standings


def chosen_standings(events: Sequence[MatchLog], anchor: str | None = None) -> Standings:
    fields = [set(event.cuts()[0].field) for event in events]
    # An event whose field is part of another's is taken for that one's final.
    has_final = any(one < other for one, other in permutations(fields, 2))
    standings = _across(events, some([event.name for event in events]), anchor, has_final)
    if len({event.settings.rules for event in events}) > 1:
        standings.notes.append("These events have different rules, and are rated as one game.")
    if unfinished := [event.name for event in events if event.played() < event.planned]:
        standings.notes.append(f"Unfinished: {some(unfinished)}.")
    return standings


def _across(
    events: Sequence[MatchLog], what: str, anchor: str | None, has_final: bool = False
) -> Standings:
    """Each version of each bot, by Elo alone."""
    for event in events:
        if not isinstance(event, ScheduledEvent):
            raise Invalid(f"{event.name} is not an ordinary event, and is rated only on its own.")
    entered = {event: event.entrants() for event in events}
    tally = Tally()
    labels = _labels(events)
    seeds = {event.seed: number for number, event in enumerate(events)}
    bots: dict[str, Entrant] = {}
    unranked = set[str]()
    for event, entrants in entered.items():
        names = {
            entrant.name: labels[entrant.name, entrant.program.identity] for entrant in entrants
        }
        bots |= {names[entrant.name]: entrant for entrant in entrants}
        unranked.update(names[name] for name in event.settings.unranked)
        for summary in event.rated_summaries():
            # Events with one seed have the same deals, so their tables are not independent.
            tally.add_summary(summary.renamed(names), seeds[event.seed])
    selected = has_final or any(Ranking(event).is_narrowed(event.played()) for event in events)
    if anchor:
        anchor = anchor.removeprefix("sample:")
    fit, rows, notes = rated_rows(tally, bots, anchor, selected=selected)
    if scores := plain_scores(fit, bots):
        rows = [replace(row, score=scores[row.bot]) for row in rows]
        notes.insert(0, f"Score decides the order: {PLAIN_SCORE}.")
    out = sorted({f"{name} ({event.name})" for event in events for name in event.disqualified()})
    if out:
        notes.append(f"Disqualified, and left out of that event's results: {some(out)}.")
    return without_ranks(
        Standings(f"{what}: {plural(tally.matches, 'match')}", rows, notes), unranked
    )


def _labels(events: Sequence[MatchLog]) -> dict[tuple[str, str], str]:
    """What to call each entrant, by its name and hash.

    Where one name played with different code, each gets its version, or the start of its hash.
    """
    submitted = Registry(events[0].database).versions()
    numbers = {(version.name, version.program.hash): version.version for version in submitted}
    bases = {}  # each entrant's name, without any @version
    hashes = defaultdict[str, set[str]](set)
    for event in events:
        for entrant in event.entrants():
            content = entrant.program.identity
            base, _ = split_version(entrant.name)
            if (base, content) not in numbers:
                base = entrant.name
            bases[entrant.name, content] = base
            hashes[base].add(content)

    def label(base: str, content: str) -> str:
        if len(hashes[base]) == 1:
            return base
        number = numbers.get((base, content))
        return f"{base}@{number}" if number else f"{base}#{content[:7]}"

    return {(name, content): label(base, content) for (name, content), base in bases.items()}
