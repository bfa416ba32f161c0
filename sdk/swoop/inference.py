"""What the moves of a deal prove about each hand. It assumes only that the moves were legal."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from swoop.cards import Rank
from swoop.events import Dealt, Moved
from swoop.view import View


@dataclass
class Clues:
    """A hand is its `known` cards, and some *hidden* ones: dealt to it, and not yet shown."""

    face_up: list[Rank]
    known: list[Rank] = field(default_factory=list)  # picked up, and not played since
    shown: list[Rank] = field(default_factory=list)  # once hidden, and since played
    possible: set[Rank] = field(default_factory=lambda: set(Rank))  # for every hidden card
    needed: list[set[Rank]] = field(default_factory=list)  # some hidden card is in each of these

    def played(self, rank: Rank, from_hand: int, from_table: int) -> None:
        for _ in range(from_table):
            self.face_up.remove(rank)
        for _ in range(from_hand):
            if rank in self.known:
                self.known.remove(rank)
            else:
                self.shown.append(rank)
                self.needed = [ranks for ranks in self.needed if rank not in ranks]

    def had_one_of(self, ranks: set[Rank]) -> None:
        if ranks.isdisjoint(self.known + self.face_up):
            self.needed.append(ranks)


def read_clues(view: View) -> list[Clues]:
    """By seat. A view without a history gives none."""
    opening = view.history[0] if view.history else None
    if not isinstance(opening, Dealt):
        return [Clues(list(seat.face_up)) for seat in view.seats]
    clues = [Clues(list(cards)) for cards in opening.face_up]
    moves = [event for event in view.history if isinstance(event, Moved)]
    for number, event in enumerate(moves):
        mover = clues[event.seat]
        move = event.move
        if move.kind == "play":
            mover.played(move.rank, move.hand, move.face_up)
        elif move.kind == "pickup":
            top = event.taken[-1]
            too_high = {rank for rank in Rank if rank > top and rank not in view.rules.swoop_ranks}
            mover.had_one_of(too_high)
            if not view.rules.free_pickup:
                mover.possible &= too_high
        mover.known += event.taken
        if event.flipped and view.rules.join_flip and not event.cleared:
            if _could_join(moves, number, view):
                mover.had_one_of({event.flipped})
            else:
                mover.possible.discard(event.flipped)
    return clues


def _could_join(moves: Sequence[Moved], flip: int, view: View) -> bool:
    if flip + 1 < len(moves):
        return moves[flip + 1].seat == moves[flip].seat
    return view.may_join is not None
