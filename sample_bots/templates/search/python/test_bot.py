"""A position is `pile CARDS | HAND+FACE_UP/MYSTERY`. T is a ten, and * a joker."""

from bot import MyBot

from swoop import Move, evaluate
from swoop.testing import position


def test_it_goes_out_by_a_swoop():
    view = position("pile 999 | 49 | #2 | #3")
    assert MyBot().choose(view) == Move.parse("9")


def test_it_beats_the_greedy_sample():
    assert evaluate(MyBot, ["sample:greedy"] * 2, tables=10, seed=1, jobs=1).margin > 0
