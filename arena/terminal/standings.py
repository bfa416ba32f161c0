"""The standings in each format: the terminal's table, JSON, CSV, Markdown and LaTeX."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

import msgspec
from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from arena.results.csv_output import CsvTable
from arena.results.standings.rows import Row, Standings, above_cut
from arena.results.standings.scale import Scale
from arena.terminal.console import console, grid, wrapped
from arena.terminal.output_formats import print_csv, typeset, write_json

# Where the window is too narrow, these columns go, in this order, until the rest fit.
_DISPENSABLE = (
    *("Pts/deal", "Place", "Matches", "Draws", "Wins", "Swiss"),
    *("<Author", "Faults", "Forfeits", "<Note", "95% range"),
)
_LEAST_NAME = 12  # these four are widths
_LEAST_BAR = 10
_LONGEST_BAR = 60
_LONGEST_AUTHOR = 20
_BESIDE_NAMES = 50  # columns that are kept for figures; a longer name takes two lines or more
_SCREENFUL = 15  # rows, after which the axis is repeated at the foot


def print_standings(standings: Standings, form: str = "table") -> None:
    rows = standings.rows
    if form == "json":
        notes = [*standings.notes, *standings.awards()]
        write_json({"standings": rows, "title": standings.title, "notes": notes})
    elif form == "csv":
        records = msgspec.to_builtins(rows)  # which leaves out what does not apply
        fields = [
            field.name
            for field in msgspec.structs.fields(Row)
            if field.required or any(field.name in record for record in records)
        ]
        cells = [list(map(record.get, fields)) for record in records]
        texts = [text for row in rows for text in (row.bot, row.author, row.note) if text]
        print_csv(CsvTable(fields, cells, texts), standings.qualifications())
    elif form == "table" or not rows:
        _show(console(), standings)
    else:
        columns = _columns(standings)
        lines = zip(*columns.values(), strict=True)
        print(typeset(form, list(columns), lines, [*standings.all_notes(), *standings.awards()]))


def _columns(standings: Standings) -> dict[str, list[str]]:
    """The cells that people read, under their headings."""
    close = standings.too_close()
    rows = standings.rows

    def marked(figure: str, row: Row, is_deciding: bool) -> str:
        return f"~{figure}" if is_deciding and row.bot in close else figure

    cells: dict[str, Callable[[Row], str]] = {
        "#": Row.shown_rank,
        "<Bot": lambda row: row.bot,
        "<Author": lambda row: row.author or "",
        "<Note": lambda row: row.note or "",
        "Version": lambda row: f"{row.version or ''}{'?' if row.provisional else ''}",
        "<Reached": lambda row: row.reached or "",
        "<Through": lambda row: "yes" if row.through else "",
        "Elo": lambda row: marked(f"{row.elo:.0f}", row, row.deciding() is row),
        "Score": lambda row: marked(row.shown_score(), row, row.deciding() is not row),
        "95% range": lambda row: row.deciding().interval(),
        "Swiss": lambda row: f"{row.points:.2f}",
        "Matches": lambda row: str(row.matches),
        "Wins": lambda row: str(row.wins),
        "Draws": lambda row: str(row.draws),
        "Place": lambda row: f"{row.mean_place:.2f}",
        "Pts/deal": Row.per_deal,
        "Faults": lambda row: str(row.faults),
        "Forfeits": lambda row: str(row.forfeits),
    }
    shown = {
        "Version": rows[0].provisional is not None,
        "<Author": any(row.author for row in rows),
        "<Note": any(row.note for row in rows),
        "<Reached": len({row.reached for row in rows}) > 1,
        "<Through": standings.next_stage is not None,
        "Score": any(row.score is not None for row in rows),
        "Swiss": rows[0].points is not None,
        "Draws": any(row.draws for row in rows),
        "Pts/deal": rows[0].faults is not None,
        "Faults": rows[0].faults is not None,
        "Forfeits": any(row.forfeits for row in rows),
    }
    return {head: list(map(cell, rows)) for head, cell in cells.items() if shown.get(head, True)}


def _show(out: Console, standings: Standings) -> None:
    out.print(standings.title, style="bold")
    rows = standings.rows
    if not rows:
        out.print("There are no results yet.")
        return
    columns = _columns(standings)
    for heading, most in (("<Author", _LONGEST_AUTHOR), ("<Note", out.width // 3)):
        if heading in columns:
            columns[heading] = [_shortened(text, most) for text in columns[heading]]
    longest = max(3, *(cell_len(row.bot) for row in rows))
    name_width = min(longest, max(_LEAST_NAME, out.width - _BESIDE_NAMES))
    dropped = []
    for heading in _DISPENSABLE:
        is_order = heading == "Swiss" and standings.by_points
        is_too_wide = _figures_width(columns) + name_width + _LEAST_BAR > out.width
        if is_too_wide and heading in columns and not is_order:
            dropped.append(heading.lstrip("<"))
            del columns[heading]
    spare = out.width - _figures_width(columns)
    name_width = max(3, min(longest, max(name_width, spare - 2 * _LEAST_BAR), spare - _LEAST_BAR))
    bar_width = min(max(spare - name_width, _LEAST_BAR), _LONGEST_BAR) - 1

    scale = Scale.of(rows)
    marks = "<[-o]>" if out.options.ascii_only else "◂├─●┤▸"
    axis = _axis(scale, bar_width)
    bars = [_bar(row.deciding(), scale, bar_width, marks) for row in rows]
    table = grid([*columns, "<"], zip(*columns.values(), bars, strict=True))
    last_through = above_cut(rows)
    if last_through:
        table.box = box.HORIZONTALS  # a line between its sections, and not a gap
    for line, (row, below) in zip(table.rows, pairwise(rows), strict=False):
        line.end_section = row.bot == last_through if last_through else row.reached != below.reached
    table.columns[1].width = name_width
    table.columns[-1].width = bar_width
    table.columns[-1].header = axis
    if len(rows) > _SCREENFUL:
        blanks = [""] * len(columns)
        table.add_row(*blanks, axis)
    out.print()
    out.print(table)
    out.print()
    notes = standings.all_notes()
    if dropped:
        notes.append(f"A wider window also shows: {', '.join(dropped)}.")
    for note in notes:
        wrapped(out, note, style="dim")
    for award in standings.awards():
        wrapped(out, award)
    if verdict := standings.verdict():  # last, so that it is on the screen after a long table
        wrapped(out, verdict, style="bold")


def _shortened(text: str, most: int) -> str:
    return f"{set_cell_size(text, most - 3)}..." if cell_len(text) > most else text


def _figures_width(columns: Mapping[str, Sequence[str]]) -> int:
    """The width of all but the names and the bars."""
    widths = (
        max(map(cell_len, [head.lstrip("<"), *cells]))
        for head, cells in columns.items()
        if head != "<Bot"
    )
    return 1 + sum(1 + width for width in widths)


def _axis(scale: Scale, width: int) -> Text:
    """Round ratings, each over its place among the bars; or else the ratings at the two ends."""
    line = ""
    labels = 0
    for tick in scale.ticks():
        label = str(tick)
        start = round(scale.at(tick) * (width - 1)) - len(label) // 2
        first_free = len(line) + 1 if line else 0
        if start >= first_free and start + len(label) <= width:
            line = line.ljust(start) + label
            labels += 1
    if labels < 2:
        low, high = f"{scale.low:.0f}", f"{scale.high:.0f}"
        line = low + high.rjust(width - len(low))
    return Text(line, "not bold dim", no_wrap=True)


def _bar(row: Row, scale: Scale, width: int, marks: str) -> Text:
    left, middle, right = (round(share * (width - 1)) for share in scale.span(row))
    open_left, left_end, line, dot, right_end, open_right = list(marks)
    bar = [" "] * width
    if row.elo_low is not None or row.elo_high is not None:
        bar[left:right] = line * (right - left)
        bar[left] = open_left if row.elo_low is None else left_end
        bar[right] = open_right if row.elo_high is None else right_end
    bar[middle] = dot
    return Text("".join(bar), "cyan", justify="left")
