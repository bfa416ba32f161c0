"""Play what an event has left, committing each match as it ends."""

from collections.abc import Iterator

from arena.records import Plan, Record, Table
from arena.referee.pool import Referees
from arena.scheduling import swiss
from arena.store.events import Event
from arena.tournament.schedule import dice_for, number_tables, plans_for


def all_plans(event: Event, sandbox: bool) -> Iterator[Plan]:
    """Of every table that has been scheduled, in match order."""
    entrants = {entrant.name: entrant for entrant in event.entrants()}
    for table in event.tables():
        yield from plans_for(table, event.seed, event.settings, entrants, sandbox)


def play_event(event: Event, referees: Referees, sandbox: bool) -> Iterator[Record]:
    """Yields each record once it is stored. The caller holds the event's lock."""
    while True:
        unplayed = (plan for plan in all_plans(event, sandbox) if not event.has(plan.match))
        for outcome in referees.play(unplayed):
            event.add_match(outcome)
            yield outcome.record
        if event.played() == event.planned:
            return
        event.add_tables(_next_swiss_round(event))


def _next_swiss_round(event: Event) -> list[Table]:
    """It follows from the seed and the results alone, so a resumed event pairs as it would have."""
    names = [entrant.name for entrant in event.entrants()]
    number = {name: position for position, name in enumerate(names)}
    tables = list(event.tables())
    scores = swiss.score(summary.finish() for summary in event.summaries())
    groups = swiss.pair_round(
        [float(scores[name].points) if scores else 0.0 for name in names],
        event.settings.table_size,
        [tuple(number[name] for name in table.seating) for table in tables],
        dice_for(event.seed, tables[-1].round + 1 if tables else 1),
    )
    return list(number_tables([groups], names, event.settings, tables[-1] if tables else None))
