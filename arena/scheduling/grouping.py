"""Split a field into tables: fewest repeat meetings first, then fair sizes, then like scores."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from statistics import fmean

from arena.scheduling.seating import History
from arena.scheduling.stable_random import StableRandom
from swoop.rules import MAX_PLAYERS, MIN_PLAYERS

# What a repeat meeting costs, and each earlier odd table of a bot that gets another. Scores are
# scaled to lie within 1, so no spread of scores outweighs either.
_REPEAT = 1e6
_ODD_TABLE = 1e1
_UPHILL = 0.02  # the chance of accepting one more repeat, while shaking a crowded round


def table_sizes(bots: int, size: int, regulars: int = 0) -> list[int]:
    """Sizes nearest `size` that differ by one at most; a tie goes to more tables.

    `regulars` sit at every table, and are not among `bots`.
    """

    def is_playable(count: int) -> bool:
        smallest = bots // count + regulars
        largest = (bots + count - 1) // count + regulars
        return smallest >= MIN_PLAYERS and largest <= MAX_PLAYERS

    counts = filter(is_playable, range(1, bots + 1))
    count = min(counts, key=lambda count: (abs(Fraction(bots, count) + regulars - size), -count))
    each, left_over = divmod(bots, count)
    return [each + regulars + 1] * left_over + [each + regulars] * (count - left_over)


def group(
    scores: Sequence[float],
    sizes: Sequence[int],
    history: History,
    rng: StableRandom,
    regulars: int = 0,
) -> list[list[int]]:
    """Tables of these sizes, best scores first, without the regulars. It never dead-ends."""
    search = _Search(scores, sizes, history, rng, regulars)
    steps = 3000 + 100 * len(scores)
    if len(sizes) > 1:
        search.improve(steps)
        if search.repeats():
            search.shake(40_000)
            search.improve(steps)
    return sorted(search.tables, key=lambda table: -fmean(scores[bot] for bot in table))


class _Search:
    """Starts from the order of the scores, and swaps two bots at a time."""

    def __init__(
        self,
        scores: Sequence[float],
        sizes: Sequence[int],
        history: History,
        rng: StableRandom,
        regulars: int,
    ) -> None:
        self._rng = rng
        self._bots = len(scores)
        self._scores = [score / (max(scores) or 1) for score in scores]
        self._met = history.meetings(self._bots)
        odd = min(sorted(set(sizes)), key=sizes.count)  # the rarer size of table
        self._odd_length = odd - regulars
        self._odd_so_far = [history.sizes[bot, odd] for bot in range(self._bots)]
        self._ranking = sorted(rng.shuffled(range(self._bots)), key=lambda bot: -scores[bot])
        cuts = accumulate((size - regulars for size in rng.shuffled(sizes)), initial=0)
        self._seat([self._ranking[start:end] for start, end in pairwise(cuts)])

    def repeats(self) -> int:
        return sum(self._met[a][b] for table in self.tables for a in table for b in table) // 2

    def improve(self, steps: int) -> None:
        """Make each swap that does no harm, trying mostly bots that are near in the ranking."""
        below = self._rng.below
        for _ in range(steps):
            place = below(self._bots)
            reach = min(self._bots, 8 << (below(4) * below(4)))
            one = self._ranking[place]
            other = self._ranking[(place + below(reach)) % self._bots]
            if self._table[one] is not self._table[other]:
                repeats = self._more_repeats(one, other)
                if repeats <= 0 and repeats * _REPEAT + self._other_costs(one, other) <= 0:
                    self._swap(one, other)

    def shake(self, steps: int) -> None:
        """Look only for fewer repeats, now and then going uphill, and keep the best seen."""
        repeats = self.repeats()
        fewest = repeats
        best = [table[:] for table in self.tables]
        for _ in range(steps):
            one = self._rng.below(self._bots)
            other = self._rng.below(self._bots)
            if self._table[one] is self._table[other]:
                continue
            change = self._more_repeats(one, other)
            if change <= 0 or self._rng.fraction() < _UPHILL**change:
                self._swap(one, other)
                repeats += change
                if repeats < fewest:
                    fewest = repeats
                    best = [table[:] for table in self.tables]
                    if repeats == 0:
                        break
        self._seat(best)

    def _seat(self, tables: list[list[int]]) -> None:
        self.tables = tables
        self._table = {bot: table for table in tables for bot in table}

    def _more_repeats(self, one: int, other: int) -> int:
        """The rise in repeat meetings if these two swap tables."""
        met_by_one = self._met[one]
        met_by_other = self._met[other]
        change = 0
        for bot in self._table[one]:
            change += met_by_other[bot] - met_by_one[bot]
        for bot in self._table[other]:
            change += met_by_one[bot] - met_by_other[bot]
        return change - 2 * met_by_one[other]

    def _other_costs(self, one: int, other: int) -> float:
        """The rise in odd tables' cost, and in the scores' squared spread about their tables'."""
        change = 0.0
        for leaving, coming in ((one, other), (other, one)):
            table = self._table[leaving]
            total = 0.0
            for bot in table:  # not sum(), whose rounding differs between versions of Python
                total += self._scores[bot]
            step = self._scores[coming] - self._scores[leaving]
            change -= step * (2 * total + step) / len(table)
            if len(table) == self._odd_length:
                change += _ODD_TABLE * (self._odd_so_far[coming] - self._odd_so_far[leaving])
        return change

    def _swap(self, one: int, other: int) -> None:
        here, there = self._table[one], self._table[other]
        here[here.index(one)] = other
        there[there.index(other)] = one
        self._table[one], self._table[other] = there, here
