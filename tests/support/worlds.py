"""Simulated events between bots of known strength. The benchmarks use them too.

A bot's showing in a match is its log-strength plus Gumbel noise, so each pair finishes as
Bradley-Terry says. Within a table, half of that noise is met again, as the deals are the same.
"""

import math
import random
from itertools import islice

from arena.rating.elo import ELO, MEAN
from arena.records import Finish
from arena.scheduling import swiss
from arena.scheduling.points import SwissPoints
from arena.scheduling.round_robin import round_robin
from arena.scheduling.seating import History
from arena.scheduling.stable_random import StableRandom

TIE_WIDTH = 0.4  # showings are rounded to this, which makes about one pair in twelve level


class World:
    def __init__(self, bots, seed, spread=120):
        """`spread` is the standard deviation of the true ratings, in Elo."""
        self.rng, self.stable = random.Random(seed), StableRandom(seed)
        drawn = [self.rng.gauss(0, spread) for _ in range(bots)]
        self.elo = [MEAN + one - sum(drawn) / bots for one in drawn]
        self.tables, self.finishes = [], []

    def play(self, table, matches=None):
        rng, names = self.rng, tuple(map(str, table))
        self.tables.append(table)
        usual = [self._luck() for _ in table]
        for _ in range(matches or len(table)):
            offset = rng.random()
            luck = [own if rng.random() < 0.5 else self._luck() for own in usual]
            showings = [self.elo[bot] / ELO + own for bot, own in zip(table, luck, strict=True)]
            places = tuple(-math.floor(one / TIE_WIDTH + offset) for one in showings)
            self.finishes.append(Finish(len(self.tables), names, places))

    def round_robin(self, size, cycles):
        for cycle in islice(round_robin(len(self.elo), size, self.stable), cycles):
            for table in cycle:
                self.play(table)
        return self

    def swiss(self, size, rounds):
        for _ in range(rounds):
            for table in swiss.pair_round(self.points(), size, History(self.tables), self.stable):
                self.play(table)
        return self

    def mixed(self, rounds):
        """Random company, at tables of any size from 3 to 8."""
        for _ in range(rounds):
            waiting = self.stable.shuffled(range(len(self.elo)))
            while waiting:
                size = len(waiting) if len(waiting) <= 8 else min(8, len(waiting) - 3)
                size = size if size == len(waiting) else self.rng.randint(3, size)
                self.play(tuple(waiting.pop() for _ in range(size)))
        return self

    def points(self):
        points = SwissPoints(self.finishes).points()
        return [points.get(str(bot), 0.0) for bot in range(len(self.elo))]

    def _luck(self):
        return -math.log(self.rng.expovariate(1))


DESIGNS = {
    "round-robin, 7 bots at 3, 6 tables each": lambda seed: World(7, seed).round_robin(3, 2),
    "round-robin, 13 bots at 4, 8 tables each": lambda seed: World(13, seed).round_robin(4, 2),
    "round-robin, 16 bots at 4, 30 tables each": lambda seed: World(16, seed).round_robin(4, 6),
    "Swiss, 30 bots at 3 or 4, 6 tables each": lambda seed: World(30, seed).swiss(4, 6),
    "Swiss, 60 bots at 4, 12 tables each": lambda seed: World(60, seed).swiss(4, 12),
    "sizes 3 to 8, 24 bots, 6 tables each": lambda seed: World(24, seed).mixed(6),
    "sizes 3 to 8, 24 bots, 20 tables each": lambda seed: World(24, seed).mixed(20),
}
