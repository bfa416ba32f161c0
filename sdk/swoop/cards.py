"""Cards. Suits have no effect in Swoop, so a card is its rank."""

from collections.abc import Iterable
from enum import IntEnum

from msgspec import Struct

HAND_SIZE = 11
SLOTS = 4
CARDS_EACH = HAND_SIZE + 2 * SLOTS
SYMBOLS = "A23456789TJQK*"


class Rank(IntEnum):
    """A card. Ace is low."""

    ACE = 1
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13
    JOKER = 14

    def __repr__(self) -> str:
        return f"Rank.{self.name}"


_SUIT = tuple(rank for rank in Rank if rank != Rank.JOKER)
DECK = _SUIT * 4 + (Rank.JOKER,) * 2


class Cards(Struct, frozen=True):
    """All that one seat has. Face-up card `i` lies on mystery card `i`; None is an empty slot."""

    hand: tuple[Rank, ...]
    face_up: tuple[Rank | None, ...]
    mystery: tuple[Rank | None, ...]


def write_cards(cards: Iterable[Rank]) -> str:
    """One character a card, such as `A77TK*`."""
    return "".join(SYMBOLS[card - 1] for card in cards)


def read_cards(text: str) -> tuple[Rank, ...]:
    """The reverse of `write_cards`. Lower case and `10` are understood too."""
    symbols = text.upper().replace("10", "T")
    for symbol in symbols:
        if symbol not in SYMBOLS:
            raise ValueError(
                f"{symbol!r} is not a card. Cards are A 2-9 T J Q K, and * for a joker"
            )
    return tuple(Rank(SYMBOLS.index(symbol) + 1) for symbol in symbols)


def spoken(rank: Rank, count: int = 1) -> str:
    """A rank as it is said: `7`, `7s`, `queen`, `queens`."""
    word = str(rank.value) if Rank.TWO <= rank <= Rank.TEN else rank.name.lower()
    return word if count == 1 else word + "s"
