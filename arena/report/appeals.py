"""What an organiser shows when a result is questioned: logs, faults, and a rerun's differences."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from arena.playback import play_back
from arena.records import Fault, Log, Record
from arena.report.terminal import indented


def place_in_match(deal: int, move: int) -> str:
    """People count deals and moves from 1."""
    return f"deal {deal + 1}, move {move + 1}"


def show_faults(out: Console, record: Record, faults: Iterable[Fault]) -> None:
    """Each fault, with the position that the bot was asked about."""
    wanted = set(faults)
    for moment in play_back(record) if wanted else ():
        for fault in filter(wanted.__contains__, moment.faults):
            name = record.seats[fault.seat].name
            in_play = fault.kind != "startup"
            where = f" at {place_in_match(fault.deal, fault.move)}" if in_play else ""
            out.print(Text(f"{name}: {fault.kind} fault{where}", "bold red"), soft_wrap=True)
            if in_play:
                indented(out, f"position: {moment.game.view()}")
            indented(out, fault.detail)


def show_log(out: Console, log: Log, record: Record | None = None, seat: int = 0) -> None:
    """A bot's output, under the moment at which it was written."""
    turns = [
        place_in_match(index, number)
        for index, deal in enumerate(record.deals if record else ())
        for number, (mover, _) in enumerate(deal.steps())
        if mover == seat
    ]
    moments = ["start-up", *turns, "the end"]
    for chunk in log:
        out.print(f"output at {moments[min(chunk.request, len(moments) - 1)]}:", style="dim")
        indented(out, chunk.text)


def first_difference(stored: Record, again: Record) -> list[str]:
    """Lines that say where a rerun left the stored match; none if it never did."""
    for old, new in zip(play_back(stored), play_back(again), strict=False):
        if old.move != new.move:
            name = stored.seats[old.game.to_move].name
            notes = [
                f" (for it, after a {m.faults[0].kind})" if m.faults else "" for m in (old, new)
            ]
            return [
                f"The first difference is at {place_in_match(old.deal, old.number)}, by {name}.",
                f"  position: {old.game.view()}",
                f"  stored:   {old.move}{notes[0]}",
                f"  rerun:    {new.move}{notes[1]}",
            ]
    if _fault_marks(stored) != _fault_marks(again):
        return [
            "The moves are the same, but the faults are not.",
            f"  stored: {_fault_marks(stored) or 'none'}",
            f"  rerun:  {_fault_marks(again) or 'none'}",
        ]
    return []


def _fault_marks(record: Record) -> str:
    return "; ".join(
        f"{record.seats[fault.seat].name} {fault.kind} at {place_in_match(fault.deal, fault.move)}"
        for fault in record.faults
    )
