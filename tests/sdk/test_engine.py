"""Refusals, options, notation and dealing."""

from collections import Counter

import numpy as np
import pytest

from swoop import Cards, Deal, Game, IllegalMove, Move, Rank, Rules
from swoop.cards import read_cards, write_cards
from swoop.dealer import bot_seed, deal_cards, table_secret
from swoop.game import places

CLASSIC, OPEN = Rules(), Rules.preset("open")


def position(rules, hand, face_up="2345", pile="", **rest):
    slots = (*read_cards(face_up), *[None] * (4 - len(face_up)))
    cards = Cards(read_cards(hand), slots, read_cards("6666"))
    return Deal(rules, [cards] * 3, pile=read_cards(pile), **rest)


@pytest.mark.parametrize(
    ("deal", "move", "reason"),
    [
        (position(CLASSIC, "7Q", pile="9"), "Q", "queens are too high for the 9 on top"),
        (position(CLASSIC, "7"), "77", "you have only 1 7 in your hand"),
        (position(CLASSIC, "7"), "+7", "you have no 7s face up"),
        (position(CLASSIC, "TT"), "TT", "swoop cards are played one at a time"),
        (position(OPEN, "777", pile="77"), "777", "at most 4 7s, and this would make 5"),
        (position(CLASSIC, "7"), "flip", "mystery cards are all covered"),
        (position(CLASSIC, "7"), "pickup", "the pile is empty"),
        (position(CLASSIC, "7K", pile="9"), "pickup", "only when you have nothing to play"),
        (position(OPEN, "7", pile="9"), "pickup", "a card that is too high"),
        (position(OPEN, "", "", pile="9"), "pickup", "you must flip"),
        (position(CLASSIC, "7"), "done", "done only ends a turn"),
        (position(OPEN, "7TK", must_beat=Rank.NINE), "T", "an ordinary rank above 9"),
        (position(OPEN, "7T", pile="7", may_join=Rank.SEVEN), "T", "only add 7s, or say done"),
    ],
)
def test_an_illegal_move_says_why(deal, move, reason):
    with pytest.raises(IllegalMove, match=reason):
        deal.step(Move.parse(move))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"swoop_ranks": (10,)}, "must include the joker"),
        ({"swoop_set": 1}, "swoop_set must be from 2"),
        ({"target": 0}, "target must be from 1"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        Rules(**options)


def test_the_pack_fits_the_table():
    assert [len(CLASSIC.pack(n)) // 54 for n in range(3, 9)] == [2, 2, 3, 3, 4, 4]
    with pytest.raises(ValueError, match="Use 3 or more"):
        Game(6, Rules(decks=2))
    with pytest.raises(ValueError, match="3 to 8 players"):
        Game(2)


def test_ties_share_a_place_and_forfeits_come_last():
    assert places([10, 10, 500, 30]) == (1, 1, 4, 3)
    assert places([10, 20, 500, 30], forfeits=[0, 3]) == (3, 1, 2, 3)


@pytest.mark.parametrize("text", ["77", "+K", "AA+A", "*", "T", "flip", "pickup", "done"])
def test_the_notation_reads_what_it_writes(text):
    move = Move.parse(text)
    assert str(move) == text
    assert eval(repr(move)) == move


def test_a_play_may_be_made_of_numpy_integers():
    assert Move.play(np.int64(7), np.int8(2), np.uint8(1)) == Move.parse("77+7")


def test_deals_and_seeds_never_change():
    secret = table_secret("fixed", 1)
    cards = deal_cards(secret, 0, 3, CLASSIC)[0]
    assert [write_cards(part) for part in (cards.hand, cards.face_up, cards.mystery)] == [
        "334455789JQ",
        "9583",
        "2K42",
    ]
    assert bot_seed(secret, 2) == 7620639327568656


def test_the_shuffle_is_even():
    deals = (deal_cards(b"even", number, 3, CLASSIC) for number in range(5400))
    counts = Counter(deal[2].mystery[3] for deal in deals)
    expected = {rank: 200 if rank == Rank.JOKER else 400 for rank in Rank}
    chi_square = sum((counts[rank] - n) ** 2 / n for rank, n in expected.items())
    assert chi_square < 34.5  # the 99.9th percentile with 13 degrees of freedom
