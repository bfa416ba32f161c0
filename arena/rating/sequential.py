"""A test that may be read after every observation, and still errs at most 5% of the time.

It is a confidence sequence for a mean of unknown variance: the t-test's likelihood ratio, mixed
over a standard normal prior on the effect size, is a martingale, and by Ville's inequality ever
reaches 1 / ALPHA with probability ALPHA at most. One interval gives all three verdicts, so their
errors do not add up.
"""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

# The promise is 5%. Margins are only roughly normal, so these two leave room for skewed ones.
ALPHA = 0.04
_LEAST = 10  # observations before any verdict
_LEAST_FOR_SAME = 30  # two bots that differ rarely look identical at first

Verdict = Literal["better", "worse", "same", "undecided"]


class Estimate(NamedTuple):
    mean: float
    low: float  # infinite until there is enough to go on
    high: float
    verdict: Verdict


def judge(margins: Sequence[float], tolerance: float) -> Estimate:
    """Is the true mean above 0, below 0, or within `tolerance` of it?"""
    n = len(margins)
    mean = fmean(margins) if margins else 0.0
    if n < _LEAST:
        return Estimate(mean, -math.inf, math.inf, "undecided")
    variance = fmean([(margin - mean) ** 2 for margin in margins])
    reach = (n + 1) * (1 - (ALPHA**2 / (n + 1)) ** (1 / n))
    radius = math.sqrt(variance * reach / (n - reach))
    low, high = mean - radius, mean + radius
    if low > 0:
        return Estimate(mean, low, high, "better")
    if high < 0:
        return Estimate(mean, low, high, "worse")
    same = n >= _LEAST_FOR_SAME and -tolerance < low and high < tolerance
    return Estimate(mean, low, high, "same" if same else "undecided")
