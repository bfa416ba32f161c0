"""The result of one match, in the terminal."""

from rich.console import Console
from rich.padding import Padding

from arena.records import Fault, Record
from arena.report.terminal import counted, grid


def show_scoresheet(out: Console, record: Record) -> None:
    rows = [
        (
            str(record.places[seat]),
            record.seats[seat].name + (" (forfeit)" if seat in record.forfeits else ""),
            str(seat),
            str(record.totals[seat]),
            str(record.seats[seat].swoops),
            str(record.seats[seat].pickups),
            str(sum(fault.seat == seat for fault in record.faults)),
        )
        for seat in sorted(range(len(record.seats)), key=record.places.__getitem__)
    ]
    out.print(grid(("Place", "<Bot", "Seat", "Points", "Swoops", "Pickups", "Faults"), rows))
    stalled = sum(deal.stalled for deal in record.deals)
    out.print(f"\n{counted(len(record.deals), 'deal')}, {stalled} stalled.", style="dim")


def fault_heading(record: Record, fault: Fault) -> str:
    """People count deals and moves from 1."""
    where = "" if fault.kind == "startup" else f" at deal {fault.deal + 1}, move {fault.move + 1}"
    return f"{record.seats[fault.seat].name}: {fault.kind} fault{where}"


def show_faults(out: Console, record: Record) -> None:
    for fault in record.faults:
        out.print(fault_heading(record, fault), style="bold red")
        out.print(Padding.indent(fault.detail, 2))
