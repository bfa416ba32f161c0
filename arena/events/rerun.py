"""Play a stored match again, and say where it goes another way. Nothing is stored."""

from msgspec.structs import replace

from arena.events.plans import stored_plans
from arena.pools.runner import Runner
from arena.records import Record
from arena.results.replay.playback import Moment, play_back
from arena.store.match_log import MatchLog
from arena.wording import place_in_match


def rerun_match(event: MatchLog, number: int, runner: Runner) -> list[str]:
    stored = event.record(number)
    plan = next(plan for plan in stored_plans(event) if plan.match == number)
    runner.require_intact(plan.seats)
    # A bot that failed its start check is started all the same, as that may be what is disputed.
    seats = tuple(replace(entrant, broken=None) for entrant in plan.seats)
    return _first_difference(stored, runner.play_one(replace(plan, seats=seats)).record)


def _first_difference(stored: Record, again: Record) -> list[str]:
    """Lines that say where a rerun left the stored match; none if it never did."""
    for old, new in zip(play_back(stored), play_back(again), strict=False):
        if old.move != new.move:
            name = stored.seats[old.game.to_move].name
            return [
                f"The first difference is at {place_in_match(old.deal, old.number)}, by {name}.",
                f"  position: {old.game.view()}",
                f"  stored:   {_move_made(old)}",
                f"  rerun:    {_move_made(new)}",
            ]
    if _fault_marks(stored) != _fault_marks(again):
        return [
            "The moves are the same, but the faults are not.",
            f"  stored: {_fault_marks(stored) or 'none'}",
            f"  rerun:  {_fault_marks(again) or 'none'}",
        ]
    return []


def _move_made(moment: Moment) -> str:
    if moment.faults:
        return f"{moment.move} (for it, after a {moment.faults[0].kind})"
    return str(moment.move)


def _fault_marks(record: Record) -> str:
    return "; ".join(
        f"{record.seats[fault.seat].name} {fault.kind} at {place_in_match(fault.deal, fault.move)}"
        for fault in record.faults
    )
