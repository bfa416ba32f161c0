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
    rules, state = or_classic(rules), np.zeros(seat_at(max(0, players)), np.int16)
    decks = len(rules.pack(players)) // len(DECK)
    switches = rules.free_pickup, rules.overfill, rules.join_flip
    swoops = sum(1 << rank for rank in rules.swoop_ranks), rules.swoop_set
    state[: at.TO_MOVE] = players, decks, *switches, *swoops, rules.stall_moves
    state[at.OVER] = 1
    return state


def from_deal(deal: Deal) -> State:
    """With every card. A Deal has no history, so nothing counts as seen but what shows now."""
    state = _table(deal.players, deal.rules, deal)
    state[at.TO_MOVE], state[at.OVER] = deal.to_move, deal.over
    for seat in range(deal.players):
        _seat(state, seat, deal.cards(seat))
    return state


def from_view(view: View) -> State:
    """Of the seat to move. The hidden cards are one guess: `resample` makes others."""
    if not view.legal:
        raise ValueError("from_view needs the view of the seat that is to move")
    state, hidden = _table(len(view.seats), view.rules, view), 0
    state[at.TO_MOVE], state[at.OVER] = view.seat, 0
    for event in view.history:
        _add(state, event.cleared if isinstance(event, Moved) else (), at.SHOWN)
    for number, (seat, clues) in enumerate(zip(view.seats, read_clues(view), strict=True)):
        hand = view.hand if number == view.seat else (Rank.ACE,) * seat.hand_size
        own = _seat(state, number, lay_out(hand, seat.face_up, (Rank.ACE,) * seat.mystery))
        state[own + at.POSSIBLE] = sum(1 << rank for rank in clues.possible)
        _add(state, clues.known, own + at.KNOWN, at.SHOWN)
        hidden += seat.mystery + (number != view.seat) * (seat.hand_size - len(clues.known))
    counts = [unseen(state, view.seat, rank) for rank in Rank]
    if min(counts) < 0 or sum(counts) < hidden:
        raise ValueError("this position has more cards than the pack")
    resample(state, view.seat, make_rng(0))
    return state


def _table(players: int, rules: Rules, now: Deal | View) -> State:
    state = new_state(players, rules)
    state[at.TOP], state[at.PILE_SIZE] = now.pile[-1] if now.pile else 0, len(now.pile)
    state[at.MUST_BEAT], state[at.MAY_JOIN] = now.must_beat or 0, now.may_join or 0
    state[at.QUIET] = now.quiet
    _add(state, now.pile, at.PILE, at.SHOWN)
    return state


def _seat(state: State, seat: int, cards: Cards) -> int:
    own = seat_at(seat)
    _add(state, cards.hand, own + at.HAND)
    _add(state, cards.face_up, own + at.FACE_UP, at.SHOWN)
    state[own + at.ON_TOP : own + at.LEFT] = [card or 0 for card in cards.face_up + cards.mystery]
    state[own + at.POSSIBLE] = at.ANY_RANK
    recount(state, own)
    return own


def _add(state: State, cards: Iterable[Rank | None], *runs: int) -> None:
    for card in filter(None, cards):
        for start in runs:
            state[start + card] += 1
