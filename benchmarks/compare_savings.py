"""The matches that `arena compare` needs, beside the same test on places with fresh deals.

Each design's observations are gathered once, from real matches. The test is then run many times
on draws from them. An observation is eight matches in both designs.
"""

import random
import runpy
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from statistics import fmean

from tabulate import tabulate

from arena.rating.sequential import judge
from swoop import play_match

Greedy = runpy.run_path(str(Path(__file__).parents[1] / "sample_bots/greedy.py"))["Greedy"]
TABLES, RUNS, CAP = 400, 300, 3000


class Digger(Greedy):
    """A small change of the kind that authors make: it takes face-up cards more eagerly."""

    def choose(self, view):
        move = super().choose(view)
        exposed = [play for play in view.plays if play.face_up and play.rank < 14]
        late = move.kind == "play" and len(view.hand) <= 2 and exposed
        return exposed[-1] if late else move


class Spender(Greedy):
    """It spends a spare swoop card sooner than play an ace."""

    def choose(self, view):
        move = super().choose(view)
        swoops = [play for play in view.plays if play.rank in view.rules.swoop_ranks]
        return swoops[0] if len(swoops) > 1 and move.kind == "play" and move.rank == 1 else move


class Dreamer(Greedy):
    """One move in fifty is a random one."""

    def choose(self, view):
        return self.rng.choice(view.legal) if self.rng.random() < 0.02 else super().choose(view)


def observe(new, table, duplicate):
    leads = []
    for number in range(8):
        ours, theirs = number % 4, (number + 1) % 4
        if number >= 4:
            ours, theirs = theirs, ours
        seed = table if duplicate else f"{table}/{number}"
        game = play_match([new if seat == ours else Greedy for seat in range(4)], seed=seed)
        margin = (game.totals[theirs] - game.totals[ours]) / (game.deal_number + 1)
        leads.append(margin if duplicate else game.places[theirs] - game.places[ours])
    return fmean(leads)


def matches_needed(observations):
    rng = random.Random(1)
    lengths = []
    for _ in range(RUNS):
        drawn = []
        while judge(drawn, 0).verdict == "undecided" and len(drawn) < CAP:
            drawn.append(rng.choice(observations))
        lengths.append(8 * len(drawn))
    return fmean(lengths)


if __name__ == "__main__":
    rows = []
    with Pool() as pool:
        for bot in (Digger, Spender, Dreamer):
            margins = pool.map(partial(observe, bot, duplicate=True), range(TABLES))
            places = pool.map(partial(observe, bot, duplicate=False), range(TABLES))
            ours, plain = pool.map(matches_needed, [margins, places])
            rows.append((bot.__name__, fmean(margins), round(ours), round(plain), ours / plain))
    print(tabulate(rows, ["Bot", "Margin", "Compare", "Places", "Ratio"], "github", floatfmt=".2f"))
