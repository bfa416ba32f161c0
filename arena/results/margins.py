"""By how many points a deal each bot beats each baseline, at the tables that they shared."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from statistics import fmean, stdev

from msgspec import Struct

from arena.rating.ratings import MIN_TABLES
from arena.rating.student import errors_in_95
from arena.records import Summary


class Margin(Struct, frozen=True):
    """Its fields are the keys of its JSON. A positive figure favours the bot."""

    margin: float
    low: float | None  # of the 95% range, if there is enough to go on
    high: float | None

    @property
    def verdict(self) -> str:
        if self.low is not None and self.low > 0:
            return "better"
        if self.high is not None and self.high < 0:
            return "worse"
        return "too close"


def margin_of(samples: Sequence[float]) -> Margin:
    """By Student's t, from independent samples."""
    mean = fmean(samples)
    if len(samples) < MIN_TABLES:
        return Margin(mean, None, None)
    reach = half_range(stdev(samples), len(samples))
    return Margin(mean, mean - reach, mean + reach)


def half_range(deviation: float, samples: int) -> float:
    return errors_in_95(samples - 1) * deviation / math.sqrt(samples)


def counted_totals(summary: Summary) -> dict[str, int]:
    """A forfeit counts as the table's worst total, since the referee made its moves."""
    worst = max(seat.total for seat in summary.seats)
    return {seat.name: worst if seat.forfeit else seat.total for seat in summary.seats}


class Margins:
    def __init__(self, baselines: Collection[str], is_benchmark: bool) -> None:
        self._baselines = baselines
        self._is_benchmark = is_benchmark
        # By bot and baseline, and then by sample: the sum of its margins, and its matches.
        self._sums = defaultdict[tuple[str, str], dict[int, tuple[float, int]]](dict)

    def add(self, summary: Summary) -> None:
        """Who moves just before a bot matters much, so a benchmark's table and its mirror image
        are one sample."""
        sample = (summary.round + 1) // 2 if self._is_benchmark else summary.table
        totals = counted_totals(summary)
        for baseline in totals.keys() & self._baselines:
            for bot in totals.keys() - {baseline}:
                sums = self._sums[bot, baseline]
                total, matches = sums.get(sample, (0.0, 0))
                sums[sample] = total + (totals[baseline] - totals[bot]) / summary.deals, matches + 1

    def of(self, bot: str, baseline: str) -> Margin | None:
        """None if they never met."""
        sums = self._sums.get((bot, baseline))
        return margin_of([total / matches for total, matches in sums.values()]) if sums else None
