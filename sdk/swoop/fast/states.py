"""From the SDK's objects to a state."""

from collections.abc import Iterable

import numpy as np

from swoop.cards import DECK, Cards, Rank
from swoop.deal import Deal
from swoop.events import Moved
from swoop.fast import layout as at
from swoop.fast.chance import make_rng, recount, resample, unseen
from swoop.fast.engine import seat_at
from swoop.fast.layout import State
from swoop.inference import read_clues
from swoop.positions import lay_out
from swoop.rules import Rules, or_classic
from swoop.view import View


def new_state(players: int, rules: Rules | None = None) -> State:
    """With no cards yet: `deal` gives it those."""
    rules = or_classic(rules)
    decks = len(rules.pack(players)) // len(DECK)
    state = np.zeros(seat_at(players), np.int16)
    state[at.PLAYERS] = players
    state[at.DECKS] = decks
    state[at.FREE_PICKUP] = rules.free_pickup
    state[at.OVERFILL] = rules.overfill
    state[at.JOIN_FLIP] = rules.join_flip
    state[at.SWOOP_RANKS] = sum(1 << rank for rank in rules.swoop_ranks)
    state[at.SWOOP_SET] = rules.swoop_set
    state[at.STALL_MOVES] = rules.stall_moves
    state[at.OVER] = 1
    return state


def from_deal(deal: Deal) -> State:
    """With every card. A Deal has no history, so nothing counts as seen but what shows now."""
    state = _table(deal.players, deal.rules, deal)
    state[at.TO_MOVE] = deal.to_move
    state[at.OVER] = deal.over
    for seat in range(deal.players):
        _seat(state, seat, deal.cards(seat))
    return state


def from_view(view: View) -> State:
    """Of the seat to move. The hidden cards are one guess: `resample` makes others."""
    if not view.legal:
        raise ValueError("from_view needs the view of the seat that is to move")
    state = _table(len(view.seats), view.rules, view)
    state[at.TO_MOVE] = view.seat
    state[at.OVER] = 0
    for event in view.history:
        if isinstance(event, Moved):
            _add(state, event.cleared, at.SHOWN)
    hidden = 0
    for number, (seat, clues) in enumerate(zip(view.seats, read_clues(view), strict=True)):
        hand = view.hand if number == view.seat else (Rank.ACE,) * seat.hand_size
        base = _seat(state, number, lay_out(hand, seat.face_up, (Rank.ACE,) * seat.mystery))
        state[base + at.POSSIBLE] = sum(1 << rank for rank in clues.possible)
        _add(state, clues.known, base + at.KNOWN, at.SHOWN)
        hidden += seat.mystery
        if number != view.seat:
            hidden += seat.hand_size - len(clues.known)
    counts = [unseen(state, view.seat, rank) for rank in Rank]
    if min(counts) < 0 or sum(counts) < hidden:
        raise ValueError("this position has more cards than the pack")
    resample(state, view.seat, make_rng(0))
    return state


def _table(players: int, rules: Rules, now: Deal | View) -> State:
    state = new_state(players, rules)
    state[at.TOP] = now.pile[-1] if now.pile else 0
    state[at.PILE_SIZE] = len(now.pile)
    state[at.MUST_BEAT] = now.must_beat or 0
    state[at.MAY_JOIN] = now.may_join or 0
    state[at.QUIET] = now.quiet
    _add(state, now.pile, at.PILE, at.SHOWN)
    return state


def _seat(state: State, seat: int, cards: Cards) -> int:
    base = seat_at(seat)
    _add(state, cards.hand, base + at.HAND)
    _add(state, cards.face_up, base + at.FACE_UP, at.SHOWN)
    state[base + at.ON_TOP : base + at.LEFT] = [card or 0 for card in cards.face_up + cards.mystery]
    state[base + at.POSSIBLE] = at.ANY_RANK
    recount(state, base)
    return base


def _add(state: State, cards: Iterable[Rank | None], *runs: int) -> None:
    for card in filter(None, cards):
        for start in runs:
            state[start + card] += 1
