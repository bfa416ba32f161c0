"""The script that holds one replay. It is not JSON, because a page on disk may not fetch."""

import json
from collections.abc import Collection, Iterable
from typing import Any

from arena.records import CostlyMove, Record
from arena.results.name_parts import name_parts
from arena.results.replay.frame_data import frame_data
from arena.results.replay.playback import frames
from arena.results.review.words import tell_costly
from swoop.cards import write_cards


def replay_script(
    record: Record, disqualified: Collection[str] = (), costly: Iterable[CostlyMove] = ()
) -> bytes:
    names = [seat.name for seat in record.seats]
    replay = {
        "match": record.match,
        "names": names,
        "parts": [name_parts(name, names) for name in names],
        "disqualified": [seat for seat, name in enumerate(names) if name in disqualified],
        "target": record.rules.target,
        "swoopCards": write_cards(record.rules.swoop_ranks),
        "result": result_data(record, disqualified),
        "frames": _frames_data(record, costly),
    }
    return f"showReplay({json.dumps(replay, separators=(',', ':'))});\n".encode()


def _frames_data(record: Record, costly: Iterable[CostlyMove]) -> list[dict[str, Any]]:
    # A seat's last fault is the one that forfeited.
    forfeited_at = {
        fault.seat: (fault.deal, fault.move)
        for fault in record.faults
        if fault.seat in record.forfeits
    }
    costly_at = {(move.deal, move.move): move for move in costly}
    shown = []
    for frame in frames(record):
        mover = frame.moved.seat if frame.moved else None
        moment = (frame.deal, frame.move - 1)
        is_at_fault = any(fault.seat == mover for fault in frame.faults)
        has_forfeited = mover in forfeited_at and forfeited_at[mover] <= moment
        data = frame_data(frame, by_referee=is_at_fault or has_forfeited)
        if forfeits := [seat for seat, at in forfeited_at.items() if at == moment]:
            data["forfeits"] = forfeits
        if moment in costly_at:
            data["costly"] = tell_costly(costly_at[moment])
        shown.append(data)
    return shown


def result_data(record: Record, disqualified: Collection[str] = ()) -> dict[str, Any]:
    """The places as the standings count them. A disqualified bot has none."""
    counted = record.summary().without(disqualified)
    places = {seat.name: counted.shown_place(seat) for seat in counted.seats}

    def note(number: int) -> str:
        if record.seats[number].name in disqualified:
            return "disqualified"
        return "forfeit" if number in record.forfeits else ""

    rows = [
        {
            "seat": number,
            "place": places.get(seat.name),
            "total": record.totals[number],
            "note": note(number),
        }
        for number, seat in enumerate(record.seats)
    ]
    winners = counted.winners() if len(counted.seats) > 1 else []
    return {
        "rows": sorted(rows, key=lambda row: (row["place"] is None, row["place"])),
        "winners": [number for number, seat in enumerate(record.seats) if seat.name in winners],
        "drawn": counted.is_draw and len(counted.seats) > 1,
    }
