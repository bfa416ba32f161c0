"""The width of a 95% interval by Student's t.

scipy has this, but importing it takes as long as all the rest of `arena results`. A test holds the
two together.
"""

import math
from functools import cache

_NORMAL = 1.959963984540054  # the limit, for endless degrees of freedom
_SERIES_FROM = 1000  # degrees of freedom, from which the series is right to the last digits


@cache
def errors_in_95(degrees: int) -> float:
    """How many standard errors lie each side of the mean: the t distribution's 0.975 quantile."""
    t = _by_series(degrees)
    if degrees < _SERIES_FROM:
        for _ in range(12):  # Newton's method, which needs some six steps at the worst
            t -= (_chance_within(t, degrees) - 0.95) / (2 * _density(t, degrees))
    return t


def _by_series(degrees: int) -> float:
    """The Cornish-Fisher expansion about the normal quantile."""
    z = _NORMAL
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return math.fsum(term / degrees**power for power, term in enumerate(terms))


def _chance_within(t: float, degrees: int) -> float:
    """Of a value between -t and t. For whole degrees of freedom it is a finite sum."""
    angle = math.atan(t / math.sqrt(degrees))
    cosine = math.cos(angle)
    is_odd = degrees % 2 == 1
    term = cosine if is_odd else 1.0
    total = 0.0
    for power in range(degrees % 2, degrees - 1, 2):
        total += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    total *= math.sin(angle)
    return 2 * (angle + total) / math.pi if is_odd else total


def _density(t: float, degrees: int) -> float:
    scale = math.exp(math.lgamma((degrees + 1) / 2) - math.lgamma(degrees / 2))
    return scale / math.sqrt(degrees * math.pi) * math.pow(1 + t * t / degrees, -(degrees + 1) / 2)
