"""The Bayesian estimate of strengths, for events in which some bots went out on their results.

A cut keeps the lucky, and they do not meet the rest again, so their fitted strengths all run high
together. A posterior has no such bias if it is made from the likelihood of all the matches, and its
prior fits the field. The prior here is a normal one, whose spread is learnt from the same results.
"""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from arena.rating.fit import chance_of, information_of, misfit, newton, stacks_of_tables, surprises
from arena.rating.pairs import Floats, Pairs

_SPREADS = np.geomspace(0.02, 5, 26)  # of the prior, in log-strength: from 3 to 870 Elo
_NEGLIGIBLE = 10  # how far the log of a spread's weight may lie below the best one's
_USUAL = 4  # the weight, in degrees of freedom, of a dispersion of 1 beside the one that is seen


def dispersion(batches: Iterable[Pairs], strength: Floats) -> float:
    """How much more the tables' results vary about the plain fit than independent games would.

    The pairs of a match are not independent, nor are the matches of a table. So this many games
    are worth one independent game, as in a quasi-likelihood.
    """
    seen = expected = 0.0
    degrees = 0
    for pairs in batches:
        for bots, score, information in stacks_of_tables(pairs, strength):
            seen += float((score**2).sum())
            expected += float(np.trace(information, axis1=1, axis2=2).sum())
            degrees += bots.size - len(bots)
    unfitted = max(0, degrees - len(strength) + 1)
    return (degrees * seen / expected + _USUAL) / (unfitted + _USUAL)


def posterior(wins: Floats) -> tuple[Floats, Floats]:
    """The strengths' means and covariance, averaged over the spreads by the weight of each."""
    spreads, modes, logs = map(np.array, zip(*_fits(wins), strict=True))
    weights = np.exp(logs - logs.max())
    weights /= weights.sum()
    means = modes.copy()
    within = np.zeros_like(wins)
    for number in np.flatnonzero(weights > math.exp(-_NEGLIGIBLE)):
        precision = _precision(wins, modes[number], spreads[number])
        variance = np.asarray(np.linalg.inv(precision), np.float64)
        means[number] += _skew(wins, modes[number], variance)
        within += weights[number] * variance
    mean = weights @ means
    return mean, within + ((means - mean).T * weights) @ (means - mean)


def _skew(wins: Floats, mode: Floats, variance: Floats) -> Floats:
    """How far the mean lies from the mode: results bound a large lead better from below."""
    chance = chance_of(mode[:, None] - mode[None, :])
    of_leads = np.diag(variance)[:, None] + np.diag(variance)[None, :] - 2 * variance
    third = (wins + wins.T) * chance * (1 - chance) * (2 * chance - 1)
    return np.asarray(variance @ (third * of_leads).sum(axis=1) / 2)


def _fits(wins: Floats) -> Iterator[tuple[float, Floats, float]]:
    """Each spread, the likeliest strengths under it, and the log of its weight."""
    mode = np.zeros(len(wins))
    best = -math.inf
    for spread in _SPREADS:
        mode = _mode(wins, spread, mode)
        _, volume = np.linalg.slogdet(_precision(wins, mode, spread) * spread**2)
        evidence = -_cost(wins, mode, spread) - volume / 2  # by Laplace's method
        log = evidence + math.log(spread)  # all are as likely, and a larger one stands for more
        yield spread, mode, log
        best = max(best, log)
        if log < best - _NEGLIGIBLE:
            break


def _mode(wins: Floats, spread: float, start: Floats) -> Floats:
    def step(strength: Floats) -> Floats:
        score = surprises(wins, strength) - strength / spread**2
        return np.asarray(np.linalg.solve(_precision(wins, strength, spread), score), np.float64)

    return newton(start, step, lambda strength: _cost(wins, strength, spread), close_enough=1e-3)


def _cost(wins: Floats, strength: Floats, spread: float) -> float:
    return misfit(wins, strength) + float(strength @ strength) / (2 * spread**2)


def _precision(wins: Floats, strength: Floats, spread: float) -> Floats:
    return information_of(wins + wins.T, strength) + np.eye(len(wins)) / spread**2
