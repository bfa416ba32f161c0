"""The cards of a review's example, for a page to lay out. Each is a character; "?" is a back."""

from typing import NamedTuple

from arena.results.review.habits import Example
from swoop import Move, Rules
from swoop.cards import write_cards
from swoop.testing import position

_OF_THE_PILE = 8  # from its top


class ExampleCards(NamedTuple):
    pile: str
    pile_size: int
    table: str  # its face-up cards, and each mystery card that they do not cover
    hand: str
    played: str
    better: str
    swoop_cards: str


def as_cards(example: Example, rules: Rules) -> ExampleCards:
    view = position(example.position, rules)
    uncovered = max(0, view.me.mystery - len(view.me.face_up))
    return ExampleCards(
        pile=write_cards(view.pile[-_OF_THE_PILE:]),
        pile_size=len(view.pile),
        table=write_cards(view.me.face_up) + "?" * uncovered,
        hand=write_cards(view.hand),
        played=_cards_of(Move.parse(example.played)),
        better=_cards_of(Move.parse(example.better)),
        swoop_cards=write_cards(rules.swoop_ranks),
    )


def _cards_of(move: Move) -> str:
    if move.kind == "play":
        return write_cards([move.rank] * move.count)
    return "?" if move.kind == "flip" else ""
