"""Ratings against an independent implementation, and at their edges."""

import math
import random

import numpy as np
import pytest

from arena.errors import BadInput
from arena.rating.elo import ELO, fit_elo, rate
from arena.rating.fit import covariance, strengths
from arena.rating.pairs import batches_of_pairs, wins_and_tables
from arena.rating.ratings import Finishes
from arena.records import Finish


def field(seed, bots=7, tables=40, sizes=(3, 4, 5), ties=True):
    rng = random.Random(seed)
    finishes = []
    for table in range(tables):
        seated = rng.sample(range(bots), rng.choice(sizes))
        for _ in range(2):
            marks = [rng.gauss(bot / 3, 1) for bot in seated]
            places = tuple(round(mark) if ties else mark for mark in marks)
            finishes.append(Finish(table, tuple(f"b{bot}" for bot in seated), places))
    return finishes


def duels(*results):
    return [Finish(number, tuple(pair), (1, 2)) for number, pair in enumerate(results)]


def share_of_win(place, rivals_place):
    if place == rivals_place:
        return 0.5
    return 1 if place < rivals_place else 0


def test_it_agrees_with_choix_on_multi_player_results_with_ties():
    import choix  # here, since it takes a second, and each of xdist's workers imports this file

    finishes = field(1)
    weighted = np.zeros((7, 7))
    for _, bots, places in finishes:
        for one, mine in zip(bots, places, strict=True):
            for other, theirs in zip(bots, places, strict=True):
                score = 0 if one == other else share_of_win(mine, theirs)
                weighted[int(one[1]), int(other[1])] += score / (len(bots) - 1)
    expected = choix.ilsr_pairwise_dense(weighted, tol=1e-12, max_iter=1000)
    ours = sorted(rate(finishes, prior=False))
    assert [rating.elo for rating in ours] == pytest.approx(1500 + ELO * expected, abs=1e-5)


def test_the_order_of_the_matches_does_not_matter():
    finishes = field(2)
    shuffled = random.Random(0).sample(finishes, len(finishes))
    for one, other in zip(rate(finishes), rate(shuffled), strict=True):
        assert one.bot == other.bot
        assert one[1:4] == pytest.approx(other[1:4], abs=1e-8)


def test_the_fast_jackknife_equals_the_formula():
    finishes = Finishes(field(3))
    [pairs] = batches_of_pairs(finishes)
    wins, _ = wins_and_tables(finishes)
    strength = strengths(wins, 1)
    information = np.zeros((40, 7, 7))
    scores = np.zeros((40, 7))
    for table, i, j, games, won in zip(*pairs, strict=True):
        chance = 1 / (1 + math.exp(strength[j] - strength[i]))
        direction = np.eye(7)[i] - np.eye(7)[j]
        information[table] += games * chance * (1 - chance) * np.outer(direction, direction)
        scores[table] += (won - games * chance) * direction
    prior = np.diag(np.exp(strength) / (1 + np.exp(strength)) ** 2)
    whole = information.sum(axis=0) + prior
    shifts = np.array([np.linalg.solve(whole - information[g], scores[g]) for g in range(40)])
    expected = shifts.T @ shifts + np.linalg.inv(whole) @ prior @ np.linalg.inv(whole)
    assert covariance([pairs], wins, strength, 1) == pytest.approx(expected, abs=1e-10)


def test_winning_or_losing_everything_gives_a_finite_rating_and_one_bound():
    best, middle, other, worst = rate(duels(*["ab", "ac", "bc", "cb", "bd", "cd"] * 10))
    assert (best.bot, best.high, worst.bot, worst.low) == ("a", None, "d", None)
    assert best.elo > best.low > 1500 > worst.high > worst.elo
    assert middle.low < middle.elo < middle.high
    assert middle.elo == pytest.approx(other.elo)
    assert not middle.clear_of_next


def test_equal_scores_against_unequal_opponents_differ():
    results = duels(*["sw"] * 9, "ws", *["as", "sa", "bw", "wb"] * 4)
    elo = {rating.bot: rating.elo for rating in rate(results)}
    assert elo["a"] > elo["b"] + 100


def test_under_three_tables_there_is_no_interval():
    assert {(rating.low, rating.high) for rating in rate(duels("ab", "ba"))} == {(None, None)}


def test_an_anchor_is_1500_and_differences_stay():
    free = rate(field(4))
    anchored = rate(field(4), anchor="b3")
    shift = 1500 - next(rating.elo for rating in free if rating.bot == "b3")
    assert [r.elo for r in anchored] == pytest.approx([r.elo + shift for r in free])
    with pytest.raises(BadInput, match='Did you mean "b3"'):
        rate(field(4), anchor="b33")


def test_without_the_prior_a_perfect_score_is_refused():
    with pytest.raises(BadInput, match="not finite"):
        rate(duels("ab", "ab", "bc", "cb"), prior=False)


@pytest.mark.parametrize("batch", [1, 30, 70])
def test_the_size_of_a_batch_makes_no_difference(monkeypatch, batch):
    finishes = random.Random(0).sample(field(5) + field(5)[:9], 89)
    whole = rate(finishes)
    monkeypatch.setattr("arena.rating.pairs._BATCH", batch)
    monkeypatch.setattr("arena.rating.fit._STACK", 60)
    for one, other in zip(whole, rate(finishes), strict=True):
        assert one[1:5] == pytest.approx(other[1:5], abs=1e-8)


@pytest.mark.parametrize("anchor", ["b3", None])
def test_the_sparse_fit_agrees_with_the_dense_one(anchor):
    finishes = [*field(5, bots=30, tables=300), Finish(999, ("x", "y"), (1, 2))]
    ranged = {f"b{number}" for number in range(20)}
    dense = fit_elo(finishes, anchor, 0.05).ratings
    sparse = fit_elo(finishes, anchor, 0.05, ranged=ranged).ratings
    for one, other in zip(dense, sparse, strict=True):
        assert other.elo == pytest.approx(one.elo, abs=1e-3)
        assert (other.bot, other.tables, other.extreme) == (one.bot, one.tables, one.extreme)
        assert (other.group == sparse[0].group) == (one.group == dense[0].group)
        if one.bot in ranged:
            assert other.high - other.low == pytest.approx(one.high - one.low, rel=0.02, abs=1e-6)
        else:
            assert other.low is other.high is None
