"""See whether bots start, before an event depends on it."""

from collections.abc import Sequence

from msgspec.structs import replace

from arena.pools.runner import Runner
from arena.records import Entrant, Log, Plan, Settings


def check_starts(
    entrants: Sequence[Entrant], runner: Runner, settings: Settings
) -> dict[Entrant, Log]:
    """Start each distinct bot once. The entrants come back marked `broken` where that failed."""
    distinct = list({entrant.program: entrant for entrant in entrants}.values())
    plans = (
        Plan(
            match=number,
            secret=b"start",
            rules=settings.rules,
            limits=settings.limits,
            seats=(entrant,) * settings.table_size,
            start_only=True,
        )
        for number, entrant in enumerate(distinct)
    )
    outcomes = {distinct[one.record.match].program: one for one in runner.play(plans)}
    checked = {}
    for entrant in entrants:
        outcome = outcomes[entrant.program]
        broken = next((fault.detail for fault in outcome.record.faults), None)
        checked[replace(entrant, broken=broken)] = outcome.logs[0]
    return checked
