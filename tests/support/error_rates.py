"""How often the intervals and the verdicts are wrong, in seeded simulations."""

import random
from itertools import count
from statistics import fmean

from arena.rating.elo import rate
from arena.rating.sequential import judge

NOISES = {
    "normal": lambda rng: rng.gauss(0, 1),
    "heavy tails": lambda rng: rng.expovariate(2**0.5) * rng.choice((-1, 1)),
    "mostly zero": lambda rng: rng.gauss(0, 5**0.5) * (rng.random() < 0.2),
    "skewed": lambda rng: rng.gammavariate(4, 0.5) - 2,
}
TOLERANCE = 0.25  # in standard deviations of a table's margin


def coverage(design, intervals):
    """The share of 95% intervals that hold the true rating."""
    held = []
    for seed in count():
        world = design(seed)
        for rating in rate(world.finishes):
            truth = world.elo[int(rating.bot)]
            held.append((rating.low or truth) <= truth <= (rating.high or truth))
        if len(held) >= intervals:
            break
    return fmean(held)


def false_verdicts(noise, mean, runs, cap=500):
    """The share of sequential tests that end in a verdict that is not true."""
    rng, wrong = random.Random(1), 0
    true = {"better": mean > 0, "worse": mean < 0, "same": abs(mean) < TOLERANCE}
    for _ in range(runs):
        margins, verdict = [], "undecided"
        while verdict == "undecided" and len(margins) < cap:
            margins.append(mean + noise(rng))
            verdict = judge(margins, TOLERANCE).verdict
        wrong += not true.get(verdict, True)
    return wrong / runs
