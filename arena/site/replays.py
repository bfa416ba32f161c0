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
    is_whole = max(record.totals) >= record.rules.target  # a try plays only one deal
    replay = _table_data(record, disqualified) | {
        "result": result_data(record, disqualified) if is_whole else None,
        "frames": _frames_data(record, costly),
    }
    return f"showReplay({json.dumps(replay, separators=(',', ':'))});\n".encode()


def deal_data(
    record: Record, deal: int, moves: int, disqualified: Collection[str]
) -> dict[str, Any]:
    """A replay of only the last `moves` of one deal, which counts from 0."""
    every = list(frames(record))
    end = max(at for at, frame in enumerate(every) if frame.deal == deal)
    first = every[end - moves]
    data = _frames_data(record, ())
    start = frame_data(first._replace(moved=None)) | {
        "pile": write_cards(first.pile),
        "totals": first.totals,
        "forfeits": [seat for one in data[: end - moves + 1] for seat in one.get("forfeits", ())],
    }
    return _table_data(record, disqualified) | {"frames": [start, *data[end - moves + 1 : end + 1]]}


def _table_data(record: Record, disqualified: Collection[str]) -> dict[str, Any]:
    names = [seat.name for seat in record.seats]
    return {
        "match": record.match,
        "names": names,
        "parts": [name_parts(name, names) for name in names],
        "disqualified": [seat for seat, name in enumerate(names) if name in disqualified],
        "target": record.rules.target,
        "swoopCards": write_cards(record.rules.swoop_ranks),
    }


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
