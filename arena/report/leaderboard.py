"""The standings as a table in the terminal."""

from rich.console import Console

from arena.report.standings import Row, Standings
from arena.report.terminal import grid


def interval(row: Row) -> str:
    low, high = row.elo_low, row.elo_high
    if low is None:
        return "-" if high is None else f"< {high:.0f}"
    return f"> {low:.0f}" if high is None else f"{low:.0f}..{high:.0f}"


def show_standings(out: Console, standings: Standings) -> None:
    out.print(standings.title, style="bold")
    headings = ("#", "<Bot", "Elo", "95% range", "Matches", "Wins", "Place", "Pts/deal", "Faults")
    rows = [
        (
            str(row.rank),
            row.bot,
            f"{row.elo:.0f}",
            interval(row),
            str(row.matches),
            str(row.wins),
            f"{row.mean_place:.2f}",
            f"{row.points_per_deal:.1f}",
            str(row.faults),
        )
        for row in standings.rows
    ]
    out.print()
    out.print(grid(headings, rows))
    out.print()
    for note in standings.notes:
        out.print(note, style="dim")
