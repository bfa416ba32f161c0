"""Moves, and their notation: `77` from the hand, `+7` face up, `77+7` both, `flip`."""

from functools import lru_cache
from operator import index
from typing import TYPE_CHECKING, ClassVar, Literal

from msgspec import Struct

from swoop.cards import Rank, read_cards, write_cards


class IllegalMove(ValueError):
    """A move that the rules do not allow. The message says why."""


class Move(Struct, frozen=True, tag_field="kind", gc=False):
    """One move. Take it from `view.legal`, or make it with `Move.play` or `Move.parse`."""

    kind: ClassVar[Literal["play", "flip", "pickup", "done"]]

    @property
    def rank(self) -> Rank:
        """The rank that a play puts on the pile."""
        raise AttributeError(f"a {self.kind} has no rank. `view.plays` holds only the plays")

    @property
    def hand(self) -> int:
        """How many cards a play takes from the hand."""
        return 0

    @property
    def face_up(self) -> int:
        """How many face-up cards a play takes."""
        return 0

    @property
    def count(self) -> int:
        """How many cards a play takes in all."""
        return self.hand + self.face_up

    @staticmethod
    def play(rank: int, hand: int = 0, face_up: int = 0) -> "Move":
        """A play. Any kind of integer will do, numpy's included."""
        return Play(Rank(index(rank)), index(hand), index(face_up))

    @staticmethod
    def parse(text: str) -> "Move":
        """The move that `str(move)` writes."""
        return _parse(text)

    def __str__(self) -> str:
        return self.kind

    def __repr__(self) -> str:
        return f"Move.parse({str(self)!r})"


# One class a kind, so that msgspec reads and writes the wire's shapes with no Python in between.
class Play(Move, frozen=True, tag="play"):
    kind = "play"
    rank: Rank
    hand: int
    face_up: int

    def __hash__(self) -> int:
        """msgspec's has its class's address in it, so a set's order would vary from run to run."""
        return self.rank + 16 * self.face_up + 128 * self.hand

    def __str__(self) -> str:
        # A bot may claim any numbers, and those of no real play are not spelt out.
        sane = 0 <= self.hand <= 64 and 0 <= self.face_up <= 64 and self.count
        if not (sane and Rank.ACE <= self.rank <= Rank.JOKER):
            return f"play({self.rank}, hand={self.hand}, face_up={self.face_up})"
        card = write_cards([self.rank])
        if self.face_up:
            return f"{card * self.hand}+{card * self.face_up}"
        return card * self.hand


class Flip(Move, frozen=True, tag="flip"):
    kind = "flip"

    def __hash__(self) -> int:
        return 15


class Pickup(Move, frozen=True, tag="pickup"):
    kind = "pickup"

    def __hash__(self) -> int:
        return 31


class Done(Move, frozen=True, tag="done"):
    kind = "done"

    def __hash__(self) -> int:
        return 47


FLIP = Flip()
PICKUP = Pickup()
DONE = Done()

if TYPE_CHECKING:
    AnyMove = Move
else:
    AnyMove = Play | Flip | Pickup | Done  # how a field tells msgspec that it holds a Move


@lru_cache(maxsize=4096)
def _parse(text: str) -> Move:
    word = "".join(text.lower().split())
    for move in (FLIP, PICKUP, DONE):
        if word == move.kind:
            return move
    hand, _, face_up = word.partition("+")
    try:
        from_hand = read_cards(hand)
        from_table = read_cards(face_up)
        (rank,) = set(from_hand + from_table)  # a ValueError too, unless there is just one rank
    except ValueError:
        raise ValueError(
            f"{text!r} is not a move. Write flip, pickup, done, or cards of one rank: "
            "77 from the hand, +7 face up, 77+7 for both"
        ) from None
    return Play(rank, len(from_hand), len(from_table))
