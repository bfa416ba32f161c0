"""A few short matches of a new event, to find faults and to estimate how long it will take."""

from collections.abc import Iterable
from itertools import cycle, islice
from statistics import fmean
from time import monotonic
from typing import NamedTuple

from msgspec.structs import replace

from arena.events.create import NewEvent
from arena.events.formats import format_named
from arena.pools.runner import Runner
from arena.records import Fault, Plan, Record

_TARGET = 150  # points; some two or three deals


class DryRun(NamedTuple):
    event: NewEvent
    round_word: str
    faults: dict[str, Fault]  # the last of each bot that had any
    seconds: float  # for the whole event
    at_once: int  # matches
    margin: float | None  # half of a bot's interval, in Elo; None if there are too few tables


def dry_run(event: NewEvent, runner: Runner) -> DryRun:
    """Every bot plays a shortened match, and the time spent in play is scaled to the target."""
    entrants, settings = event.entrants, event.settings
    size, target, jobs = settings.table_size, settings.rules.target, runner.pool.size
    queue = cycle(entrants)
    plans = [
        Plan(
            secret=b"dry run %d" % number,
            rules=replace(settings.rules, target=min(target, _TARGET)),
            limits=settings.limits,
            seats=tuple(islice(queue, size)),
        )
        for number in range(jobs * max(3, -(-len(entrants) // (size * jobs))))
    ]

    def timed(plans: Iterable[Plan]) -> tuple[list[Record], float]:
        began = monotonic()
        records = [outcome.record for outcome in runner.play(plans)]
        return records, (monotonic() - began) / len(records)

    starts = [
        replace(plan, start_only=True, seats=(seat,) * size)
        for plan in plans
        for seat in plan.seats
    ]
    timed(starts[:jobs])  # so that every referee is up
    starting = size * timed(starts)[1]
    records, whole = timed(plans)
    scale = max(1.0, target / fmean(max(record.totals) for record in records))
    seconds = event.matches * (starting + max(0.0, whole - starting) * scale)
    faults = {one.seats[fault.seat].name: fault for one in records for fault in one.faults}
    return DryRun(
        event, format_named(settings.format).round_word, faults, seconds, jobs, _margin(event)
    )


def _margin(event: NewEvent) -> float | None:
    from arena.rating.elo import expected_margin  # numpy and scipy are slow to import

    bots, size = len(event.entrants), event.settings.table_size
    share = (size - 1) / (bots - 1) if event.settings.challenger else size / bots
    return expected_margin(bots, size, event.matches * share, event.tables * share)
