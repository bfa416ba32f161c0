"""The standings in each format: the terminal's table, JSON, CSV, Markdown and LaTeX."""

import re
import sys
from collections.abc import Callable

import msgspec
from rich.console import Console

from arena.report.exports import write_csv
from arena.report.standings import Row, Standings
from arena.report.terminal import console, grid

TIE_NOTE = "~ marks a bot that cannot be told apart from the next one."


def interval(row: Row) -> str:
    low, high = row.elo_low, row.elo_high
    if low is None:
        return "-" if high is None else f"< {high:.0f}"
    return f"> {low:.0f}" if high is None else f"{low:.0f}..{high:.0f}"


def too_close(standings: Standings) -> set[str]:
    """The bots that cannot be told apart from the one shown below them."""
    rows = [] if standings.by_points else standings.rows[:-1]
    return {row.bot for row in rows if not row.clear_of_next}


def columns(standings: Standings) -> dict[str, list[str]]:
    """The cells that people read, under their headings."""
    close, first = too_close(standings), standings.rows[0]
    cells: dict[str, Callable[[Row], str]] = {
        "#": lambda row: str(row.rank),
        "Bot": lambda row: row.bot,
        "Elo": lambda row: f"{'~' * (row.bot in close)}{row.elo:.0f}",
        "95% range": interval,
        "Swiss": lambda row: f"{row.points:.2f}",
        "Matches": lambda row: str(row.matches),
        "Wins": lambda row: str(row.wins),
        "Place": lambda row: f"{row.mean_place:.2f}",
        "Pts/deal": lambda row: f"{row.points_per_deal:.1f}",
        "Faults": lambda row: str(row.faults),
    }
    figures = {"Swiss": first.points, "Pts/deal": first.points_per_deal, "Faults": first.faults}
    return {
        heading: [cell(row) for row in standings.rows]
        for heading, cell in cells.items()
        if figures.get(heading, 0) is not None
    }


def notes(standings: Standings) -> list[str]:
    return [TIE_NOTE] * bool(too_close(standings)) + standings.notes


def print_standings(standings: Standings, form: str = "table") -> None:
    if form == "json":
        data = {"standings": standings.rows, "title": standings.title, "notes": standings.notes}
        sys.stdout.buffer.write(msgspec.json.encode(data) + b"\n")
    elif form == "csv":
        swiss = standings.rows and standings.rows[0].points is not None
        fields = Row.__struct_fields__[: None if swiss else -2]
        rows = [[getattr(row, name) for name in fields] for row in standings.rows]
        write_csv(fields, rows, [row.bot for row in standings.rows])
    elif form == "table" or not standings.rows:
        _show(console(), standings)
    else:
        print(_typeset(standings, form))


def _show(out: Console, standings: Standings) -> None:
    out.print(standings.title, style="bold")
    if not standings.rows:
        out.print("There are no results yet.")
        return
    cells = columns(standings)
    headings = ["<Bot" if heading == "Bot" else heading for heading in cells]
    out.print()
    out.print(grid(headings, zip(*cells.values(), strict=True)))
    out.print()
    for note in notes(standings):
        out.print(note, style="dim")


def _typeset(standings: Standings, form: str) -> str:
    from tabulate import tabulate

    cells, remarks = columns(standings), notes(standings)
    if form == "markdown":  # tabulate escapes text for LaTeX, but not for Markdown
        cells["Bot"], remarks = list(map(_literal, cells["Bot"])), list(map(_literal, remarks))
    table = tabulate(
        cells,
        headers="keys",
        tablefmt="pipe" if form == "markdown" else "latex",
        colalign=["left" if heading == "Bot" else "right" for heading in cells],
        disable_numparse=True,
    )
    lead = "\n" if form == "markdown" else "% "
    return "\n".join([table, *(lead + remark for remark in remarks)])


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#@:!]", r"\\\g<0>", text)
