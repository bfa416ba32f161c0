"""A referee process: plans in, outcomes out, one match at a time."""

import os
import threading
from collections.abc import Mapping
from contextlib import closing
from multiprocessing.connection import Connection
from pathlib import Path

import msgspec
import trio

from arena.errors import MachineTrouble
from arena.records import Entrant, Outcome, Plan, Protection
from arena.referee.cores import claim_core
from arena.referee.match import Match, SeatedBot
from arena.referee.timed_bot import TimedBot
from arena.sandbox import support
from arena.sandbox.launcher import Launcher


async def referee(
    plan: Plan,
    launcher: Launcher,
    protection: Protection,
    guests: Mapping[str, SeatedBot] | None = None,
) -> Outcome:
    """Play one match. Each seat is a process, unless `guests` has a stand-in under its name."""

    def start(entrant: Entrant) -> SeatedBot:
        if guests and entrant.name in guests:
            return guests[entrant.name]
        process = launcher.start(entrant.program, plan.limits.memory_mb, protection)
        return TimedBot(process, plan.limits, plan.log_size)

    return Outcome(*await Match(plan, start).play(), protection)


def referee_here(plan: Plan, shelf: Path, guests: Mapping[str, SeatedBot]) -> Outcome:
    """Make this process the referee, for guests that need its terminal."""
    _claim = claim_core()
    with closing(Launcher(shelf)) as launcher:
        return trio.run(referee, plan, launcher, _protection(plan), guests)


def main(descriptor: str, shelf: str) -> None:
    """Answer each plan with its outcome, or with a string that says what the trouble was."""
    threading.Thread(target=_die_with_scheduler, daemon=True).start()
    _claim = claim_core()
    with Connection(int(descriptor)) as scheduler, closing(Launcher(Path(shelf))) as launcher:
        try:
            trio.run(_serve, scheduler, launcher)
        except (MachineTrouble, OSError, MemoryError) as error:
            scheduler.send_bytes(msgspec.msgpack.encode(str(error) or type(error).__name__))


async def _serve(scheduler: Connection, launcher: Launcher) -> None:
    while True:
        plan = msgspec.msgpack.decode(scheduler.recv_bytes(), type=Plan)
        outcome = await referee(plan, launcher, _protection(plan))
        scheduler.send_bytes(msgspec.msgpack.encode(outcome))


def _protection(plan: Plan) -> Protection:
    if plan.sandbox and support.obstacle():
        raise MachineTrouble(f"bots cannot be confined here: {support.obstacle()}")
    return support.protection() if plan.sandbox else support.unprotected()


def _die_with_scheduler() -> None:
    os.read(0, 1)  # a pipe that only the scheduler holds
    os._exit(0)  # the keepers see us go, and end the bots
