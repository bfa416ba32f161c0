"""The plain facts of a position by which a habit's sentence says when. It does no I/O."""

from swoop import Seat, View


def situations(view: View) -> frozenset[str]:
    fewest = min(_cards(seat) for number, seat in enumerate(view.seats) if number != view.seat)
    top = view.top or 0
    facts = {
        "a rival has three cards or fewer": fewest <= 3,
        "a rival has six cards or fewer": fewest <= 6,
        "a rival has ten cards or fewer": fewest <= 10,
        "every rival has over ten cards": fewest > 10,
        "it has six cards or fewer": _cards(view.me) <= 6,
        "it has over twelve cards": _cards(view.me) > 12,
        "it has face-up cards left": bool(view.me.face_up),
        "the pile is empty": not view.pile,
        "the pile is not empty": bool(view.pile),
        "the pile has two cards or fewer": len(view.pile) <= 2,
        "the pile has five cards or more": len(view.pile) >= 5,
        "the pile is empty, or has a jack or higher on top": not view.pile or top >= 11,
        "the pile has a 7 or higher on top": top >= 7,
        "the pile has a 6 or lower on top": 0 < top <= 6,
        "the pile has a 3 or lower on top": 0 < top <= 3,
    }
    return frozenset(words for words, holds in facts.items() if holds)


def _cards(seat: Seat) -> int:
    return seat.hand_size + len(seat.face_up) + seat.mystery
