"""The result of one match, in the terminal."""

from rich.console import Console

from arena.records import Record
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
