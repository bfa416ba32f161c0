"""Benchmarks of a bot that plays exactly as a baseline does, on the compiled engine.

The seatings and the verdicts are the product's own. A match is one deal, whose points are as far
from a bell curve as any can be.
"""

from collections import Counter

import numpy as np

from arena.events.defaults import with_defaults
from arena.events.plans import number_tables
from arena.events.schedule import stage_format
from arena.events.spec import EventSpec
from arena.records import Baseline, SeatSummary, Summary, Usage
from arena.results.margins import Margins
from swoop import fast

WEAK = fast.WEIGHTS.copy()
WEAK[1:14] = WEAK[1:14][::-1]  # it plays its lowest cards first


@fast.njit
def points_after(state, weights):
    while not fast.is_over(state):
        fast.step(state, fast.choose(state, weights[fast.seat_to_move(state)]))
    return [fast.points(state, seat) for seat in range(len(weights))]


def verdicts(runs, cycles, baselines, weights=fast.WEIGHTS):
    """How often a bot with these weights gets each verdict against one with the usual."""
    bots = {"student": weights, "equal": fast.WEIGHTS}
    bots |= {f"weak {number}": WEAK for number in range(1, baselines)}
    names = list(bots)
    spec = EventSpec(format="benchmark", rounds=cycles)
    settings = with_defaults(spec, names, [Baseline(name) for name in names[1:]], names[1:])
    return Counter(_verdict(settings, bots, seed) for seed in range(runs))


def _verdict(settings, bots, seed):
    rounds = stage_format(settings, str(seed), 1).for_newcomers([], ["student"])
    margins = Margins({"equal"}, is_benchmark=True)
    dealt, rng = fast.new_state(len(bots)), fast.make_rng(seed)
    for table in number_tables(rounds, settings, None):
        fast.deal(dealt, rng)
        for turn in range(len(bots)):
            names = table.seating[turn:] + table.seating[:turn]
            totals = points_after(dealt.copy(), np.array([bots[name] for name in names]))
            seats = tuple(
                SeatSummary(name, 1, total, 0, False, 0, 0, Usage())
                for name, total in zip(names, totals, strict=True)
            )
            margins.add(Summary(table.first_match + turn, table.number, table.round, 1, 0, seats))
    return margins.of("student", "equal").verdict
