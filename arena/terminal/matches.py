"""The result of one match, and a list of many."""

from collections.abc import Iterable

from rich.console import Console

from arena.records import Record, Summary
from arena.results.matches import match_row
from arena.results.replay.narration import tell_result
from arena.terminal.console import grid
from arena.terminal.output_formats import write_json_list
from arena.wording import plural


def show_scoresheet(out: Console, record: Record) -> None:
    summary = record.summary()
    rows = [
        (
            str(summary.shown_place(summary.seats[seat])),
            record.seats[seat].name + (" (forfeit)" if seat in record.forfeits else ""),
            str(seat),
            str(record.totals[seat]),
            str(record.seats[seat].swoops),
            str(record.seats[seat].pickups),
            str(sum(fault.seat == seat for fault in record.faults)),
        )
        for seat in sorted(range(len(record.seats)), key=lambda seat: record.places[seat])
    ]
    out.print(grid(("Place", "<Bot", "Seat", "Points", "Swoops", "Pickups", "Faults"), rows))
    stalled = sum(deal.stalled for deal in record.deals)
    out.print(f"\n{plural(len(record.deals), 'deal')}, {stalled} stalled.", style="dim")
    if not summary.winners():
        out.print(tell_result(summary))
    if record.worker:
        out.print(f"Played on {record.worker}.", style="dim")


def print_matches(summaries: Iterable[Summary], form: str, is_staged: bool) -> int:
    """A line each, as they come, since there may be a million. Gives their number."""
    if form == "json":
        return write_json_list("matches", map(match_row, summaries))
    count = 0
    for summary in summaries:
        if count == 0:
            stage = " Stage" if is_staged else ""
            print(f"Match{stage} Round Table Deals Stalled Faults  Finish, with points")
        print(_match_line(summary, is_staged))
        count += 1
    return count


def _match_line(summary: Summary, is_staged: bool) -> str:
    stage = f" {summary.stage:5}" if is_staged else ""
    faults = sum(seat.faults for seat in summary.seats)
    finish = ", ".join(
        f"{seat.name} {'forfeit' if seat.forfeit else seat.total}"
        for seat in sorted(summary.seats, key=lambda seat: seat.place)
    )
    if summary.is_draw:
        finish += " (a draw)"
    return (
        f"{summary.match:5}{stage} {summary.round:5} {summary.table:5} "
        f"{summary.deals:5} {summary.stalled:7} {faults:6}  {finish}"
    )
