"""Round-robins and gauntlets: everyone meets, plays as often, and follows as often as it leads."""

from collections import Counter
from itertools import combinations, islice

import pytest

from arena.scheduling.covering import cover, schonheim
from arena.scheduling.gauntlet import gauntlet
from arena.scheduling.round_robin import round_robin
from arena.scheduling.stable_random import StableRandom


def cycles(bots, size, number, seed=0):
    return list(islice(round_robin(bots, size, StableRandom(seed)), number))


def spread(tables, bots):
    played = Counter(bot for table in tables for bot in table)
    return max(played[bot] for bot in bots) - min(played[bot] for bot in bots)


def check_cycle(cycle, bots, size):
    assert {len(set(table)) for table in cycle} == {size}
    met = {pair for table in cycle for pair in combinations(sorted(table), 2)}
    assert met == set(combinations(range(bots), 2))
    assert spread(cycle, range(bots)) <= 1


def leads(tables):
    return Counter(pair for t in tables for pair in zip(t, t[1:] + t[:1], strict=True))


@pytest.mark.parametrize(
    ("bots", "size", "tables"), [(9, 3, 12), (13, 4, 13), (15, 3, 35), (16, 4, 20), (25, 5, 30)]
)
def test_the_perfect_designs(bots, size, tables):
    [cycle] = cycles(bots, size, 1)
    check_cycle(cycle, bots, size)
    assert len(cycle) == tables


@pytest.mark.parametrize("size", range(3, 9))
def test_small_fields(size):
    for bots in (size, size + 1, size + 2, 2 * size + 1):
        check_cycle(cycles(bots, size, 1)[0], bots, size)


def test_sixty_bots_at_tables_of_four():
    assert len(cover(60, 4)) == schonheim(60, 4) == 300


@pytest.mark.slow
@pytest.mark.parametrize("size", [3, 4])
def test_fields_of_20_to_100_are_near_the_bound(size):
    for bots in range(20, 101, 9):
        check_cycle(cover(bots, size), bots, size)
        assert len(cover(bots, size)) <= 1.15 * schonheim(bots, size)


@pytest.mark.slow
@pytest.mark.parametrize(("bots", "size"), [(500, 3), (499, 4), (202, 5), (61, 7), (500, 8)])
def test_large_fields(bots, size):
    check_cycle(cycles(bots, size, 1)[0], bots, size)


def test_even_cycles_mirror_and_odd_ones_bring_new_company():
    first, second, third, fourth = cycles(14, 4, 4)
    assert second == [table[::-1] for table in first]
    before = leads(first + second + third + fourth)
    assert all(before[a, b] == before[b, a] for a, b in before)
    assert not set(map(frozenset, first)) & set(map(frozenset, third))


def test_the_seed_fixes_the_schedule():
    assert cycles(11, 4, 3, seed=1) == cycles(11, 4, 3, seed=1) != cycles(11, 4, 3, seed=2)


@pytest.mark.parametrize(("bots", "size"), [(3, 3), (4, 3), (5, 4), (12, 4), (30, 8), (61, 4)])
def test_a_gauntlet(bots, size):
    four = list(islice(gauntlet(bots, size, 1, StableRandom(0)), 4))
    for cycle in four:
        assert all(1 in table and 3 <= len(table) <= 8 for table in cycle)
        others = sorted(bot for table in cycle for bot in table if bot != 1)
        assert others == [bot for bot in range(bots) if bot != 1]
    before = leads(table for cycle in four for table in cycle)
    assert all(before[a, b] == before[b, a] for a, b in before)
