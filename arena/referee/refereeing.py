"""From a plan to its outcome: start a process for each seat, and play the match."""

import math
import os
from collections.abc import Mapping
from contextlib import closing
from functools import partial
from time import perf_counter

import trio
from msgspec.structs import replace

from arena.errors import MachineTrouble
from arena.records import Outcome, Plan, Program, Protection
from arena.referee.cores import claimed_core
from arena.referee.hints import hint_for
from arena.referee.match import Match, SeatedBot, Watch
from arena.referee.quick_bot import QuickBot, is_quick
from arena.referee.timed_bot import TimedBot
from arena.sandbox import support
from arena.sandbox.launcher import Launcher
from swoop.dealer import bot_seed


class TooSlow(Exception):
    """A match was stopped, because it outlasted its plan's pace."""


async def referee(
    plan: Plan,
    launcher: Launcher,
    protection: Protection,
    in_process: Mapping[str, SeatedBot] | None = None,
    watch: Watch | None = None,
) -> Outcome:
    """Play one match. Each seat is a process, unless `in_process` has a bot under its name."""
    gives_way_from = perf_counter() + plan.pace.gives_way_after
    patience = trio.CancelScope(deadline=trio.current_time() + plan.pace.slow_after)

    def start(seat: int) -> SeatedBot:
        entrant = plan.seats[seat]
        if in_process and entrant.name in in_process:
            return in_process[entrant.name]
        if is_quick(entrant.program, plan):
            return QuickBot(entrant.program.copy, seat, plan)
        began = perf_counter()
        bot = start_bot(entrant.program, plan, launcher, protection, gives_way_from)
        patience.deadline += perf_counter() - began  # preloading its packages is done only once
        return bot

    with patience:
        record, logs = await Match(plan, start, watch).play()
        seeds = tuple(bot_seed(plan.secret, seat) for seat in range(len(plan.seats)))
        had = support.unprotected() if plan.quick else protection
        return Outcome(record, logs, had, seeds, was_quick=bool(plan.quick))
    raise TooSlow


def start_bot(
    program: Program,
    plan: Plan,
    launcher: Launcher,
    protection: Protection,
    gives_way_from: float = math.inf,
) -> TimedBot:
    if not (program.transport or program.command):
        program = replace(program, transport=plan.environment.transport)
    folder = os.path.join(os.fsdecode(plan.copies), program.copy)
    packages = os.fsdecode(plan.packages)
    process = launcher.start(folder, program, plan.limits.memory_mb, protection, packages)
    hint = partial(hint_for, program, folder)
    return TimedBot(process, plan.limits, plan.log_size, hint, gives_way_from)


def referee_here(plan: Plan, in_process: Mapping[str, SeatedBot]) -> Outcome:
    """Make this process the referee, for seats that need its terminal."""
    with claimed_core(), closing(Launcher()) as launcher:
        return trio.run(referee, plan, launcher, protection_for(plan), in_process)


def protection_for(plan: Plan) -> Protection:
    if plan.sandbox and support.obstacle():
        raise MachineTrouble(f"bots cannot be confined here: {support.obstacle()}")
    return support.protection() if plan.sandbox else support.unprotected()
