"""A few short matches of a new event, to find faults and to estimate how long it will take."""

from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from statistics import fmean
from time import monotonic
from typing import NamedTuple

from msgspec.structs import replace

from arena.events.create import NewEvent
from arena.pools.runner import Runner
from arena.records import Fault, Plan, Record
from arena.results.outline import StageOutline

_TARGET = 150  # points; some two or three deals


class DryRun(NamedTuple):
    event: NewEvent
    faults: dict[str, Fault]  # the last of each bot that had any
    seconds: list[float]  # for each stage
    at_once: int  # matches
    margin: float | None  # half of a finalist's interval, in Elo; None if that does not apply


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
    a_seat = (starting + max(0.0, whole - starting) * scale) / size
    seconds = [a_seat * line.stage.table_size * line.matches for line in event.stages]
    faults = {one.seats[fault.seat].name: fault for one in records for fault in one.faults}
    return DryRun(event, faults, seconds, jobs, _margin(event.stages))


def _margin(stages: Sequence[StageOutline]) -> float | None:
    from arena.rating.elo import expected_margin  # numpy and scipy are slow to import

    last, matches, tables = stages[-1].stage, 0.0, 0.0
    if last.by_tables:
        return None
    counted = stages[(last.rated_from or 1) - 1 :]
    for line in counted:
        size = line.stage.table_size
        share = (size - 1) / (line.bots - 1) if line.stage.challenger else size / line.bots
        matches, tables = matches + line.matches * share, tables + line.tables * share
    return expected_margin(counted[0].bots, last.table_size, matches, tables)
