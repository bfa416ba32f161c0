"""Which values a tuner tries next: SPSA, with opposite tries at one table.

Each pair of tries lies either side of the point so far, in a random direction. They get the same
cards, so the difference between their results is a slope with little luck in it. No library's
optimiser takes results in that form, and those that take a score for each try need many more
matches: docs/internals/accuracy.md has the figures. Every range is scaled to run from 0 to 1.
"""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from arena.scheduling.stable_random import StableRandom
from swoop.params import Number, Param

_REACH = 0.13  # from the point to a try
_STEP = 0.022  # at half-way, for a slope of the usual size
_SLOWING = 0.5  # the first steps are longer by this share, and the last ones shorter
_MEMORY = 20  # tables, over which the usual size of a slope is found
_CHANCE = 9.2  # of chi-squared, which a parameter that does nothing passes one time in twenty

Values = dict[str, Number]


class Pair(NamedTuple):
    signs: list[int]
    centre: list[float]
    plus: Values
    minus: Values


class Spsa:
    def __init__(self, params: Mapping[str, Param], tables: int, seed: int) -> None:
        """Each of `params` has a range, and starts at its value."""
        self.params = params
        self._tables = tables
        self._rng = StableRandom(seed)
        self._path = [[(one.value - one.min) / (one.max - one.min) for one in params.values()]]
        self._mean_square = 0.0
        self._slopes: list[tuple[Pair, float]] = []
        # An integer's two tries must not round to the same number.
        self._reaches = [
            max(_REACH, 0.501 / (one.max - one.min)) if one.integer else _REACH
            for one in params.values()
        ]

    @property
    def lag(self) -> int:
        """How many tables are played at once. It is not by the machine, or the answer would be."""
        return min(64, max(2, self._tables // 30))

    def next_pair(self) -> Pair:
        signs = [2 * self._rng.below(2) - 1 for _ in self.params]
        centre = self._path[-1]
        steps = list(zip(centre, signs, self._reaches, strict=True))
        plus = [at + sign * reach for at, sign, reach in steps]
        minus = [at - sign * reach for at, sign, reach in steps]
        return Pair(signs, centre, self._values(plus), self._values(minus))

    def seating(self, seats: int) -> list[int]:
        """At random, since a bot's values also help or hinder the seat that follows it."""
        return self._rng.shuffled(range(seats))

    def learn(self, pairs: Sequence[Pair], leads: Sequence[float]) -> None:
        """From one table: by how much each pair's `plus` did better than its `minus`."""
        done = len(self._path)
        square = fmean([lead**2 for lead in leads])
        self._mean_square += (square - self._mean_square) / min(done, _MEMORY)
        step = _STEP * (1 + _SLOWING * (1 - 2 * done / self._tables)) / len(pairs)
        point = self._path[-1]
        for pair, lead in zip(pairs, leads, strict=True):
            slope = lead and lead / math.sqrt(self._mean_square)
            self._slopes.append((pair, slope))
            point = [at + step * slope * sign for at, sign in zip(point, pair.signs, strict=True)]
        self._path.append(list(map(_within, point)))

    def answer(self) -> Values:
        """The mean of the second half of the path, which wanders less than its end."""
        if len({tuple(point) for point in self._path}) == 1:
            return {name: param.value for name, param in self.params.items()}
        return self._values(list(map(fmean, zip(*self._path[len(self._path) // 2 :], strict=True))))

    def paths(self, points: int) -> dict[str, list[float]]:
        """Each parameter's, from 0 to 1, at so many even steps through all the tables."""
        steps = (round(self._tables * number / max(1, points - 1)) for number in range(points))
        taken = [self._path[step] for step in steps if step < len(self._path)]
        return {name: [point[at] for point in taken] for at, name in enumerate(self.params)}

    def without_effect(self) -> list[str]:
        """Those whose tries show neither a better side, nor a pull back to some best value."""
        return [name for at, name in enumerate(self.params) if self._evidence(at) < _CHANCE]

    def _evidence(self, at: int) -> float:
        """Chi-squared, for a straight line through its slopes, by where it then was."""
        slopes = [slope * pair.signs[at] for pair, slope in self._slopes]
        if not any(slopes):
            return 0.0
        middle = fmean([pair.centre[at] for pair, _ in self._slopes])
        places = [pair.centre[at] - middle for pair, _ in self._slopes]
        tilts = [slope * place for slope, place in zip(slopes, places, strict=True)]
        return _chi_squared(slopes) + _chi_squared(tilts)

    def _values(self, point: Sequence[float]) -> Values:
        return {
            name: _rounded(param.min + _within(at) * (param.max - param.min), param)
            for (name, param), at in zip(self.params.items(), point, strict=True)
        }


def _chi_squared(terms: Sequence[float]) -> float:
    squares = sum(term**2 for term in terms)
    return squares and sum(terms) ** 2 / squares


def _within(at: float) -> float:
    return min(1.0, max(0.0, at))


def _rounded(value: float, param: Param) -> Number:
    """To a hundredth of its range or finer, which is all that a tuner can tell."""
    if param.integer:
        return round(value)
    digits = 2 - math.floor(math.log10(param.max - param.min))
    return float(min(param.max, max(param.min, round(value, digits)))) + 0.0  # never -0.0
