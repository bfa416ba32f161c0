"""Play what an event has left, committing each match as it ends."""

from collections.abc import Iterator

from arena.records import Plan, Record
from arena.referee.pool import Referees
from arena.store.events import Event
from arena.tournament.schedule import plans_for


def all_plans(event: Event, sandbox: bool) -> Iterator[Plan]:
    """Of every table that has been scheduled, in match order."""
    entrants = {entrant.name: entrant for entrant in event.entrants()}
    for table in event.tables():
        yield from plans_for(table, event.seed, event.settings, entrants, sandbox)


def play_event(event: Event, referees: Referees, sandbox: bool) -> Iterator[Record]:
    """Yields each record once it is stored. The caller holds the event's lock."""
    unplayed = (plan for plan in all_plans(event, sandbox) if not event.has(plan.match))
    for outcome in referees.play(unplayed):
        event.add_match(outcome)
        yield outcome.record
