"""Send one bot the requests of a match that has been played, whatever it answers."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

import trio

from arena.records import Log, Plan
from arena.referee.cores import claimed_core
from arena.referee.faults import STRIKES, BotFault
from arena.referee.in_process_bot import InProcessBot
from arena.referee.match import SeatedBot, unwanted
from arena.referee.refereeing import protection_for, start_bot
from arena.sandbox.launcher import Launcher
from swoop import Move
from swoop.messages import Choice, Hello, Ready, Request


class Answers(NamedTuple):
    """One for each request, until a fault ends the bot. `hello` has None, or its fault."""

    moves: list[Move | BotFault | None]
    log: Log


def ask_confined(plan: Plan, requests: Sequence[Request]) -> Answers:
    """The bot in its first seat, as a match would run it."""

    async def start_and_ask() -> Answers:
        bot = start_bot(plan.seats[0].program, plan, launcher, protection_for(plan))
        return await _ask(bot, requests, lambda: None)

    with claimed_core(), closing(Launcher()) as launcher:
        return trio.run(start_and_ask)


def ask_in_debugger(bot: InProcessBot, requests: Sequence[Request]) -> Answers:
    """It stops in the last `choose`."""
    return trio.run(_ask, bot, requests, bot.stop_in_next_choice)


async def _ask(
    bot: SeatedBot, requests: Sequence[Request], before_last: Callable[[], None]
) -> Answers:
    moves: list[Move | BotFault | None] = []
    with closing(bot):
        for request in requests:
            if request is requests[-1]:
                before_last()
            try:
                moves.append(await _answer(bot, request))
            except BotFault as fault:
                moves.append(fault)
                if fault.kind not in STRIKES or isinstance(request, Hello):
                    break
    return Answers(moves, bot.log())


async def _answer(bot: SeatedBot, request: Request) -> Move | None:
    reply = await bot.ask(request)
    if isinstance(request, Hello):
        if not isinstance(reply, Ready):
            raise unwanted(reply, "ready")
        return None
    if not isinstance(reply, Choice):
        raise unwanted(reply, "move")
    return reply.move
