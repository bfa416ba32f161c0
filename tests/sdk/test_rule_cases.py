"""The engine against positions and matches from an independent implementation."""

import msgspec
import pytest
from rule_cases import cases, check_step

from swoop import Cards, Rules, Scored
from swoop.game import game_with, places
from swoop.moves import AnyMove


@pytest.mark.parametrize("case", cases("steps.jsonl"), ids=lambda case: case["case"])
def test_step(case):
    check_step(case)


@pytest.mark.parametrize("match", cases("matches.jsonl"), ids=lambda match: match["match"])
def test_match(match):
    game = game_with(
        lambda number: msgspec.convert(match["deals"][number]["cards"], list[Cards]),
        len(match["seats"]),
        msgspec.convert(match["rules"], Rules),
    )
    for deal in match["deals"]:
        assert game.to_move == deal["first"]
        for move in deal["moves"]:
            assert game.to_move == move["seat"]
            game.step(msgspec.convert(move, AnyMove))
        scores = [event for event in game.news(0) if isinstance(event, Scored)]
        assert scores == [Scored(tuple(deal["points"]), deal["stalled"])]
    assert game.over
    assert list(game.totals) == match["totals"]
    assert list(places(game.totals, match["forfeits"])) == match["places"]
