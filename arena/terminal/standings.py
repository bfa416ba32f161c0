"""The standings in each format: the terminal's table, JSON, CSV, Markdown and LaTeX."""

from collections.abc import Callable, Mapping, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from arena.results.csv_output import CsvTable
from arena.results.scale import Scale
from arena.results.standings import Row, Standings
from arena.terminal.console import console, grid
from arena.terminal.formats import print_csv, typeset, write_json

_FULL_WIDTH = 80  # in a narrower window, these columns go, in this order, until the rest fit
_DISPENSABLE = ("Pts/deal", "Place", "Wins", "Matches", "Faults", "95% range")
_LEAST_BAR, _LONGEST_BAR = 9, 60


def columns(standings: Standings) -> dict[str, list[str]]:
    """The cells that people read, under their headings."""
    close, first = standings.too_close(), standings.rows[0]
    cells: dict[str, Callable[[Row], str]] = {
        "#": lambda row: str(row.rank),
        "<Bot": lambda row: row.bot,
        "Elo": lambda row: f"{'~' * (row.bot in close)}{row.elo:.0f}",
        "95% range": Row.interval,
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


def print_standings(standings: Standings, form: str = "table") -> None:
    if form == "json":
        write_json(
            {"standings": standings.rows, "title": standings.title, "notes": standings.notes}
        )
    elif form == "csv":
        swiss = standings.rows and standings.rows[0].points is not None
        fields = Row.__struct_fields__[: None if swiss else -2]
        rows = [[getattr(row, name) for name in fields] for row in standings.rows]
        print_csv(CsvTable(fields, rows, [row.bot for row in standings.rows]))
    elif form == "table" or not standings.rows:
        _show(console(), standings)
    else:
        cells = columns(standings)
        print(typeset(form, list(cells), zip(*cells.values(), strict=True), standings.all_notes()))


def _show(out: Console, standings: Standings) -> None:
    out.print(standings.title, style="bold")
    if not standings.rows:
        out.print("There are no results yet.")
        return
    cells = columns(standings)
    for heading in _DISPENSABLE if out.width < _FULL_WIDTH else ():
        if _width(cells) + _LEAST_BAR > out.width:
            cells.pop(heading, None)
    tables: list[dict[str, Sequence[str | Text]]] = [{**cells}]
    if _width(cells) + _LEAST_BAR > out.width:  # long names: the bars get a table of their own
        tables.append({heading: cells[heading] for heading in ("#", "<Bot")})
    room = min(max(out.width - _width(tables[-1]), _LEAST_BAR), _LONGEST_BAR)
    scale, marks = Scale.of(standings.rows), "<[-o]>" if out.options.ascii_only else "◂├─●┤▸"
    tables[-1][""] = [_bar(row, scale, room - 1, marks) for row in standings.rows]
    for table in tables:
        out.print()
        out.print(grid(list(table), zip(*table.values(), strict=True)))
    out.print()
    for note in standings.all_notes():
        out.print(note, style="dim")


def _width(cells: Mapping[str, Sequence[str | Text]]) -> int:
    return sum(
        1 + max(map(cell_len, [head.lstrip("<"), *map(str, column)]))
        for head, column in cells.items()
    )


def _bar(row: Row, scale: Scale, width: int, marks: str) -> Text:
    left, middle, right = (round(share * (width - 1)) for share in scale.span(row))
    bar = [" "] * width
    if row.elo_low is not None or row.elo_high is not None:
        bar[left:right] = marks[2] * (right - left)
        bar[left] = marks[0 if row.elo_low is None else 1]
        bar[right] = marks[5 if row.elo_high is None else 4]
    bar[middle] = marks[3]
    return Text("".join(bar), "cyan", justify="left")
