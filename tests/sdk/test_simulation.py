"""Matches in-process, and games sampled from what one seat knows."""

import random
from collections import Counter
from itertools import permutations

import pytest
import strategies
from hypothesis import given, settings
from hypothesis import strategies as st

from swoop import Bot, Cards, Game, IllegalMove, Move, Rank, Rules, Sampler, Scored, play_match
from swoop.game import game_with
from swoop.testing import position


def part_played(players, rules, seed, moves):
    """Flips and pickups are favoured, since those are what give a hand away."""
    rng = random.Random(seed)
    game = Game(players, rules, seed=seed)
    for _ in range(moves):
        after = game.copy()
        after.step(game.legal[-1] if rng.random() < 0.4 else rng.choice(game.legal))
        if after.over:
            break
        game = after
    return game


def cards_of(deal, players):
    return [
        (held.hand, sorted(filter(None, held.face_up)), sorted(filter(None, held.mystery)))
        for held in map(deal.cards, range(players))
    ]


def as_dealt(sample, seat):
    """Cards that a seat of a sampled game could have been dealt, given the flips that it made."""
    opening, *moves = sample.view(seat).history
    face_up = list(opening.face_up[seat])
    under = [None] * 4
    for event in (event for event in moves if event.seat == seat):
        for _ in range(event.move.face_up):
            face_up[face_up.index(event.move.rank)] = None
        if event.flipped:
            under[next(i for i in range(4) if not face_up[i] and not under[i])] = event.flipped
    rest = list(filter(None, sample.deal.cards(seat).mystery))
    return Cards(opening.hand, opening.face_up[seat], tuple(card or rest.pop() for card in under))


@settings(max_examples=150)
@given(strategies.players, strategies.rules, strategies.seeds, st.integers(0, 150))
def test_every_sample_could_have_led_to_the_view(players, rules, seed, moves):
    game = part_played(players, rules, seed, moves)
    view = game.view()
    sample = Sampler(view).game(random.Random(seed))
    assert sample.view() == view
    dealt = [as_dealt(sample, seat) for seat in range(players)]
    used = Counter(card for held in dealt for card in held.hand + held.face_up + held.mystery)
    assert used <= Counter(rules.pack(players))
    again = game_with(lambda _: dealt, players, rules)
    again._start_deal(view.deal)
    assert [again.step(event.move) for event in view.history[1:]] == list(view.history[1:])
    assert cards_of(again.deal, players) == cards_of(sample.deal, players)


class Stacked(random.Random):
    """Its shuffles bring chosen cards to the front: one of the orders that chance could give."""

    def __init__(self, *fronts):
        super().__init__(0)
        self.fronts = list(fronts)

    def shuffle(self, cards):
        front = self.fronts.pop(0) if self.fronts else []
        if Counter(front) <= Counter(cards):
            cards[:] = [*front, *(Counter(cards) - Counter(front)).elements()]
        else:
            super().shuffle(cards)


@settings(max_examples=150)
@given(st.integers(3, 4), strategies.rules, strategies.seeds, st.integers(0, 150))
def test_the_true_state_is_always_a_possible_sample(players, rules, seed, moves):
    game = part_played(players, rules, seed, moves)
    truth = cards_of(game.deal, players)
    sampler = Sampler(game.view())
    hidden = []
    for seat in set(range(players)) - {game.to_move}:
        opening, *history = game.view(seat).history
        unshown = Counter(opening.hand)
        taken = Counter()
        for event in (event for event in history if event.seat == seat):
            for _ in range(event.move.hand):
                source = taken if taken[event.move.rank] else unshown
                source[event.move.rank] -= 1
            taken.update(event.taken)
        hidden.append(list(unshown.elements()))
    mystery = [card for _, _, cards in truth for card in cards]
    orders = ([card for hand in order for card in hand] for order in permutations(hidden))
    assert any(cards_of(sampler.deal(Stacked(o, mystery)), players) == truth for o in orders)


def test_a_sample_does_not_depend_on_the_hidden_cards_and_varies():
    view = part_played(4, Rules(), 1, 30).view()
    other = Sampler(view).game(random.Random(1)).view()

    def sampled(view, seed):
        return cards_of(Sampler(view).deal(random.Random(seed)), 4)

    assert sampled(view, 2) == sampled(other, 2)
    assert sampled(other, 2) != sampled(view, 3)


def test_a_sampled_game_plays_on_to_the_target():
    rng = random.Random(1)
    game = Sampler(position("pile Q9 deal 2 | 47+3/2 =300 | #5/1 | #2")).game(rng)
    assert (game.totals, game.deal_number) == ((300, 0, 0), 2)
    while not game.over:
        game.step(rng.choice(game.legal))
    assert max(game.totals) >= 500


def test_an_impossible_position_is_refused():
    with pytest.raises(ValueError, match="more cards than the pack"):
        Sampler(position("KKKKKKKKK"))


class Diarist(Bot):
    scores = 0

    def observe(self, event):
        if isinstance(event, Scored):
            Diarist.scores += 1

    def choose(self, view):
        return self.rng.choice(view.legal)


def test_observers_hear_of_every_deal_and_a_seed_fixes_the_match():
    game = play_match([Diarist] * 3, seed=4)
    assert Diarist.scores == 3 * (game.deal_number + 1)
    assert game.totals == play_match([Diarist] * 3, seed=4).totals
    assert game.totals != play_match([Diarist] * 3, seed=5).totals


def test_mistakes_are_raised():
    class Cheat(Bot):
        def choose(self, view):
            return Move.play(Rank.KING, 30)

    with pytest.raises(IllegalMove, match="in your hand"):
        play_match([Cheat] * 3)
    with pytest.raises(TypeError, match="takes classes"):
        play_match([Cheat()] * 3)
