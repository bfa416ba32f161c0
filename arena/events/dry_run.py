"""A few short matches of a new event, to find faults and to estimate how long it will take."""

import math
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
    entrants = event.entrants
    settings = event.settings
    size = settings.table_size
    target = settings.rules.target
    jobs = runner.pool.size
    matches_a_job = max(3, math.ceil(len(entrants) / (size * jobs)))
    queue = cycle(entrants)
    plans = [
        Plan(
            secret=b"dry run %d" % number,
            rules=replace(settings.rules, target=min(target, _TARGET)),
            limits=settings.limits,
            seats=tuple(islice(queue, size)),
        )
        for number in range(jobs * matches_a_job)
    ]

    def timed(plans: Iterable[Plan]) -> tuple[list[Record], float]:
        """The records, and the seconds that a match took on average."""
        began = monotonic()
        records = [outcome.record for outcome in runner.play(plans)]
        return records, (monotonic() - began) / len(records)

    starts = [
        replace(plan, extent="start", seats=(seat,) * size) for plan in plans for seat in plan.seats
    ]
    timed(starts[:jobs])  # so that every referee is up
    _, one_start = timed(starts)
    starting = size * one_start
    records, whole = timed(plans)
    scale = max(1.0, target / fmean(max(record.totals) for record in records))
    seconds_a_seat = (starting + max(0.0, whole - starting) * scale) / size
    seconds = [
        seconds_a_seat * outline.stage.table_size * outline.matches for outline in event.stages
    ]
    faults = {record.seats[fault.seat].name: fault for record in records for fault in record.faults}
    return DryRun(event, faults, seconds, jobs, _margin(event.stages))


def _margin(stages: Sequence[StageOutline]) -> float | None:
    from arena.rating.elo import expected_margin  # numpy and scipy are slow to import

    last = stages[-1].stage
    if last.by_tables:
        return None
    counted = stages[(last.rated_from or 1) - 1 :]
    matches = tables = 0.0  # that a finalist plays
    for outline in counted:
        size = outline.stage.table_size
        share = (size - 1) / (outline.bots - 1) if outline.stage.challenger else size / outline.bots
        matches += outline.matches * share
        tables += outline.tables * share
    return expected_margin(counted[0].bots, last.table_size, matches, tables)
