"""Published values, and how often the intervals and the verdicts are right."""

import json
import random

import pytest
from error_rates import NOISES, TOLERANCE, coverage, false_verdicts
from harness import ROOT
from scipy.stats import ttest_1samp
from worlds import DESIGNS

from arena.rating.elo import ELO
from arena.rating.sequential import judge

PUBLISHED = ROOT.parent / "shared" / "cases" / "ratings"
published = pytest.mark.skipif(not PUBLISHED.is_dir(), reason="their licences keep them elsewhere")


def rated(arena, name, *flags):
    shown = arena("rate", PUBLISHED / name, *flags, "--format", "json").stdout
    return {row["bot"]: row for row in json.loads(shown)["standings"]}


def strengths(rows):
    return {bot: (row["elo"] - 1500) / ELO for bot, row in rows.items()}


@published
def test_baseball_in_1987(arena):
    rows = rated(arena, "baseball1987.csv", "--no-prior", "--anchor", "Baltimore")
    expected = [1.5814, 1.4364, 1.2945, 1.2476, 1.1077, 0.6839, 0]
    assert list(strengths(rows).values()) == pytest.approx(expected, abs=5e-5)
    assert list(rows)[:2] == ["Milwaukee", "Detroit"]


@published
def test_a_player_that_always_loses(arena):
    expected = {"A": 0, "B": 0.5184185, "C": 0.1354707, "D": -1.1537565}
    fitted = strengths(rated(arena, "always_loses.csv", "--anchor", "A"))
    assert fitted == pytest.approx(expected, abs=1e-5)


@published
def test_paired_games_have_the_wider_interval(arena):
    row = rated(arena, "paired_games.csv", "--no-prior", "--anchor", "B")["A"]
    assert row["elo"] - 1500 == pytest.approx(55.58, abs=0.005)
    assert row["elo_high"] - row["elo"] == pytest.approx(27.65, abs=0.3)  # ours is a t interval


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=pytest.mark.slow) if "Swiss" in name else name for name in DESIGNS],
)
def test_the_intervals_cover_the_truth(name):
    assert 0.93 <= coverage(DESIGNS[name], 1500) <= 0.98


@pytest.mark.slow
@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("mean", [0, TOLERANCE])
def test_at_most_one_verdict_in_twenty_is_false(noise, mean):
    assert false_verdicts(NOISES[noise], mean, runs=500) <= 0.05


def test_a_plain_t_test_that_is_read_as_often_errs_far_more():
    rng = random.Random(0)
    runs = [[rng.gauss(0, 1) for _ in range(200)] for _ in range(200)]
    looks = range(8, 201, 4)
    plain = sum(ttest_1samp([run[:n] for run in runs], 0, axis=1).pvalue < 0.05 for n in looks)
    ours = [any(judge(run[:n], 0).verdict != "undecided" for n in looks) for run in runs]
    assert sum(ours) <= 10 and sum(plain > 0) > 40


@pytest.mark.parametrize(
    ("margins", "verdict"),
    [
        ([5, 7] * 5, "better"),
        ([-5, -7] * 5, "worse"),
        ([0] * 30, "same"),
        ([0] * 29, "undecided"),
        ([5, 7] * 3, "undecided"),
        ([9, -9] * 20, "undecided"),
    ],
)
def test_verdicts(margins, verdict):
    assert judge(margins, tolerance=1).verdict == verdict
