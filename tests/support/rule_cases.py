"""Positions and matches from an independent implementation."""

import json
from pathlib import Path

import msgspec

from swoop import Cards, Deal, Rank, Rules
from swoop.moves import AnyMove


def cases(name):
    lines = (Path(__file__).parents[1] / "cases" / name).read_text().splitlines()
    return [json.loads(line) for line in lines]


def plain(value):
    return json.loads(msgspec.json.encode(value))


def deal_before(case):
    before = case["before"]
    return Deal(
        msgspec.convert(case["rules"], Rules),
        msgspec.convert(before["cards"], list[Cards]),
        before["to_move"],
        pile=[Rank(card) for card in before["pile"]],
        must_beat=Rank(before["must_beat"]) if before["must_beat"] else None,
        may_join=Rank(before["may_join"]) if before["may_join"] else None,
        quiet=before["quiet"],
    )


def check_step(case):
    before = case["before"]
    deal = deal_before(case)
    assert plain(deal.legal) == case["legal"]
    deal.step(msgspec.convert(case["move"], AnyMove))
    assert case["after"] == {
        "to_move": None if deal.over else deal.to_move,
        "pile": deal.pile,
        "must_beat": deal.must_beat,
        "may_join": deal.may_join,
        "quiet": deal.quiet,
        "cards": plain([deal.cards(seat) for seat in range(len(before["cards"]))]),
    }
    assert deal.stalled == case["stalled"]
    assert (list(deal.points) if deal.over else None) == case["points"]
