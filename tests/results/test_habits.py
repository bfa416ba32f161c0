"""From the costs of moves to habits, with no rollouts."""

import random

from arena.results.review.choices import choice_of
from arena.results.review.habits import costly_moves, review
from swoop import Move
from swoop.testing import position

EARLY = position("pile K | 399Q*+5/4 | #11/4 | #11/4")
LATE = position("pile K | 399Q*+5/4 | #2 | #11/4")


def chose(view, played, gains):
    ideas = [move for move in map(Move.parse, ("3", "99", "Q", "*", "+5")) if str(move) != played]
    gains = {Move.parse(move): gain for move, gain in gains.items()}
    return choice_of(1, view, Move.parse(played), dict.fromkeys(ideas, 0.0) | gains, gains)


def deals(make):
    rng = random.Random(1)
    return [make(rng) for _ in range(60)]


def test_a_habit_says_when():
    found = review(
        deals(lambda rng: [chose(EARLY, "Q", {}), chose(LATE, "Q", {"*": rng.gauss(20, 5)})])
    )
    [habit] = found.habits
    assert habit.name == "keeps-swoop-cards" and "when a rival has" in habit.says
    assert habit.low < 20 < habit.high and habit.count == 60
    assert habit.examples[0].position == str(LATE)


def test_what_is_within_the_noise_is_not_said():
    def noisy(mean):
        return review(deals(lambda rng: [chose(LATE, "Q", {"*": rng.gauss(mean, 30)})]))

    assert noisy(4).loss > 1 and not noisy(4).habits
    assert noisy(20).habits


def test_a_move_that_shows_two_habits_is_paid_for_once():
    found = review(deals(lambda rng: [chose(EARLY, "3", {"+5": rng.gauss(10, 1)})]))
    assert [habit.name for habit in found.habits] == ["leaves-face-up"]


def test_a_later_habit_costs_what_is_left():
    found = review(
        deals(
            lambda rng: [
                chose(EARLY, "9", {"*": rng.gauss(12, 1), "99": 8}),
                chose(EARLY, "9", {"99": 8}),
            ]
        )
    )
    costs = {habit.name: round(habit.loss) for habit in found.habits}
    assert costs == {"holds-back": 16, "keeps-swoop-cards": 4} and round(found.loss) == 20


def test_only_costly_moves_are_marked():
    [marked] = costly_moves([[chose(EARLY, "3", {"Q": 2}), chose(LATE, "3", {"*": 30})]], [])[1]
    assert (marked.played, marked.better, marked.loss) == ("3", "*", 30)
