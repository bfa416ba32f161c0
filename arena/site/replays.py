"""The script that holds one replay. It is not JSON, because a page on disk may not fetch."""

import json
from collections.abc import Collection
from typing import Any

from arena.records import Record
from arena.results.name_parts import name_parts
from arena.results.replay.frame_data import frame_data
from arena.results.replay.playback import frames
from swoop.cards import write_cards


def replay_script(record: Record, disqualified: Collection[str] = ()) -> bytes:
    names = [seat.name for seat in record.seats]
    # A seat's last fault is the one that forfeited.
    gone = {one.seat: (one.deal, one.move) for one in record.faults if one.seat in record.forfeits}
    shown = []
    for frame in frames(record):
        seat, moment = frame.moved.seat if frame.moved else -1, (frame.deal, frame.move - 1)
        slipped = any(fault.seat == seat for fault in frame.faults)
        data = frame_data(frame, by_referee=slipped or (seat in gone and gone[seat] <= moment))
        forfeits = [seat for seat, at in gone.items() if at == moment]
        shown.append(data | {"forfeits": forfeits} if forfeits else data)
    replay = {
        "match": record.match,
        "names": names,
        "parts": [name_parts(name, names) for name in names],
        "disqualified": [seat for seat, name in enumerate(names) if name in disqualified],
        "target": record.rules.target,
        "swoopCards": write_cards(record.rules.swoop_ranks),
        "result": result_data(record, disqualified),
        "frames": shown,
    }
    return f"showReplay({json.dumps(replay, separators=(',', ':'))});\n".encode()


def result_data(record: Record, disqualified: Collection[str] = ()) -> dict[str, Any]:
    """The places as the standings count them. A disqualified bot has none."""
    counted = record.summary().without(disqualified)
    places = {seat.name: counted.shown_place(seat) for seat in counted.seats}
    rows = [
        {
            "seat": number,
            "place": places.get(seat.name),
            "total": record.totals[number],
            "note": "disqualified"
            if seat.name in disqualified
            else "forfeit" * (number in record.forfeits),
        }
        for number, seat in enumerate(record.seats)
    ]
    winners = counted.winners() if len(counted.seats) > 1 else []
    return {
        "rows": sorted(rows, key=lambda row: (row["place"] is None, row["place"])),
        "winners": [number for number, seat in enumerate(record.seats) if seat.name in winners],
        "drawn": counted.is_draw and len(counted.seats) > 1,
    }
