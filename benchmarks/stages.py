"""How often each plan finds the best of 60 bots, for docs/internals/accuracy.md."""

import math
import sys
from dataclasses import replace
from functools import partial
from itertools import combinations
from multiprocessing import Pool
from statistics import fmean

from simulated import Simulated
from tabulate import tabulate

from arena.bots.samples import bundled
from arena.events.event_file import read_event_file
from arena.events.spec import EventSpec, StageSpec
from arena.rating.elo import fit_elo
from arena.rating.ratings import MEAN
from arena.results.standings.ranking import Ranking

CHAMPIONSHIP = read_event_file(bundled("tournaments") / "championship.yaml")
QUALIFIER = StageSpec(format="swiss", rounds=6)
PLANS = {
    "`championship.yaml`": CHAMPIONSHIP,
    "round-robin, 1 cycle": EventSpec(rounds=1),
    "Swiss, 20 rounds": EventSpec(format="swiss", rounds=20),
    "knockout, 2 cycles": EventSpec(format="knockout"),
    "knockout, 10 cycles": EventSpec(format="knockout", rounds=10),
    "Swiss, 6 rounds; knockout of 16, 30 cycles": replace(
        CHAMPIONSHIP, stages=(QUALIFIER, StageSpec(format="knockout", keep=16, rounds=30))
    ),
}


def judge(spec, spread, seed):
    """The matches, and the columns that docs/internals/accuracy.md explains."""
    event = Simulated(spec, 60, seed, spread=spread).play()
    truth = event.world.elo
    order = event.order()
    top = order[:4]
    finishes = event.world.finishes
    fit = partial(fit_elo, finishes, selected=Ranking(event).is_narrowed(len(finishes)))
    ratings = [rating for rating in fit().ratings if rating.bot in top]
    gaps = [rating for rating in fit(anchor=top[0]).ratings if rating.bot in top[1:]]
    shift = MEAN - truth[int(top[0])]
    return (
        len(finishes),
        truth[int(top[0])] == max(truth),
        fmean(truth[int(one)] > truth[int(other)] for one, other in combinations(order, 2)),
        fmean(holds(rating, truth[int(rating.bot)]) for rating in ratings),
        fmean(rating.elo - truth[int(rating.bot)] for rating in ratings),
        fmean(holds(rating, truth[int(rating.bot)] + shift) for rating in gaps),
    )


def holds(rating, truth):
    return (rating.low or -math.inf) <= truth <= (rating.high or math.inf)


def main(events=500, only=""):
    rows = []
    forms = (",.0f", ".1%", ".0%", ".0%", "+.0f", ".0%")
    cases = [(name, spec, 120) for name, spec in PLANS.items()]
    cases += [(f"`championship.yaml`, deviation {n}", CHAMPIONSHIP, n) for n in (250, 50, 10)]
    with Pool() as pool:
        for name, spec, spread in cases:
            if only in name:
                results = pool.map(partial(judge, spec, spread), range(int(events)))
                means = [fmean(column) for column in zip(*results, strict=True)]
                rows.append((name, *map(format, means, forms)))
    headings = ("60 bots at tables of 4", "Matches", "Winner", "Pairs", "Ranges", "Bias", "Gaps")
    print(tabulate(rows, headings, "github", disable_numparse=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
