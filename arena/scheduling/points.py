"""Swiss points. A table gives each bot the mean share of rivals that it beat there."""

from array import array
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import chain, pairwise
from typing import NamedTuple

from arena.records import Finish, share_beaten

# Points are counted in whole parts, so that equal points are exactly equal. Every number of
# half-rivals, and every number of matches at a table, divides 840.
_PARTS = 840
_POINT = _PARTS * _PARTS


class Score(NamedTuple):
    points: Fraction
    opposition: Fraction  # the tie-break: its opponents' mean points, summed over its tables


class SwissPoints:
    """Takes matches one at a time. Those of one table must come together."""

    def __init__(self, finishes: Iterable[Finish] = ()) -> None:
        self._numbers: dict[str, int] = {}
        self._points = Counter[int]()
        self._seated = array("H")  # each table's bots, end to end
        self._starts = array("I")  # where each table begins in that
        self._table: object = None  # the latest
        self._beaten = Counter[int]()  # at that table
        self._matches = 0  # at that table
        for finish in finishes:
            self.add(finish)

    def add(self, finish: Finish) -> None:
        bots = [self._numbers.setdefault(bot, len(self._numbers)) for bot in finish.bots]
        if finish.table != self._table:
            self._table = finish.table
            self._beaten = Counter()
            self._matches = 0
            self._starts.append(len(self._seated))
            self._seated.extend(bots)
        before = self._matches
        self._matches += 1
        # Each bot's mean at this table is taken out of its points, and put back with this match.
        for bot, place in zip(bots, finish.places, strict=True):
            self._points[bot] -= self._beaten[bot] * _PARTS // max(1, before)
            self._beaten[bot] += round(share_beaten(place, finish.places) * _PARTS)
            self._points[bot] += self._beaten[bot] * _PARTS // self._matches

    def points(self) -> dict[str, float]:
        return {name: self._points[bot] / _POINT for name, bot in self._numbers.items()}

    def scores(self) -> dict[str, Score]:
        points = self._points
        opposition = Counter[int]()
        for start, end in pairwise(chain(self._starts, [len(self._seated)])):
            table = self._seated[start:end]
            total = sum(points[bot] for bot in table)
            for bot in table:
                opposition[bot] += (total - points[bot]) * _PARTS // (len(table) - 1)
        return {
            name: Score(Fraction(points[bot], _POINT), Fraction(opposition[bot], _POINT * _PARTS))
            for name, bot in self._numbers.items()
        }
