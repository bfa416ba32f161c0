"""A position is `pile CARDS | HAND+FACE_UP/MYSTERY`. T is a ten, and * a joker."""

from bot import MyBot

from swoop import Move, play_match
from swoop.testing import position


def test_it_sheds_its_highest_playable_rank():
    view = position("pile K9 | 477Q+3/2")
    assert MyBot().choose(view) == Move.parse("77")


def test_it_plays_a_whole_match():
    game = play_match([MyBot, MyBot, MyBot], seed=1)
    assert max(game.totals) >= 500
