"""A referee process: plans in, outcomes out, one match at a time."""

import os
import threading
from contextlib import closing
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path

import msgspec
import trio

from arena.errors import MachineTrouble, printable
from arena.records import Entrant, Plan
from arena.referee.cores import borrowed_core, claimed_core
from arena.referee.refereeing import TooSlow, protection_for, referee
from arena.sandbox.launcher import Launcher
from arena.store.frozen import FrozenCopies


def main(descriptor: str, lane: str) -> None:
    """Answer each plan with its outcome; None if it was too slow; or what the trouble was."""
    threading.Thread(target=_die_with_pool, daemon=True).start()
    core = claimed_core() if lane == "main" else borrowed_core()
    with core, Connection(int(descriptor)) as pool, closing(Launcher()) as launcher:
        try:
            trio.run(_serve, pool, launcher)
        except (MachineTrouble, OSError, MemoryError) as error:
            pool.send_bytes(msgspec.msgpack.encode(printable(str(error)) or type(error).__name__))


async def _serve(pool: Connection, launcher: Launcher) -> None:
    copies_in = cache(lambda folder: FrozenCopies(Path(os.fsdecode(folder))))
    verified: set[tuple[bytes, str]] = set()  # each copy that has been hashed, with its folder
    while True:
        plan = msgspec.msgpack.decode(pool.recv_bytes(), type=Plan)
        copies = copies_in(plan.copies)
        watched = _watched_copies(plan)
        for content, entrant in watched.items():
            if (plan.copies, content) not in verified and not copies.holds(content):
                raise _changed(copies, entrant)
            verified.add((plan.copies, content))
        try:
            outcome = await referee(plan, launcher, protection_for(plan))
        except TooSlow:
            pool.send_bytes(msgspec.msgpack.encode(None))
            continue
        for content, entrant in watched.items():
            if not copies.is_untouched(content):  # a fresh referee will see if it is still right
                raise _changed(copies, entrant)
        if plan.packages and outcome.record.faults and not os.path.isdir(plan.packages):
            raise MachineTrouble(
                f"the event's packages have gone from {os.fsdecode(plan.packages)}"
            )
        pool.send_bytes(msgspec.msgpack.encode(outcome))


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


def _die_with_pool() -> None:
    os.read(0, 1)  # a pipe that only the pool holds
    os._exit(0)  # the keepers see us go, and end the bots
