"""Play what an event has left, storing each match as it ends."""

from collections.abc import Collection, Generator
from contextlib import closing

from msgspec.structs import replace

from arena.events.formats import format_named
from arena.events.formats.format import Format, SoFar
from arena.events.plans import matches_up_to, number_tables, stored_plans
from arena.pools.runner import Runner
from arena.records import Plan, Record
from arena.store.events import StoredEvent

_STOPPED = "the organiser disqualified it, and stopped it from running"


def play_event(event: StoredEvent, runner: Runner) -> Generator[Record, None, None]:
    """Yields each record once it is stored. The caller holds the event's lock."""
    form = format_named(event.settings.format)(event.settings, event.seed)
    after: int | None = 0
    while after is not None:
        unplayed = (plan for plan in stored_plans(event, after) if not event.has(plan.match))
        with closing(
            runner.play(unplayed, lambda plan: _without(plan, event.stopped()))
        ) as outcomes:
            for outcome in outcomes:
                event.add_match(outcome)
                yield outcome.record
        after = _schedule_more(event, form)


def _without(plan: Plan, stopped: Collection[str]) -> Plan:
    """A stopped bot's seat is a forfeit from the start."""
    if not stopped:
        return plan
    seats = (replace(e, broken=_STOPPED) if e.name in stopped else e for e in plan.seats)
    return replace(plan, seats=tuple(seats))


def _schedule_more(event: StoredEvent, form: Format) -> int | None:
    """Store the format's next tables, and give the number of the one before them; if it has any."""
    last, names = event.last_table(), [entrant.name for entrant in event.entrants()]
    out, stopped = frozenset(event.disqualified()), frozenset(event.stopped())
    rounds = last.round if last else 0
    coming = form.next(SoFar(names, rounds, event.tables, event.summaries, out, stopped))
    tables = list(number_tables(coming.rounds, event.settings, last))
    scheduled = matches_up_to(tables[-1] if tables else last, event.settings)
    event.add_tables(tables, planned=scheduled + coming.later)
    if not tables:
        return None
    return last.number if last else 0
