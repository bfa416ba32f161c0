"""The arena beside its peers, for docs/internals/performance.md. Run `speed.py PEERS_PYTHON`."""

import random
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import fmean, median

import msgspec
import trio
from peers import repeat
from runs import ARENA, INSTANT, decisions_a_second, ratio_cells
from tabulate import tabulate

from arena.records import Entrant, Plan, Program, Usage
from arena.referee.match import Match
from swoop import Bot, Deal, Rules, play_match
from swoop.dealer import deal_cards
from swoop.messages import Limits
from swoop.player import Player

ROUNDS = 5
MATCHES = 200
RNG = random.Random(1)
RULES = Rules()


def peer(*words):
    command = [sys.argv[1], Path(__file__).with_name("peers.py"), *map(str, words)]
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def message_sizes():
    """The mean request and reply, in bytes, of a match between the instant bots."""
    sizes = []
    scope = {}
    exec(INSTANT, scope)

    class Weighed(Player):
        bank_ms = 10_000
        log = tuple
        usage = Usage

        async def ask(self, request):
            reply = self.answer(request)
            sizes.append([len(msgspec.json.encode(message)) for message in (request, reply)])
            return reply

        def pause(self):
            pass

        def close(self):
            pass

    seats = (Entrant("instant", Program("")),) * 4
    plan = Plan(secret=b"", rules=RULES, limits=Limits(), seats=seats)
    trio.run(Match(plan, lambda _: Weighed(lambda _: scope["Instant"])).play)
    return [round(fmean(column)) for column in zip(*sizes, strict=True)]


def playout():
    deal = Deal(RULES, deal_cards(RNG.randbytes(16), 0, 4, RULES))
    choice = RNG.choice
    decisions = 0
    while not deal.over:
        decisions += 1
        deal.step(choice(deal.legal))
    return decisions


def match_in_process():
    decisions = 0

    class Random(Bot):
        def choose(self, view):
            nonlocal decisions
            decisions += 1
            return self.rng.choice(view.legal)

    play_match([Random] * 4, seed=RNG.random())
    return decisions


def milliseconds(*command):
    def once():
        began = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return 1000 * (time.perf_counter() - began)

    return median(once() for _ in range(9))


def main():
    run = partial(decisions_a_second, INSTANT, MATCHES)
    sizes = message_sizes()
    pairs = {
        ("`arena run`", "pyzmq echo"): (run, partial(peer, "echo", *sizes)),
        ("`arena run`", "pelita"): (run, partial(peer, "pelita")),
        **{
            ("random playouts", f"open_spiel, dealt by `{how}`"): (
                partial(repeat, playout),
                partial(peer, "open_spiel", how),
            )
            for how in ("chance_outcomes", "legal_actions")
        },
        ("`play_match`", "rlcard"): (partial(repeat, match_in_process), partial(peer, "rlcard")),
        ("`arena --help`, ms", "imports"): (
            partial(milliseconds, ARENA, "--help"),
            partial(milliseconds, sys.executable, "-c", "import click, rich.console"),
        ),
        ("`--jobs 2`", "`--jobs 1`"): (partial(run, "--jobs", "2"), partial(run, "--jobs", "1")),
    }
    rows = []
    for names, (ours, theirs) in pairs.items():
        print("Timing {} beside {}".format(*names), file=sys.stderr)
        figures = [(ours(), theirs()) for _ in range(ROUNDS)]
        medians = [f"{median(column):,.0f}" for column in zip(*figures, strict=True)]
        rows.append((*names, *medians, *ratio_cells(figures)))
    print(tabulate(rows, ["Measure", "Beside", "Ours", "Theirs", "Ratio", "Range"], "github"))
    print("\nA request has {} bytes, and a reply {}.".format(*sizes))


if __name__ == "__main__":
    main()
