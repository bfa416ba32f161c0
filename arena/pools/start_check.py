"""See whether bots start, before an event depends on it."""

from collections.abc import Sequence

from msgspec.structs import replace

from arena.pools.runner import Runner
from arena.records import Entrant, Log, Outcome, Plan, Program, Settings

_ATTEMPTS = 2  # a failure here costs a bot the whole event, so one bad moment must not decide it


def check_starts(
    entrants: Sequence[Entrant], runner: Runner, settings: Settings
) -> dict[Entrant, Log]:
    """The entrants come back marked `broken` where they failed, twice, to start."""
    outcomes: dict[Program, Outcome] = {}
    due = list({entrant.program: entrant for entrant in entrants}.values())
    for _ in range(_ATTEMPTS):
        plans = [
            Plan(
                match=number,
                secret=b"start",
                rules=settings.rules,
                limits=settings.limits,
                seats=(entrant,) * settings.table_size,
                extent="start",
            )
            for number, entrant in enumerate(due)
        ]
        for outcome in runner.play(plans):
            outcomes[due[outcome.record.match].program] = outcome
        due = [entrant for entrant in due if outcomes[entrant.program].record.faults]
    checked = {}
    for entrant in entrants:
        outcome = outcomes[entrant.program]
        broken = next((fault.detail for fault in outcome.record.faults), None)
        checked[replace(entrant, broken=broken)] = outcome.logs[0]
    return checked
