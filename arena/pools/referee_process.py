"""A referee process: plans in, outcomes out, one match at a time."""

import gc
import os
from contextlib import closing
from functools import cache
from pathlib import Path
from queue import SimpleQueue

import msgspec
import trio

from arena.errors import MachineTrouble, printable
from arena.records import Entrant, Outcome, Plan
from arena.referee.cores import borrowed_core, claimed_core
from arena.referee.refereeing import TooSlow, protection_for, referee
from arena.sandbox.launcher import Launcher
from arena.sandbox.piped_child import discard_output, listen_to_parent, send_to_parent
from arena.store.frozen import FrozenCopies


def main(lane: str) -> None:
    """Answer each plan with its outcome; None if it was too slow; or what the trouble was."""
    plans = listen_to_parent()
    core = claimed_core() if lane == "main" else borrowed_core()
    gc.freeze()  # so that no collection looks through all that has been imported
    with core, closing(Launcher()) as launcher:
        try:
            trio.run(_serve, plans, launcher)
        except (MachineTrouble, OSError, MemoryError) as error:
            _answer(printable(str(error)) or type(error).__name__)
    os._exit(0)  # Python would wait for the thread that listens


def _answer(answer: Outcome | str | None) -> None:
    send_to_parent(msgspec.msgpack.encode(answer))


async def _serve(plans: SimpleQueue[bytes], launcher: Launcher) -> None:
    copies_in = cache(lambda folder: FrozenCopies(Path(os.fsdecode(folder))))
    verified: set[tuple[bytes, str]] = set()  # each copy that has been hashed, with its folder
    while True:
        plan = msgspec.msgpack.decode(plans.get(), type=Plan)
        if plan.quick:
            discard_output()
        copies = copies_in(plan.copies)
        watched = _watched_copies(plan)
        for content, entrant in watched.items():
            if (plan.copies, content) not in verified and not copies.holds(content):
                raise _changed(copies, entrant)
            verified.add((plan.copies, content))
        try:
            outcome = await referee(plan, launcher, protection_for(plan))
        except TooSlow:
            _answer(None)
            continue
        for content, entrant in watched.items():
            if not copies.is_untouched(content):  # a fresh referee will see if it is still right
                raise _changed(copies, entrant)
        if plan.packages and outcome.record.faults and not os.path.isdir(plan.packages):
            raise MachineTrouble(
                f"the event's packages have gone from {os.fsdecode(plan.packages)}"
            )
        _answer(outcome)


def _watched_copies(plan: Plan) -> dict[str, Entrant]:
    """The frozen copies whose change would void the match."""
    if not plan.watch_copies:
        return {}
    return {entrant.program.copy: entrant for entrant in plan.seats if entrant.broken is None}


def _changed(copies: FrozenCopies, entrant: Entrant) -> MachineTrouble:
    return MachineTrouble(
        f"the frozen copy of {entrant.name}, {copies.folder / entrant.program.copy}, is missing or "
        "has changed. Restore it from a backup, or submit the same bot again"
    )
