"""Play what an event has left, committing each match as it ends."""

from collections.abc import Iterable, Iterator

from arena.records import Plan, Record, Table
from arena.referee.pool import Referees
from arena.scheduling import swiss
from arena.scheduling.points import Scoreboard
from arena.scheduling.seating import History
from arena.store.events import Event
from arena.tournament.schedule import number_tables, plans_for, schedule_rng


def all_plans(event: Event, sandbox: bool) -> Iterator[Plan]:
    """Of every table that has been scheduled, in match order."""
    return _plans(event, event.tables(), sandbox)


def play_event(event: Event, referees: Referees, sandbox: bool) -> Iterator[Record]:
    """Yields each record once it is stored. The caller holds the event's lock."""
    unplayed: Iterator[Plan] = (p for p in all_plans(event, sandbox) if not event.has(p.match))
    while True:
        for outcome in referees.play(unplayed):
            event.add_match(outcome)
            yield outcome.record
        if event.played() == event.planned:
            return
        tables = _next_swiss_round(event)
        event.add_tables(tables)
        unplayed = _plans(event, tables, sandbox)


def _plans(event: Event, tables: Iterable[Table], sandbox: bool) -> Iterator[Plan]:
    entrants = {entrant.name: entrant for entrant in event.entrants()}
    for table in tables:
        yield from plans_for(table, event.seed, event.settings, entrants, sandbox)


def _next_swiss_round(event: Event) -> list[Table]:
    """It follows from the seed and the results alone, so a resumed event pairs as it would have."""
    names = [entrant.name for entrant in event.entrants()]
    number = {name: position for position, name in enumerate(names)}
    tables = list(event.tables())
    scores = Scoreboard(summary.finish() for summary in event.summaries()).scores()
    groups = swiss.pair_round(
        [float(scores[name].points) if scores else 0.0 for name in names],
        event.settings.table_size,
        History(tuple(number[name] for name in table.seating) for table in tables),
        schedule_rng(event.seed, tables[-1].round + 1 if tables else 1),
    )
    return list(number_tables([groups], names, event.settings, tables[-1] if tables else None))
