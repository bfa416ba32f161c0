"""A referee process: plans in, outcomes out, one match at a time."""

import gc
import os
import sys
from contextlib import closing
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue

import msgspec
import trio

from arena.errors import MachineTrouble, printable
from arena.records import Entrant, Outcome, Plan
from arena.referee.cores import borrowed_core, claimed_core
from arena.referee.quick_bot import WATCHDOG, is_quick
from arena.referee.refereeing import TooSlow, protection_for, referee
from arena.sandbox.launcher import Launcher
from arena.sandbox.piped_child import discard_output, listen_to_parent, send_to_parent
from arena.store.frozen import FrozenCopies

_IDLE_SECONDS = 0.1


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
        plan = msgspec.msgpack.decode(_next(plans), type=Plan)
        if plan.quick:
            discard_output()
            sys.dont_write_bytecode = True
        else:
            WATCHDOG.stop()
        watched = _watched_copies(plan)
        for (folder, content), entrant in watched.items():
            if (folder, content) not in verified and not copies_in(folder).holds(content):
                raise _changed(copies_in(folder), entrant)
            verified.add((folder, content))
        try:
            outcome = await referee(plan, launcher, protection_for(plan))
        except TooSlow:
            _answer(None)
            continue
        for (folder, content), entrant in watched.items():
            if not copies_in(folder).is_untouched(content):  # a fresh referee sees if it is right
                raise _changed(copies_in(folder), entrant)
        if plan.packages and outcome.record.faults and not os.path.isdir(plan.packages):
            raise MachineTrouble(
                f"the event's packages have gone from {os.fsdecode(plan.packages)}"
            )
        _answer(outcome)


def _next(plans: SimpleQueue[bytes]) -> bytes:
    try:
        return plans.get(timeout=_IDLE_SECONDS)
    except Empty:
        WATCHDOG.stop()
        return plans.get()


def _watched_copies(plan: Plan) -> dict[tuple[bytes, str], Entrant]:
    """The frozen copies whose change would void the match, each with its folder."""
    watched = {}
    for entrant in plan.seats:
        if is_quick(entrant.program, plan):
            watched[plan.quick, entrant.program.copy] = entrant
        elif plan.watch_copies and entrant.broken is None:
            watched[plan.copies, entrant.program.copy] = entrant
    return watched


def _changed(copies: FrozenCopies, entrant: Entrant) -> MachineTrouble:
    return MachineTrouble(
        f"the frozen copy of {entrant.name}, {copies.folder / entrant.program.copy}, is missing or "
        "has changed. Restore it from a backup, or submit the same bot again"
    )
