"""A short trial of a drafted event, to find faults and to estimate how long it will take."""

from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from statistics import fmean
from time import monotonic
from typing import NamedTuple

from msgspec.structs import replace

from arena.records import Entrant, Plan, Record, Settings
from arena.referee.pool import Referees

_TARGET = 150  # points; some two or three deals


class Rehearsal(NamedTuple):
    records: list[Record]
    seconds_a_match: float  # of wall time, with every referee at work


def rehearse(
    entrants: Sequence[Entrant], settings: Settings, referees: Referees, sandbox: bool
) -> Rehearsal:
    """Every bot plays a shortened match, and the time spent in play is scaled to the target."""
    size, target, jobs = settings.table_size, settings.rules.target, referees.size
    queue = cycle(entrants)
    plans = [
        Plan(
            secret=b"rehearsal %d" % number,
            rules=replace(settings.rules, target=min(target, _TARGET)),
            limits=settings.limits,
            seats=tuple(islice(queue, size)),
            sandbox=sandbox,
        )
        for number in range(jobs * max(3, -(-len(entrants) // (size * jobs))))
    ]

    def timed(plans: Iterable[Plan]) -> tuple[list[Record], float]:
        began = monotonic()
        records = [outcome.record for outcome in referees.play(plans)]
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
    return Rehearsal(records, starting + max(0.0, whole - starting) * scale)
