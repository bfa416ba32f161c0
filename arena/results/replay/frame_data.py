"""A position as the browser is sent it. The engine works out everything, so a page only draws."""

from typing import Any

from arena.results.replay.narration import tell_move
from arena.results.replay.playback import Frame
from swoop import Cards, Rank
from swoop.cards import write_cards


def frame_data(frame: Frame, viewer: int | None = None, by_referee: bool = False) -> dict[str, Any]:
    """With a `viewer`, the whole table as that seat knows it; or else only what changed."""
    moved = frame.moved
    seats = [_cards(cards, viewer, seat) for seat, cards in enumerate(frame.cards)]
    whole = {}
    if viewer is not None:
        whole = {"seats": seats, "totals": frame.totals, "deal": frame.deal + 1}
    if moved is None:
        return {"dealt": seats, "next": frame.to_move} | whole
    optional = {
        "laid": 1 if moved.flipped else moved.move.count,
        "taken": write_cards(moved.taken),
        "cleared": write_cards(moved.cleared),
        "faults": [(fault.seat, fault.kind) for fault in frame.faults],
        "referee": by_referee,
    }
    if frame.scored:
        optional["points"] = frame.scored.points
        optional["totals"] = frame.totals
        optional["stalled"] = frame.scored.stalled
    return {
        "seat": moved.seat,
        "did": tell_move(moved, aloud=True),
        "cards": seats[moved.seat],
        "pile": write_cards(frame.pile),
        "next": frame.to_move,
        **{key: value for key, value in optional.items() if value},
        **whole,
    }


def _cards(cards: Cards, viewer: int | None, seat: int) -> str:
    """Hand, face-up slots and mystery slots, such as `A47K 3-9- 25J-`. A hidden card is `?`."""
    hand = write_cards(cards.hand) if viewer in (None, seat) else "?" * len(cards.hand)
    face_up = "".join(_slot(card, is_seen=True) for card in cards.face_up)
    mystery = "".join(_slot(card, is_seen=viewer is None) for card in cards.mystery)
    return f"{hand} {face_up} {mystery}"


def _slot(card: Rank | None, is_seen: bool) -> str:
    if not card:
        return "-"
    return write_cards([card]) if is_seen else "?"
