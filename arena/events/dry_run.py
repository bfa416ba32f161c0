"""A few short matches of a new event, to find faults and to estimate how long it will take."""

import math
from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from statistics import fmean, pvariance
from time import monotonic
from typing import NamedTuple

from msgspec.structs import replace

from arena.events.create import NewEvent
from arena.pools.runner import Runner
from arena.rating.ratings import MIN_TABLES
from arena.records import Entrant, Fault, Plan, Record, Settings
from arena.results.margins import half_range
from arena.results.outline import StageOutline

_TARGET = 150  # points; some two or three deals
_LEAST_BENCHMARK_MATCHES = 24


class DryRun(NamedTuple):
    event: NewEvent
    faults: dict[str, Fault]  # the last of each bot that had any
    seconds: list[float]  # for each stage
    at_once: int  # matches
    margin: float | None  # half of a finalist's interval, in Elo; None if that does not apply
    reach: float | None  # in a benchmark, half of a margin's range, in points a deal


def dry_run(event: NewEvent, runner: Runner) -> DryRun:
    """Every bot plays a shortened match, and the time spent in play is scaled to the target."""
    settings = event.settings
    size = settings.table_size
    target = settings.rules.target
    jobs = runner.pool.size
    seatings = _seatings(event, jobs)
    plans = [
        Plan(
            secret=b"dry run %d" % number,
            rules=replace(settings.rules, target=min(target, _TARGET)),
            limits=settings.limits,
            seats=seating,
        )
        for number, seating in enumerate(seatings)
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
    if settings.is_benchmark:
        return DryRun(event, faults, seconds, jobs, None, _reach(records, scale, settings))
    return DryRun(event, faults, seconds, jobs, _margin(event.stages), None)


def _seatings(event: NewEvent, jobs: int) -> list[tuple[Entrant, ...]]:
    """Each bot sits in one at least."""
    size = event.settings.table_size
    if not event.settings.is_benchmark:
        queue = cycle(event.entrants)
        matches = jobs * max(3, math.ceil(len(event.entrants) / (size * jobs)))
        return [tuple(islice(queue, size)) for _ in range(matches)]
    names = [baseline.name for baseline in event.settings.baselines]
    baselines = [entrant for entrant in event.entrants if entrant.name in names]
    graded = [entrant for entrant in event.entrants if entrant.name not in names]
    bots = islice(cycle(graded), max(len(graded), _LEAST_BENCHMARK_MATCHES))
    return [(bot, *baselines) for bot in bots]


def _reach(records: Sequence[Record], scale: float, settings: Settings) -> float | None:
    """From how much a bot's lead over a baseline varies from deal to deal."""
    samples = math.ceil(settings.rounds / 2)
    if samples < MIN_TABLES:
        return None
    deals = [deal for record in records for deal in record.deals]
    leads = (
        [deal.points[seat] - deal.points[0] for deal in deals]
        for seat in range(1, settings.table_size)
    )
    variance = fmean(map(pvariance, leads))
    deals_a_sample = (
        2 * settings.matches_at(settings.table_size) * scale * len(deals) / len(records)
    )
    return half_range(math.sqrt(variance / deals_a_sample), samples)


def _margin(stages: Sequence[StageOutline]) -> float | None:
    from arena.rating.elo import expected_margin  # numpy is slow to import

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
