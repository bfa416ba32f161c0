"""The script that holds one replay.

The engine works out every position here, so the viewer only draws. A replay is a script and not
JSON, because a page that is opened from disk may not fetch.
"""

import json
from typing import Any

from arena.records import Record
from arena.results.narration import tell_move
from arena.results.playback import Frame, frames
from swoop import Cards
from swoop.cards import write_cards


def replay_script(record: Record) -> bytes:
    summary = record.summary()
    data = {
        "match": record.match,
        "names": [seat.name for seat in record.seats],
        "places": record.places,
        "winners": [n for n, one in enumerate(summary.seats) if one.name in summary.winners()],
        "drawn": summary.is_draw,
        "target": record.rules.target,
        "swoopCards": write_cards(record.rules.swoop_ranks),
        "frames": [_frame(frame) for frame in frames(record)],
    }
    return f"showReplay({json.dumps(data, separators=(',', ':'))});\n".encode()


def _frame(frame: Frame) -> dict[str, Any]:
    """Only what changed."""
    moved = frame.moved
    if moved is None:
        return {"dealt": list(map(_cards, frame.cards)), "next": frame.to_move}
    optional = {
        "laid": 1 if moved.flipped else moved.move.count,
        "taken": write_cards(moved.taken),
        "cleared": write_cards(moved.cleared),
        "faults": [(fault.seat, fault.kind) for fault in frame.faults],
        "points": frame.scored and frame.scored.points,
        "totals": frame.scored and frame.totals,
        "stalled": frame.scored and frame.scored.stalled,
    }
    return {
        "seat": moved.seat,
        "did": tell_move(moved, aloud=True),
        "cards": _cards(frame.cards[moved.seat]),
        "pile": write_cards(frame.pile),
        "next": frame.to_move,
    } | {key: value for key, value in optional.items() if value}


def _cards(own: Cards) -> str:
    """Hand, face-up slots and mystery slots, such as `A47K 3-9- 25J-`."""
    slots = (
        "".join(write_cards([c]) if c else "-" for c in row) for row in (own.face_up, own.mystery)
    )
    return " ".join([write_cards(own.hand), *slots])
