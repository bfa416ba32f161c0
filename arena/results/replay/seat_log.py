"""One seat's output and faults, each at the move where it happened."""

from typing import Literal

from msgspec import Struct

from arena.records import FaultKind, Log, Record
from arena.results.replay.playback import play_back
from swoop.params import Number


class LogEntry(Struct, frozen=True):
    """Its fields are the keys of its JSON. `deal` and `move` count from 0, as in a record."""

    kind: Literal["output"] | FaultKind
    deal: int | None  # None at start-up, or after the bot's last turn
    move: int | None
    text: str
    position: str | None = None  # only for a fault


class SeatLog(Struct, frozen=True):
    bot: str
    seat: int
    version: int | None
    entries: list[LogEntry]
    seed: int | None = None  # these two are what it was sent
    params: dict[str, Number] = {}


def seat_log(record: Record, seat: int, log: Log, positions: bool) -> SeatLog:
    """`positions` adds its position to each fault. That gives away every seat's total."""
    printed = {chunk.request: "" for chunk in log}
    for chunk in log:
        printed[chunk.request] += chunk.text
    entries = [LogEntry("output", None, None, printed.pop(0))] if 0 in printed else []
    turn = 0
    for moment in play_back(record):
        if moment.game.to_move == seat:
            turn += 1
            if turn in printed:
                entries.append(LogEntry("output", moment.deal, moment.number, printed.pop(turn)))
        for fault in moment.faults:
            if fault.seat != seat:
                continue
            if fault.kind == "startup":
                entries.append(LogEntry(fault.kind, None, None, fault.detail))
            else:
                position = str(moment.game.view(seat)) if positions else None
                entries.append(LogEntry(fault.kind, fault.deal, fault.move, fault.detail, position))
    entries += [LogEntry("output", None, None, text) for text in printed.values()]
    return SeatLog(record.seats[seat].name, seat, record.seats[seat].version or None, entries)
