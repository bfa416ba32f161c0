"""The plain facts of a position, by which a habit or a rule says when. It does no I/O.

Each is held as the Python that an author is given for it, so what is tried is what is pasted.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from arena.referee.advised import as_function
from swoop import View

FACTS = {
    "a rival has three cards or fewer": "rivals_fewest <= 3",
    "a rival has six cards or fewer": "rivals_fewest <= 6",
    "a rival has ten cards or fewer": "rivals_fewest <= 10",
    "every rival has over six cards": "rivals_fewest > 6",
    "every rival has over ten cards": "rivals_fewest > 10",
    "it has six cards or fewer": "my_card_count <= 6",
    "it has over twelve cards": "my_card_count > 12",
    "it has face-up cards left": "view.me.face_up",
    "the pile is empty": "not view.pile",
    "the pile is not empty": "view.pile",
    "the pile has one card or none": "len(view.pile) <= 1",
    "the pile has two cards or fewer": "len(view.pile) <= 2",
    "the pile has three cards or more": "len(view.pile) >= 3",
    "the pile has five cards or more": "len(view.pile) >= 5",
    "the pile is empty, or has a jack or higher on top": "(not view.pile or view.top >= 11)",
    "the pile is empty, or has a 7 or higher on top": "(not view.pile or view.top >= 7)",
    "the pile has a 7 or higher on top": "view.pile and view.top >= 7",
    "the pile has a 6 or lower on top": "view.pile and view.top <= 6",
    "the pile has a 3 or lower on top": "view.pile and view.top <= 3",
}
_COUNTS = {
    "rivals_fewest": [
        "rival_seats = [seat for seat in view.seats if seat is not view.me]",
        "rivals_fewest = min(s.hand_size + len(s.face_up) + s.mystery for s in rival_seats)",
    ],
    "my_card_count": ["my_card_count = len(view.hand) + len(view.me.face_up) + view.me.mystery"],
}


def counts_for(facts: Iterable[str]) -> list[str]:
    """The lines that must come before these facts."""
    tests = " ".join(FACTS[fact] for fact in facts)
    return [line for name, lines in _COUNTS.items() if name in tests for line in lines]


def situations(view: View) -> frozenset[str]:
    return frozenset(fact for fact, holds in zip(FACTS, _all_facts()(view), strict=True) if holds)


@cache
def _all_facts() -> Callable[[View], Any]:
    return as_function("\n".join([*counts_for(FACTS), f"return {', '.join(FACTS.values())}"]))
