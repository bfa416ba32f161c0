"""The same fit as in `fit.py`, for a ladder with too many versions for a square matrix of them.

Each version meets only those of its own time, so the matrix is sparse. Only its whole inverse is
out of reach. So ranges are found for the bots that are asked for, and the jackknife takes each
table's pull on the fit from that table's own bots' information.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg, splu

from arena.rating.fit import Solution, chance_of, newton, stacks_of_tables
from arena.rating.pairs import Floats, Ints, batches_of_pairs, tables_of_each
from arena.rating.ratings import Finishes

_AT_ONCE = 100  # columns that are solved for


class _Meetings(NamedTuple):
    """One row for each pair of bots that has met."""

    first: Ints
    second: Ints
    games: Floats
    won: Floats  # by `first`
    size: int  # how many bots there are

    def by_bot(self, of_first: Floats, of_second: Floats) -> Floats:
        as_first = np.bincount(self.first, of_first, self.size)
        return np.asarray(as_first + np.bincount(self.second, of_second, self.size), np.float64)

    def information(self, strength: Floats, prior: float) -> sparse.csr_array:
        chance = chance_of(strength[self.first] - strength[self.second])
        weight = self.games * chance * (1 - chance)
        between = sparse.csr_array((weight, (self.first, self.second)), (self.size, self.size))
        own = self.by_bot(weight, weight) + _of_prior(strength, prior)
        return sparse.csr_array(sparse.diags_array(own) - between - between.T)


def solve(finishes: Finishes, prior: float, centre: Floats, ranged: Sequence[int]) -> Solution:
    """`prior` is above 0. `centre` weighs the bots that the ranges are measured from."""
    meetings, tables, last_tables = _gather(finishes)
    strength = _strengths(meetings, prior)
    information = meetings.information(strength, prior)
    lost = meetings.games - meetings.won
    return Solution(
        strength=strength,
        variance=_variance(
            information,
            _middle(finishes, strength, prior, information.diagonal()),
            np.argsort(last_tables, kind="stable"),
            centre,
            ranged,
        ),
        ranged=ranged,
        won=meetings.by_bot(meetings.won, lost),
        lost=meetings.by_bot(lost, meetings.won),
        tables=tables.tolist(),
        groups=(1 + connected_components(information, directed=False)[1]).tolist(),
    )


def _gather(finishes: Finishes) -> tuple[_Meetings, Ints, Ints]:
    """With how many tables each bot sat at, and the number of its last."""
    count = len(finishes.numbers)
    tables = np.zeros(count, np.int64)
    last_tables = np.zeros(count, np.int64)
    tables_so_far = 0
    keys, games, won = [], [], []
    for pairs in batches_of_pairs(finishes):
        keys.append(pairs.first * count + pairs.second)
        games.append(pairs.games)
        won.append(pairs.won)
        tables += tables_of_each(pairs, count)
        for bots in (pairs.first, pairs.second):
            np.maximum.at(last_tables, bots, tables_so_far + pairs.table)
        tables_so_far += int(pairs.table[-1]) + 1
    met, rows = np.unique(np.concatenate(keys), return_inverse=True)
    meetings = _Meetings(
        first=met // count,
        second=met % count,
        games=np.bincount(rows, np.concatenate(games)).astype(np.float64),
        won=np.bincount(rows, np.concatenate(won)).astype(np.float64),
        size=count,
    )
    return meetings, tables, last_tables


def _of_prior(strength: Floats, prior: float) -> Floats:
    return prior * chance_of(strength) * chance_of(-strength)


def _strengths(meetings: _Meetings, prior: float) -> Floats:
    first, second, games, won, count = meetings

    def cost(strength: Floats) -> float:
        ghost = np.logaddexp(0, strength) + np.logaddexp(0, -strength)
        lead = strength[first] - strength[second]
        of_games = games * np.logaddexp(0, lead) - won * lead
        return float(of_games.sum() + prior * ghost.sum() / 2)

    def step(strength: Floats) -> Floats:
        surprise = won - games * chance_of(strength[first] - strength[second])
        score = meetings.by_bot(surprise, -surprise) + prior * (0.5 - chance_of(strength))
        information = meetings.information(strength, prior)
        scaling = sparse.diags_array(1 / information.diagonal())
        # A rough step will do, since the next one makes up for it.
        return np.asarray(cg(information, score, rtol=1e-3, M=scaling)[0], np.float64)

    return newton(np.zeros(count), step, cost, close_enough=1e-7)


def _middle(finishes: Finishes, strength: Floats, prior: float, own: Floats) -> sparse.csr_array:
    """As in `fit.covariance`, but with 1 / `own`, each bot's information, in place of A^-1."""
    middle = sparse.csr_array(sparse.diags_array(_of_prior(strength, prior)))
    for pairs in batches_of_pairs(finishes):
        for bots, score, information in stacks_of_tables(pairs, strength):
            rest = np.eye(bots.shape[1]) - information / own[bots][:, None, :]
            shift = np.linalg.solve(rest, score)
            rows, columns = np.broadcast_arrays(bots[:, :, None], bots[:, None, :])
            products = shift * shift.transpose(0, 2, 1)
            middle += sparse.csr_array(
                (products.ravel(), (rows.ravel(), columns.ravel())), middle.shape
            )
    return middle


def _variance(
    information: sparse.csr_array,
    middle: sparse.csr_array,
    order: Ints,
    centre: Floats,
    ranged: Sequence[int],
) -> Floats:
    """Of the `ranged` bots' differences from the centre.

    `order` has the bots as they left the ladder. Factorised in that order, the matrix fills in only
    among bots that were playing at one time.
    """
    factors = splu(
        information[order][:, order].tocsc(),
        permc_spec="NATURAL",
        diag_pivot_thresh=0,
        options={"SymmetricMode": True},
    )
    solved = np.empty((len(centre), len(ranged)))
    for start in range(0, len(ranged), _AT_ONCE):
        bots = ranged[start : start + _AT_ONCE]
        differences = np.tile(-centre[:, None], len(bots))
        differences[bots, np.arange(len(bots))] += 1
        solved[order, start : start + _AT_ONCE] = factors.solve(differences[order])
    return np.asarray(solved.T @ (middle @ solved), np.float64)
