"""What must hold at every move of every game."""

import random
from collections import Counter

import pytest
from hypothesis import given
from strategies import players, rules, seeds

from swoop import Cards, Game, IllegalMove, Move, Rank
from swoop.game import game_with


def cards_in_play(deal):
    """Lowest first."""
    cards = list(deal.pile)
    for held in map(deal.cards, range(deal.players)):
        cards += held.hand + held.face_up + held.mystery
    return sorted(filter(None, cards))


@given(rules, players, seeds)
def test_cards_are_conserved_a_move_is_always_legal_and_the_match_ends(rules, players, seed):
    game = Game(players, rules, seed=seed)
    rng = random.Random(seed)
    deal = None
    for _ in range(100_000):
        if deal is not game.deal:
            deal = game.deal
            before = cards_in_play(deal)
            assert Counter(before) <= Counter(rules.pack(players))
        assert game.legal
        event = game.step(rng.choice(game.legal))
        after = cards_in_play(deal)
        assert sorted([*after, *event.cleared]) == before
        before = after
        assert deal.pile == sorted(deal.pile, reverse=True)
        if game.over:
            break
    assert game.over
    assert max(game.totals) >= rules.target


@given(rules, players, seeds)
def test_swapping_cards_that_a_seat_cannot_know_changes_nothing_that_it_sees(rules, players, seed):
    rng = random.Random(seed)
    game = Game(players, rules, seed=seed)
    deal = game.deal
    me = rng.randrange(players)
    dealt = [deal.cards(seat) for seat in range(players)]
    moves = []
    seen = []
    unplayed = [Counter(cards.hand) for cards in dealt]
    for _ in range(rng.randrange(60)):
        move = rng.choice(game.legal)
        trial = deal.copy()
        event = trial.step(move)
        # Another's pickup or flip can show which ranks it lacks: those cards are partly known.
        telling = move.kind == "pickup" or (move.kind == "flip" and rules.join_flip)
        if trial.over or (telling and event.seat != me):
            break
        game.step(move)
        if move.kind == "play":
            unplayed[event.seat] -= Counter({move.rank: move.hand})
        moves.append(move)
        seen.append((game.view(me), game.news(me)))

    def swapped(seat, cards):
        hand = list(cards.hand)
        if seat != me:
            for card in unplayed[seat].elements():
                hand.remove(card)
        hand += rng.choices(list(Rank), k=len(cards.hand) - len(hand))
        left = deal.cards(seat).mystery
        mystery = [rng.choice(list(Rank)) if left[i] else cards.mystery[i] for i in range(4)]
        return Cards(tuple(hand), cards.face_up, tuple(mystery))

    other = [swapped(seat, cards) for seat, cards in enumerate(dealt)]
    assert other != dealt
    twin = game_with(lambda _: other, players, rules)
    for move, expected in zip(moves, seen, strict=True):
        twin.step(move)
        assert (twin.view(me), twin.news(me)) == expected


@given(rules, players, seeds)
def test_an_illegal_move_is_refused_and_changes_nothing(rules, players, seed):
    game = Game(players, rules, seed=seed)
    rng = random.Random(seed)
    words = [Move.parse(word) for word in ("flip", "pickup", "done")]
    while game.deal_number == 0 and not game.over:
        play = Move.play(rng.randint(1, 14), rng.randint(-1, 3), rng.randint(0, 2))
        before = game.view()
        for move in {play, *words} - set(game.legal):
            with pytest.raises(IllegalMove, match="is illegal: "):
                game.step(move)
        assert game.view() == before
        game.step(rng.choice(game.legal))


@given(rules, players, seeds)
def test_a_copy_plays_on_alone_and_alike(rules, players, seed):
    def finish(game):
        rng = random.Random(seed)
        while not game.over:
            game.step(rng.choice(game.legal))
        return game.totals, game.news(1)

    game = Game(players, rules, seed=seed)
    before = game.view()
    ending = finish(game.copy())
    assert game.view() == before
    assert finish(game) == ending
