"""Play what an event has left, storing each match as it ends."""

from collections.abc import Generator
from contextlib import closing

from arena.events.formats import format_named
from arena.events.formats.format import Format, SoFar
from arena.events.plans import matches_up_to, number_tables, stored_plans
from arena.pools.runner import Runner
from arena.records import Record
from arena.store.events import StoredEvent


def play_event(event: StoredEvent, runner: Runner) -> Generator[Record, None, None]:
    """Yields each record once it is stored. The caller holds the event's lock."""
    form = format_named(event.settings.format)(event.settings, event.seed)
    after: int | None = 0
    while after is not None:
        unplayed = (plan for plan in stored_plans(event, after) if not event.has(plan.match))
        with closing(runner.play(unplayed)) as outcomes:
            for outcome in outcomes:
                event.add_match(outcome)
                yield outcome.record
        after = _schedule_more(event, form)


def _schedule_more(event: StoredEvent, form: Format) -> int | None:
    """Store the format's next tables, and give the number of the one before them; if it has any."""
    last, names = event.last_table(), [entrant.name for entrant in event.entrants()]
    coming = form.next(SoFar(names, last.round if last else 0, event.tables, event.summaries))
    tables = list(number_tables(coming.rounds, event.settings, last))
    scheduled = matches_up_to(tables[-1] if tables else last, event.settings)
    event.add_tables(tables, planned=scheduled + coming.later)
    if not tables:
        return None
    return last.number if last else 0
