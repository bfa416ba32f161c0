"""The notation for positions."""

import random

import pytest
from hypothesis import given
from msgspec.structs import replace
from strategies import players, rules, seeds

from swoop import Game, Rules
from swoop.positions import read_position


@given(rules, players, seeds)
def test_a_position_holds_all_of_a_view_but_its_history(rules, players, seed):
    game = Game(players, rules, seed=seed)
    rng = random.Random(seed)
    for _ in range(300):
        if not game.over:
            view = game.view()
            assert read_position(str(view), rules) == replace(view, history=())
            game.step(rng.choice(game.legal))


def test_what_is_left_out_has_a_default():
    view = read_position("pile q99 | k7 10 +3", Rules())
    assert str(view) == "pile Q99 | 7TK+3/1 | #11/4 | #11/4"
    assert list(map(str, view.legal)) == ["+3", "7", "T"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pile 9Q | 7", "never rises"),
        ("pile 7777 | 7", "cleared by a swoop"),
        ("pile | 7", "each with a value"),
        ("7 | 8 | #3", "exactly one"),
        ("7X", "'X' is not a card"),
        ("7+23/1", "must lie on one"),
        ("beat K | 7", "no legal move"),
    ],
)
def test_an_impossible_position_says_why(text, words):
    with pytest.raises(ValueError, match=words):
        read_position(text, Rules())
