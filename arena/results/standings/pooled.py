"""Standings across several events, by Elo alone."""

from collections.abc import Sequence
from itertools import permutations

from arena.errors import Invalid
from arena.records import Entrant
from arena.results.entrant_versions import version_labels, with_versions
from arena.results.standings.ranking import Ranking
from arena.results.standings.rows import Standings, rated_rows, without_ranks
from arena.results.standings.tally import Tally
from arena.store.events import StoredEvent
from arena.wording import plural, some


def overall_standings(
    like: StoredEvent, events: Sequence[StoredEvent], anchor: str | None = None
) -> Standings:
    """Across the events that have the same rules as `like`."""
    events = [event for event in events if event.settings.kind.is_ordinary or event.id == like.id]
    alike = [event for event in events if event.settings.rules == like.settings.rules]
    standings = _across(
        alike, f"{plural(len(alike), 'event')} with the rules of {like.name}", anchor
    )
    if others := [event.name for event in events if event not in alike]:
        standings.notes.append(
            f"Left out for their other rules: {some(others)}. Name one to rate those."
        )
    return standings


def chosen_standings(events: Sequence[StoredEvent], anchor: str | None = None) -> Standings:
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
    events: Sequence[StoredEvent], what: str, anchor: str | None, has_final: bool = False
) -> Standings:
    """Each version of each bot, by Elo alone."""
    for event in events:
        if not event.settings.kind.is_ordinary:
            raise Invalid(f"{event.name} is not an ordinary event, and is rated only on its own.")
    entered = {event: with_versions(event) for event in events}
    tally = Tally()
    labels = version_labels(events)
    seeds = {event.seed: number for number, event in enumerate(events)}
    bots: dict[str, Entrant] = {}
    unranked = set[str]()
    for event, entrants in entered.items():
        names = {entrant.name: labels[entrant.name, entrant.program.hash] for entrant in entrants}
        bots |= {names[entrant.name]: entrant for entrant in entrants}
        unranked.update(names[name] for name in event.settings.unranked)
        for summary in event.rated_summaries():
            # Events with one seed have the same deals, so their tables are not independent.
            tally.add_summary(summary.renamed(names), seeds[event.seed])
    selected = has_final or any(Ranking(event).is_narrowed() for event in events)
    if anchor:
        anchor = anchor.removeprefix("sample:")
    _, rows, notes = rated_rows(tally, bots, anchor, selected=selected)
    out = sorted({f"{name} ({event.name})" for event in events for name in event.disqualified()})
    if out:
        notes.append(f"Disqualified, and left out of that event's results: {some(out)}.")
    return without_ranks(
        Standings(f"{what}: {plural(tally.matches, 'match')}", rows, notes), unranked
    )
