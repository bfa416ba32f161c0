"""Ratings after a cut, in simulated events whose true ratings are known."""

from itertools import pairwise
from statistics import fmean

import pytest
from worlds import World

from arena.rating.elo import fit_elo
from arena.records import Finish
from arena.results.standings.rows import plain_scores


def with_a_final(seed, spread):
    """Three tables each among 40 bots, and then 20 more for the best four."""
    world = World(40, seed, spread)
    for _ in range(3):
        waiting = world.stable.shuffled(range(40))
        for start in range(0, 40, 4):
            world.play(tuple(waiting[start : start + 4]))
    finalists = [rating.bot for rating in fit_elo(world.finishes).ratings[:4]]
    for _ in range(20):
        world.play(tuple(map(int, finalists)))
    return world, finalists


def coverage_and_bias(events, selected):
    found = [
        (rating, world.elo[int(rating.bot)])
        for world, finalists in events
        for rating in fit_elo(world.finishes, selected=selected).ratings
        if rating.bot in finalists
    ]
    coverage = fmean(rating.low <= truth <= rating.high for rating, truth in found)
    return coverage, fmean(rating.elo - truth for rating, truth in found)


@pytest.mark.parametrize("spread", [10, 120])
def test_finalists_are_rated_truly_and_the_plain_fit_does_not_do_so(spread):
    events = [with_a_final(seed, spread) for seed in range(25)]
    coverage, bias = coverage_and_bias(events, selected=True)
    assert coverage >= 0.88 and abs(bias) <= 30
    coverage, bias = coverage_and_bias(events, selected=False)
    assert coverage < 0.88 and bias > 60


def test_a_table_that_only_repeats_itself_narrows_no_range():
    def widths(finishes):
        return [one.high - one.low for one in fit_elo(finishes, selected=True).ratings]

    once = World(13, 1).round_robin(4, 8).finishes
    assert widths(once * 4) == pytest.approx(widths(once), rel=0.03)
    apart = [one._replace(table=one.table + 1000 * copy) for copy in range(4) for one in once]
    assert max(widths(apart)) < 0.6 * min(widths(once))


def test_the_plain_fit_keeps_the_order_and_who_is_clear():
    finishes = with_a_final(1, 120)[0].finishes
    plain, shrunk = (fit_elo(finishes, selected=one).ratings for one in (False, True))
    assert [(one.bot, one.elo, one.clear_of_next) for one in plain] == [
        (one.bot, one.plain, one.clear_of_next) for one in shrunk
    ]
    assert fmean(one.elo for one in shrunk) == pytest.approx(1500)


@pytest.mark.parametrize("places", [(1, 2, 3), (1, 1, 1)])
@pytest.mark.parametrize("tables", [1, 500])
def test_results_that_never_vary_give_ratings_in_their_order(places, tables):
    finishes = [Finish(table, ("a", "b", "c"), places) for table in range(tables)]
    a, b, c = (round(one.elo) for one in fit_elo(finishes, selected=True).ratings)
    assert b == 1500 and a - b == b - c and (a > b) == (places == (1, 2, 3)) and a < 4000


def test_only_bots_whose_elo_is_out_of_order_get_a_score():
    fit = fit_elo(with_a_final(1, 120)[0].finishes, selected=True)
    first, *_, last = fit.ratings
    assert not plain_scores(fit, {first.bot, last.bot})
    one, below = next(pair for pair in pairwise(fit.ratings) if pair[0].elo < pair[1].elo)
    assert plain_scores(fit, {one.bot, below.bot}) == {one.bot: one.plain, below.bot: below.plain}
