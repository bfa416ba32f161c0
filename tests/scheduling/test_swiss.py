"""Swiss pairing and scoring."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest
from worlds import World

from arena.records import Finish
from arena.scheduling.grouping import table_sizes
from arena.scheduling.points import SwissPoints
from arena.scheduling.seating import History
from arena.scheduling.stable_random import StableRandom
from arena.scheduling.swiss import pair_round


def meetings(tables):
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


@pytest.mark.parametrize(
    ("bots", "size", "sizes"),
    [
        (5, 4, [5]),
        (6, 4, [3, 3]),
        (7, 4, [4, 3]),
        (9, 4, [5, 4]),
        (9, 8, [5, 4]),
        (10, 3, [4, 3, 3]),
        (12, 5, [4, 4, 4]),  # 4 and 6 are as near; a tie goes to more tables
    ],
)
def test_table_sizes(bots, size, sizes):
    assert table_sizes(bots, size) == sizes


@pytest.mark.parametrize("size", range(3, 9))
def test_there_are_no_byes(size):
    for bots in range(3, 200):
        sizes = table_sizes(bots, size)
        assert sum(sizes) == bots and 3 <= min(sizes) <= max(sizes) <= min(8, min(sizes) + 1)


@pytest.mark.parametrize("seed", range(10))
def test_nine_bots_at_tables_of_three_meet_nobody_twice_in_four_rounds(seed):
    assert max(meetings(World(9, seed).swiss(3, 4).tables).values()) == 1


def test_with_more_rounds_than_opponents_every_round_is_played_and_repeats_are_shared():
    tables = World(8, 0).swiss(4, 14).tables
    met = meetings(tables)
    assert len(tables) == 28 and len(met) == 28
    assert max(met.values()) - min(met.values()) <= 2  # each pair meets 6 times on average


def test_like_scores_sit_together_unless_they_have_met():
    points = [3, 0, 2, 3, 0, 2, 3, 0, 2]
    fresh = pair_round(points, 3, History(), StableRandom(0))
    assert list(map(sorted, fresh)) == [[0, 3, 6], [2, 5, 8], [1, 4, 7]]
    again = pair_round(points, 3, History([(0, 3, 1)]), StableRandom(0))
    assert not meetings(again) & meetings([(0, 3, 1)])
    assert 6 in again[0]


def test_odd_tables_seats_and_neighbours_are_shared_out():
    tables = World(61, 0).swiss(4, 12).tables
    odd = Counter(bot for table in tables if len(table) == 5 for bot in table)
    assert max(odd.values()) <= 2  # of the 60 such seats; avoiding repeats comes first
    first = Counter(table[0] for table in tables)
    assert all(1 <= first[bot] <= 5 for bot in range(61))
    tables = World(8, 0).swiss(4, 30).tables
    before = Counter(pair for t in tables for pair in zip(t, t[1:] + t[:1], strict=True))
    assert max(abs(before[a, b] - before[b, a]) for a, b in before) <= 2


@pytest.mark.slow
def test_a_thousand_bots():
    tables = World(1000, 0).swiss(4, 3).tables
    assert sorted(bot for table in tables[-250:] for bot in table) == list(range(1000))
    assert max(meetings(tables).values()) == 1


def test_ties_and_a_tables_matches_are_averaged():
    matches = [(1, "abcd", (1, 2, 2, 4)), (1, "dabc", (1, 2, 3, 4)), (2, "abc", (1, 1, 3))]
    scores = SwissPoints(map(Finish._make, matches)).scores()
    points = {bot: score.points for bot, score in scores.items()}
    assert points == {
        "a": Fraction(5, 6) + Fraction(3, 4),
        "b": Fraction(5, 12) + Fraction(3, 4),
        "c": Fraction(1, 4),
        "d": Fraction(1, 2),
    }
    assert scores["d"].opposition == (points["a"] + points["b"] + points["c"]) / 3
