"""Views and moves as arrays and numbers. A test holds `Batch` to exactly the same."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from swoop.actions import action_count, to_action, to_move
from swoop.cards import Rank
from swoop.events import Moved
from swoop.inference import read_clues
from swoop.moves import Move
from swoop.rules import Rules, or_classic
from swoop.view import View

# Counts are scaled to lie near 1, by powers of two, which round nothing.
CARD = 1 / 4
CARDS = 1 / 16
REWARD = 1 / 64
TABLE_SIZE = 4 * len(Rank) + 5
SEAT_SIZE = 2 * len(Rank) + 3


class Codec:
    """docs/reference/training-reference.md gives the layout of an observation."""

    def __init__(self, players: int = 4, rules: Rules | None = None) -> None:
        self.players = players
        self.rules = or_classic(rules)
        self.actions = action_count(players, self.rules)
        self.size = TABLE_SIZE + SEAT_SIZE * players
        self._pack = _counts(self.rules.pack(players))

    def observe(self, view: View) -> NDArray[np.float32]:
        self._check(view)
        known = [_counts(clues.known) for clues in read_clues(view)]
        face_up = [_counts(seat.face_up) for seat in view.seats]
        hand = _counts(view.hand)
        pile = _counts(view.pile)
        cleared = _counts(
            card for event in view.history if isinstance(event, Moved) for card in event.cleared
        )
        unseen = self._pack - hand - pile - cleared - sum(face_up) - sum(known) + known[view.seat]
        facts = [
            len(view.pile) * CARDS,
            view.pile.count(view.top) * CARD if view.top else 0,
            (view.must_beat or 0) * CARDS,
            bool(view.may_join),
            view.quiet / view.rules.stall_moves,
        ]
        parts = [
            hand * CARD,
            pile * CARD,
            _counts(view.pile[-1:]),
            unseen * CARD / 2,
            np.array(facts),
        ]
        for number in [*range(view.seat, self.players), *range(view.seat)]:
            seat = view.seats[number]
            sizes = (
                seat.hand_size * CARDS,
                seat.mystery * CARD,
                (seat.mystery - len(seat.face_up)) * CARD,
            )
            parts += [face_up[number] * CARD, known[number] * CARD, np.array(sizes)]
        return np.concatenate(parts, dtype=np.float32)

    def mask(self, view: View) -> NDArray[np.int8]:
        """1 for each legal action."""
        self._check(view)
        mask = np.zeros(self.actions, np.int8)
        mask[list(map(to_action, view.legal))] = 1
        return mask

    def action(self, move: Move) -> int:
        return to_action(move)

    def move(self, action: int) -> Move:
        if not 0 <= action < self.actions:
            raise ValueError(f"an action is from 0 to {self.actions - 1}, not {action}")
        return to_move(action)

    def _check(self, view: View) -> None:
        if len(view.seats) != self.players or view.rules.decks != self.rules.decks:
            raise ValueError(
                f"this Codec is for {self.players} players and its own decks, and the view has "
                f"{len(view.seats)}. Make one with Codec(self.players, self.rules)"
            )


def rewards(points: Sequence[int]) -> list[float]:
    """By seat: its lead over the others' mean. They add up to 0."""
    seats = len(points)
    return [(sum(points) - seats * penalty) / (seats - 1) * REWARD for penalty in points]


def _counts(cards: Iterable[Rank]) -> NDArray[np.float64]:
    return np.bincount(np.fromiter(cards, np.int64), minlength=len(Rank) + 1)[1:].astype(np.float64)
