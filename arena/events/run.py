"""Play what an event has left, storing each match as it ends."""

from collections.abc import Collection, Generator
from contextlib import closing

from msgspec.structs import replace

from arena.events.plans import stored_plans
from arena.events.schedule import Scheduler
from arena.pools.runner import Runner
from arena.records import Plan, Record
from arena.store.scheduled import ScheduledEvent

_STOPPED = "the organiser disqualified it, and stopped it from running"


def play_event(
    event: ScheduledEvent, runner: Runner, until: int | None = None
) -> Generator[Record, None, None]:
    """Yields each record once it is stored. The caller holds the event's lock.

    It stops once the stage `until` has ended, and the cut after it is made.
    """
    event = event.as_played()
    scheduler = Scheduler(event)
    after = 0
    while until is None or len(event.cuts()) <= until:
        unplayed = (plan for plan in stored_plans(event, after) if not event.has(plan.match))
        outcomes = runner.play(unplayed, lambda plan: _without(plan, event.stopped()))
        with closing(outcomes):
            for outcome in outcomes:
                event.add_match(outcome)
                yield outcome.record
        tables, planned, cut = scheduler.next()
        event.schedule(tables, planned, cut)
        if not tables:
            return
        after = tables[0].number - 1


def _without(plan: Plan, stopped: Collection[str]) -> Plan:
    """A stopped bot's seat is a forfeit from the start."""
    if not stopped:
        return plan
    seats = (
        replace(seat, broken=_STOPPED) if seat.name in stopped else seat for seat in plan.seats
    )
    return replace(plan, seats=tuple(seats))
