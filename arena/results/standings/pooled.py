"""Standings by Elo alone: across several events, or of a file of results."""

from collections.abc import Iterable, Sequence
from itertools import permutations

from arena.errors import Invalid
from arena.parsing.names import look_alikes
from arena.records import Finish
from arena.results.entrant_versions import version_labels, with_versions
from arena.results.standings.ranking import Ranking
from arena.results.standings.rows import Standings, rated_rows
from arena.results.standings.tally import Tally
from arena.store.events import StoredEvent
from arena.wording import plural, some


def overall_standings(
    like: StoredEvent, events: Sequence[StoredEvent], anchor: str | None = None
) -> Standings:
    """Across the events that have the same rules as `like`."""
    events = [event for event in events if event.settings.kind.is_ordinary or event.id == like.id]
    alike = [event for event in events if event.settings.rules == like.settings.rules]
    found = _across(alike, f"{plural(len(alike), 'event')} with the rules of {like.name}", anchor)
    if others := [event.name for event in events if event not in alike]:
        found.notes.append(
            f"Left out for their other rules: {some(others)}. Name one to rate those."
        )
    return found


def chosen_standings(events: Sequence[StoredEvent], anchor: str | None = None) -> Standings:
    fields = [set(event.cuts()[0].field) for event in events]
    has_final = any(one < other for one, other in permutations(fields, 2))
    found = _across(events, some([event.name for event in events]), anchor, has_final)
    if len({event.settings.rules for event in events}) > 1:
        found.notes.append("These events have different rules, and are rated as one game.")
    if unfinished := [event.name for event in events if event.played() < event.planned]:
        found.notes.append(f"Unfinished: {some(unfinished)}.")
    return found


def _across(
    events: Sequence[StoredEvent], what: str, anchor: str | None, has_final: bool = False
) -> Standings:
    """Each version of each bot, by Elo alone."""
    for event in events:
        if not event.settings.kind.is_ordinary:
            raise Invalid(f"{event.name} is not an ordinary event, and is rated only on its own.")
    entered = {event: with_versions(event) for event in events}
    tally, labels = Tally(), version_labels(events)
    seeds = {event.seed: number for number, event in enumerate(events)}
    for event, entrants in entered.items():
        label = {one.name: labels[one.name, one.program.hash] for one in entrants}
        for summary in event.rated_summaries():
            # Events with one seed have the same deals, so their tables are not independent.
            tally.add_summary(summary.renamed(label), seeds[event.seed])
    bots = {labels[one.name, one.program.hash]: one for group in entered.values() for one in group}
    selected = has_final or any(Ranking(event).is_narrowed() for event in events)
    anchor = anchor and anchor.removeprefix("sample:")
    _, rows, notes = rated_rows(tally, bots, anchor, selected=selected)
    if out := sorted(
        {f"{name} ({event.name})" for event in events for name in event.disqualified()}
    ):
        notes.append(f"Disqualified, and left out of that event's results: {some(out)}.")
    return Standings(f"{what}: {plural(tally.matches, 'match')}", rows, notes)


def file_standings(
    name: str, finishes: Iterable[Finish], remarks: Sequence[str], anchor: str | None, prior: bool
) -> Standings:
    """`remarks` say how the file was read."""
    tally = Tally()
    for finish in finishes:
        tally.add_finish(finish)
    _, rows, notes = rated_rows(tally, {}, anchor, prior)
    notes += remarks
    if alike := look_alikes(row.bot for row in rows):
        notes.append(f"Rated as different bots, though their names look alike: {some(alike)}.")
    title = f"{name}: {plural(len(rows), 'bot')}, {plural(tally.matches, 'match')}"
    return Standings(title, rows, notes)
