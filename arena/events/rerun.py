"""Play a stored match again, and say where it goes another way. Nothing is stored."""

from msgspec.structs import replace

from arena.events.plans import stored_plans
from arena.pools.runner import Runner
from arena.records import Record
from arena.results.replay.playback import play_back
from arena.store.events import StoredEvent
from arena.wording import place_in_match


def rerun_match(event: StoredEvent, number: int, runner: Runner) -> list[str]:
    stored = event.record(number)
    plan = next(plan for plan in stored_plans(event) if plan.match == number)
    runner.require_intact(plan.seats)
    seats = tuple(replace(entrant, broken=None) for entrant in plan.seats)  # that may be the appeal
    return _first_difference(stored, runner.play_one(replace(plan, seats=seats)).record)


def _first_difference(stored: Record, again: Record) -> list[str]:
    """Lines that say where a rerun left the stored match; none if it never did."""
    for old, new in zip(play_back(stored), play_back(again), strict=False):
        if old.move != new.move:
            name = stored.seats[old.game.to_move].name
            notes = [
                f" (for it, after a {m.faults[0].kind})" if m.faults else "" for m in (old, new)
            ]
            return [
                f"The first difference is at {place_in_match(old.deal, old.number)}, by {name}.",
                f"  position: {old.game.view()}",
                f"  stored:   {old.move}{notes[0]}",
                f"  rerun:    {new.move}{notes[1]}",
            ]
    if _fault_marks(stored) != _fault_marks(again):
        return [
            "The moves are the same, but the faults are not.",
            f"  stored: {_fault_marks(stored) or 'none'}",
            f"  rerun:  {_fault_marks(again) or 'none'}",
        ]
    return []


def _fault_marks(record: Record) -> str:
    return "; ".join(
        f"{record.seats[fault.seat].name} {fault.kind} at {place_in_match(fault.deal, fault.move)}"
        for fault in record.faults
    )
