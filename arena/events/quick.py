"""An author's matches with no process for each Python bot, if that changes none of them."""

import dataclasses

from arena.bots.lineup import Lineup
from arena.errors import Invalid, Remedy
from arena.pools.quick import QuickPool
from arena.records import Fault, Notice, Record
from arena.results.replay.playback import play_back
from arena.store.frozen import FrozenCopies

_SEED = "quick"


def require_trusted(lineup: Lineup) -> None:
    for bot in lineup.bots:
        if not (bot.is_own or bot.entrant.program.command):
            raise Invalid(
                f"{bot.entrant.name} is a zip, a URL or a submitted bot, and a quick match has no "
                "sandbox.",
                Remedy.TRUST_THE_BOTS,
            )


def made_quick(lineup: Lineup, copies: FrozenCopies, notice: Notice) -> Lineup:
    """Its bots must fill a table. They play one match in both ways, and stay as they are unless
    the two agree. Either way, each has then been seen to start."""
    runner = lineup.runner
    for entrant in lineup.entrants:
        if not entrant.program.command:
            copies.copy_from(runner.copies, entrant)
    quick = dataclasses.replace(runner, pool=QuickPool(runner.pool, copies, notice))
    plan = lineup.plan(_SEED, lineup.entrants)
    trial = quick.submit(plan)
    try:
        usual = runner.play_one(plan).record
        if any(fault.kind == "startup" for fault in usual.faults):
            lineup.require_starting(len(plan.seats))
        outcome = trial.result()
    finally:
        trial.cancel()
    if name := _first_to_differ(usual, outcome.record):
        notice(
            f"{name} plays otherwise in a quick match, so the matches are played the usual way. "
            "It may go by the clock, or by something that the sandbox forbids."
        )
        return lineup
    return dataclasses.replace(lineup, runner=quick)


def _first_to_differ(usual: Record, quick: Record) -> str | None:
    if usual.deals != quick.deals:
        for one, other in zip(play_back(usual), play_back(quick), strict=False):
            if one.move != other.move:
                return usual.seats[one.game.to_move].name
    for fault in _faults(usual) ^ _faults(quick):
        return usual.seats[fault.seat].name
    return None


def _faults(record: Record) -> set[Fault]:
    return set(record.without_fault_text().faults)
