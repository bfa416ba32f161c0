"""A position as the browser is sent it. The engine works out everything, so a page only draws."""

from typing import Any

from arena.results.replay.narration import tell_move
from arena.results.replay.playback import Frame
from swoop import Cards
from swoop.cards import write_cards


def frame_data(frame: Frame, viewer: int | None = None, by_referee: bool = False) -> dict[str, Any]:
    """With a `viewer`, the whole table as that seat knows it; or else only what changed."""
    moved, seats = frame.moved, [_cards(own, viewer, seat) for seat, own in enumerate(frame.cards)]
    whole = (
        {"seats": seats, "totals": frame.totals, "deal": frame.deal + 1}
        if viewer is not None
        else {}
    )
    if moved is None:
        return {"dealt": seats, "next": frame.to_move} | whole
    optional = {
        "laid": 1 if moved.flipped else moved.move.count,
        "taken": write_cards(moved.taken),
        "cleared": write_cards(moved.cleared),
        "faults": [(fault.seat, fault.kind) for fault in frame.faults],
        "referee": by_referee,
        "points": frame.scored and frame.scored.points,
        "totals": frame.scored and frame.totals,
        "stalled": frame.scored and frame.scored.stalled,
    }
    return {
        "seat": moved.seat,
        "did": tell_move(moved, aloud=True),
        "cards": seats[moved.seat],
        "pile": write_cards(frame.pile),
        "next": frame.to_move,
        **{key: value for key, value in optional.items() if value},
        **whole,
    }


def _cards(own: Cards, viewer: int | None, seat: int) -> str:
    """Hand, face-up slots and mystery slots, such as `A47K 3-9- 25J-`. A hidden card is `?`."""
    hand = write_cards(own.hand) if viewer in (None, seat) else "?" * len(own.hand)
    face_up = "".join(write_cards([card]) if card else "-" for card in own.face_up)
    mystery = (
        write_cards([card]) if card and viewer is None else "?" if card else "-"
        for card in own.mystery
    )
    return f"{hand} {face_up} {''.join(mystery)}"
