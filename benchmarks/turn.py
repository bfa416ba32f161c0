"""Where the time of a match between four instant bots goes, in one referee on one core."""

import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import trio
from runs import INSTANT
from tabulate import tabulate

from arena.bots.resolve import Resolver
from arena.records import Plan
from arena.referee.cores import claimed_core
from arena.referee.match import Match
from arena.referee.refereeing import referee
from arena.sandbox import support
from arena.sandbox.launcher import Launcher
from arena.store.frozen import FrozenCopies
from swoop import Rules
from swoop.messages import Limits

MATCHES = 100
wall = Counter()  # seconds, by a method's name
referee_cpu = Counter()


def timed(name):
    method = getattr(Match, name)

    async def wrapper(match, *arguments):
        began = time.perf_counter()
        cpu = time.process_time()
        result = await method(match, *arguments)
        wall[name] += time.perf_counter() - began
        referee_cpu[name] += time.process_time() - cpu
        return result

    setattr(Match, name, wrapper)


async def play(launcher, copies, seats):
    """Gives the number of turns."""
    turns = 0
    for number in range(MATCHES):
        secret = b"%d" % number
        plan = Plan(secret=secret, rules=Rules(), limits=Limits(), seats=seats, copies=copies)
        record = (await referee(plan, launcher, support.protection())).record
        turns += sum(seat.usage.turns for seat in record.seats)
    return turns


if __name__ == "__main__":
    for name in ("play", "_seat", "_play_deal"):
        timed(name)
    with claimed_core(), tempfile.TemporaryDirectory() as folder, closing(Launcher()) as launcher:
        Path(folder, "bot.py").write_text(INSTANT)
        entrant = Resolver(FrozenCopies(Path(folder))).resolve("bot.py", Path(folder)).entrant
        turns = trio.run(play, launcher, folder.encode(), (entrant,) * 4)
    whole, starting, playing = (wall[name] for name in ("play", "_seat", "_play_deal"))
    parts = {
        "starting four bots": starting,
        "turns: the referee": referee_cpu["_play_deal"],
        "turns: the bot": playing - referee_cpu["_play_deal"],
        "ending them": whole - starting - playing,
        "all": whole,
    }
    rows = [
        (part, 1e3 * seconds / MATCHES, 1e6 * seconds / turns, f"{seconds / whole:.0%}")
        for part, seconds in parts.items()
    ]
    print(tabulate(rows, ["Part", "ms a match", "µs a turn", "Share"], "github", floatfmt=".0f"))
