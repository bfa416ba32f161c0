"""Read a view from one line of text, such as `pile Q99 | A477K+39/3 =120 | #5+2Q/4 | #11/2`.

First comes the table: any of `pile`, `beat`, `join`, `quiet` and `deal`, each with its value. Then
the seats in order, each as hand, `+` face-up cards, `/` number of mystery cards and `=` total.
The viewer's hand is spelt out (`-` if empty); another's is `#` and its size.
"""

import re

from swoop.cards import SLOTS, Cards, Rank, read_cards, write_cards
from swoop.deal import Deal
from swoop.rules import MAX_PLAYERS, MIN_PLAYERS, Rules
from swoop.view import Seat, View

_WORDS = ("pile", "beat", "join", "quiet", "deal")
_SEAT = re.compile(r"(?:#(\d{1,3})|-|([^#+/=-]*))(?:\+([^/=]*))?(?:/(\d))?(?:=(\d{1,7}))?")
_STRANGER = "#11/4"


def read_position(text: str, rules: Rules) -> View:
    """The view of the seat whose hand is spelt out, with that seat to move."""
    parts = [part.strip() for part in text.split("|")]
    table = _table(parts.pop(0)) if parts[0].lower().startswith(_WORDS) else {}
    parts += [_STRANGER] * (MIN_PLAYERS - len(parts))
    seats, hands = zip(*map(_seat, parts), strict=True)
    viewers = [number for number, hand in enumerate(hands) if hand is not None]
    if len(viewers) != 1 or len(seats) > MAX_PLAYERS:
        raise ValueError(
            f"a position has up to {MAX_PLAYERS} seats, and spells out the hand of exactly one: "
            "pile Q99 | A477K+39/3 | #5+2Q/4 | #11/2"
        )
    pile = read_cards(table.get("pile", "").strip("-"))
    must_beat = _rank(table.get("beat"))
    may_join = _rank(table.get("join"))
    _check_pile(pile, rules, must_beat, may_join)
    viewer = viewers[0]
    quiet = int(table.get("quiet", 0))
    hand = tuple(sorted(hands[viewer]))
    # The cards that the viewer cannot see have no bearing on its legal moves.
    cards = lay_out(hand, seats[viewer].face_up, (Rank.ACE,) * seats[viewer].mystery)
    legal = Deal(rules, [cards], pile=pile, must_beat=must_beat, may_join=may_join).legal
    if not legal:
        raise ValueError("the viewer has no legal move in this position, so it cannot arise")
    return View(
        rules=rules,
        seat=viewer,
        deal=int(table.get("deal", 0)),
        hand=hand,
        pile=pile,
        must_beat=must_beat,
        may_join=may_join,
        quiet=quiet,
        seats=seats,
        legal=legal,
        history=(),
    )


def lay_out(hand: tuple[Rank, ...], face_up: tuple[Rank, ...], mystery: tuple[Rank, ...]) -> Cards:
    """Put a seat's table cards into slots. Which slots they are makes no difference to play."""
    empty = (None,) * SLOTS
    return Cards(hand, (*face_up, *empty)[:SLOTS], (*mystery, *empty)[:SLOTS])


def _table(text: str) -> dict[str, str]:
    words = text.lower().split()
    if len(words) % 2 or not set(words[::2]) <= set(_WORDS):
        raise ValueError(
            f"cannot read {text!r}. Give any of {', '.join(_WORDS)}, each with a value"
        )
    return dict(zip(words[::2], words[1::2], strict=True))


def _rank(text: str | None) -> Rank | None:
    cards = read_cards(text or "")
    if len(cards) > 1:
        raise ValueError(f"beat and join take one card, not {text!r}")
    return cards[0] if cards else None


def _seat(text: str) -> tuple[Seat, tuple[Rank, ...] | None]:
    """The seat, and its hand if that is spelt out."""
    match = _SEAT.fullmatch("".join(text.split()))
    if not match:
        raise ValueError(f"cannot read the seat {text!r}. Write it like A477K+39/3, or #5+2Q/4")
    size, cards, table, covered, total = match.groups()
    hand = read_cards(cards or "")
    face_up = read_cards(table or "")
    mystery = int(covered or len(face_up))
    if not len(face_up) <= mystery <= SLOTS:
        raise ValueError(
            f"in {text!r}, each face-up card must lie on one of at most {SLOTS} mystery cards"
        )
    seat = Seat(int(size or len(hand)), face_up, mystery, int(total or 0))
    return seat, (None if size else hand)


def _check_pile(
    pile: tuple[Rank, ...], rules: Rules, must_beat: Rank | None, may_join: Rank | None
) -> None:
    if list(pile) != sorted(pile, reverse=True):
        raise ValueError("a pile never rises. Write it from the bottom card up, such as Q99")
    if any(card in rules.swoop_ranks or pile.count(card) >= rules.swoop_set for card in pile):
        raise ValueError(f"the pile {write_cards(pile)} would have been cleared by a swoop")
    if (must_beat and pile) or (may_join and pile[-1:] != (may_join,)):
        raise ValueError("beat goes with an empty pile, and join with the top card of the pile")
