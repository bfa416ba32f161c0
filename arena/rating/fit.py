"""The Bradley-Terry fit, and its covariance by a leave-one-table-out jackknife.

It is ours because choix has neither weights, nor this prior, nor errors that respect tables.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arena.rating.pairs import Floats, Ints, Pairs

_STACK = 250_000  # numbers in one stack of tables' matrices


class Solution(NamedTuple):
    """What a fit finds. A bot is its place in the sorted names."""

    strength: Floats
    variance: Floats | None  # of the `ranged` bots, in that order; None if it has no bound
    ranged: Sequence[int]
    won: Floats
    lost: Floats
    tables: list[int]
    groups: list[int]  # from 1; bots of different groups never met, even through others


def chance_of(lead: Floats) -> Floats:
    return np.asarray((1 + np.tanh(lead / 2)) / 2)


def misfit(wins: Floats, strength: Floats) -> float:
    """Minus the log-likelihood."""
    return float((wins * np.logaddexp(0, strength[None, :] - strength[:, None])).sum())


def surprises(wins: Floats, strength: Floats) -> Floats:
    """How much more each bot won than these strengths foretell."""
    expected = (wins + wins.T) * chance_of(strength[:, None] - strength[None, :])
    return np.asarray((wins - expected).sum(axis=1))


def information_of(games: Floats, strength: Floats) -> Floats:
    chance = chance_of(strength[:, None] - strength[None, :])
    weight = games * chance * (1 - chance)
    return np.asarray(np.diag(weight.sum(axis=1)) - weight)


def _information(games: Floats, strength: Floats, prior: float) -> tuple[Floats, Floats]:
    """The information matrix with the prior's part included, and that part's diagonal."""
    of_prior = prior * chance_of(strength) * chance_of(-strength)
    matrix = information_of(games, strength) + np.diag(of_prior)
    if not prior:  # only differences are then fixed; adding a constant fixes the mean, and no more
        matrix = matrix + 1 / len(strength)
    return matrix, of_prior


def strengths(wins: Floats, prior: float) -> Floats:
    """The likeliest log-strengths. `prior` is each bot's drawn games with a ghost of strength 0."""
    games = wins + wins.T

    def cost(strength: Floats) -> float:
        ghost = np.logaddexp(0, strength) + np.logaddexp(0, -strength)
        return misfit(wins, strength) + float(prior * ghost.sum() / 2)

    def step(strength: Floats) -> Floats:
        score = surprises(wins, strength) + prior * (0.5 - chance_of(strength))
        information, _ = _information(games, strength, prior)
        return np.asarray(np.linalg.solve(information, score), np.float64)

    return newton(np.zeros(len(wins)), step, cost, close_enough=1e-10)


def newton(
    strength: Floats,
    step_from: Callable[[Floats], Floats],
    cost: Callable[[Floats], float],
    close_enough: float,
) -> Floats:
    """Newton's method, from `strength`. A step that would raise the cost is halved."""
    for _ in range(200):
        step = step_from(strength)
        cost_before = cost(strength)
        while np.abs(step).max() > 1e-3 and cost(strength + step) > cost_before:
            step /= 2
        strength = strength + step
        if np.abs(step).max() < close_enough:
            break
    return strength


def covariance(
    batches: Iterable[Pairs], wins: Floats, strength: Floats, prior: float
) -> Floats | None:
    """V = sum of D_g D_g' + A^-1 P A^-1, where D_g = (A - A_g)^-1 s_g leaves table g out.

    A table touches few bots, so D_g = A^-1 u_g with u_g = (I - A_g A^-1)^-1 s_g solved on those
    bots alone. None if, with no prior, one table is all that holds the field together.
    """
    matrix, of_prior = _information(wins + wins.T, strength, prior)
    inverse = np.linalg.inv(matrix)
    middle = np.diag(of_prior)
    for pairs in batches:
        for bots, score, information in stacks_of_tables(pairs, strength):
            block = (bots[:, :, None], bots[:, None, :])
            rest = np.eye(bots.shape[1]) - information @ inverse[block]
            if not prior and np.abs(np.linalg.det(rest)).min() < 1e-9:
                return None
            shift = np.linalg.solve(rest, score)
            np.add.at(middle, block, shift * shift.transpose(0, 2, 1))
    return np.asarray(inverse @ middle @ inverse, dtype=np.float64)


def stacks_of_tables(pairs: Pairs, strength: Floats) -> Iterator[tuple[Ints, Floats, Floats]]:
    """Stacks of tables of one size: their bots, and on those bots their s_g and their A_g."""
    count = len(strength)
    chance = chance_of(strength[pairs.first] - strength[pairs.second])
    surprise = pairs.won - pairs.games * chance
    weight = pairs.games * chance * (1 - chance)
    ends = np.stack([pairs.first, pairs.second]) + pairs.table * count
    members, slots = np.unique(ends.ravel(), return_inverse=True)
    sizes = np.bincount(members // count)
    starts = np.cumsum(sizes) - sizes
    local = slots.reshape(2, -1) - starts[pairs.table]  # each table's bots, numbered from 0
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        for tables in np.array_split(alike, 1 + len(alike) * size * size // _STACK):
            rows = np.isin(pairs.table, tables)
            table = np.searchsorted(tables, pairs.table[rows])
            first, second = local[:, rows]
            score = np.zeros((len(tables), size, size))
            score[table, first, second] = surprise[rows]
            score[table, second, first] = -surprise[rows]
            information = np.zeros((len(tables), size, size))
            information[table, first, second] = -weight[rows]
            information[table, second, first] = -weight[rows]
            information[:, np.arange(size), np.arange(size)] = -information.sum(axis=2)
            bots = members[starts[tables, None] + np.arange(size)] % count
            yield bots, score.sum(axis=2, keepdims=True), information
