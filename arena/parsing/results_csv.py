"""A CSV of places, as a person or a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from arena.errors import BadInput, Invalid, Remedy
from arena.parsing.names import check_name, from_cell, name_key
from arena.parsing.text import decode, read_file
from arena.records import Finish

MAX_BYTES = 64 << 20
MAX_BOTS = 2000
MAX_AT_TABLE = 64

_NEEDED = ("match", "bot", "place")
_HEADER_WITHIN = 50  # rows
_PLACE = re.compile(r"[+=#]?([0-9]{1,6})(?:st|nd|rd|th|=|\.|[.,](0{1,2}|50?))?", re.IGNORECASE)
_WHOLE = re.compile(r"([0-9]+)[.,]0{1,2}")


def read_results(path: Path) -> list[Finish]:
    """The columns are `match`, `bot`, `place` and, if there is one, `table`."""
    text = decode(read_file(path, MAX_BYTES), str(path), MAX_BYTES)
    matches: dict[tuple[str, str], dict[str, tuple[float, int]]] = {}
    names: dict[str, str] = {}
    tables: dict[str, set[str]] = {}
    for row, cells in _rows(text, path):
        try:
            match, table = _label(cells["match"]), _label(cells.get("table", cells["match"]))
            name = from_cell(cells["bot"])
            bot = names.get(name_key(name)) or names.setdefault(name_key(name), check_name(name))
            seats = matches.setdefault((table, match), {})
            if bot in seats:
                raise Invalid(
                    f'"{bot}" is already in match {match}, on row {seats[bot][1]}. '
                    "Delete one of the two, or give the matches different numbers."
                )
            seats[bot] = (_place(cells["place"]), row)
            tables.setdefault(table, set()).add(bot)
            if len(names) > MAX_BOTS or len(tables[table]) > MAX_AT_TABLE:
                raise Invalid(f"the limits are {MAX_BOTS} bots, and {MAX_AT_TABLE} at one table.")
        except BadInput as error:
            raise Invalid(f"{path}, row {row}: {error}") from None
    if not matches:
        raise Invalid(f"{path} has a header, but no results under it.")
    for (_, match), seats in matches.items():
        if len(seats) == 1:
            [(_, row)] = seats.values()
            raise Invalid(
                f"{path}, row {row}: this is the only bot of match {match}. Check its match and "
                "table against those of its opponents."
            )
    return [
        Finish(table, tuple(seats), tuple(place for place, _ in seats.values()))
        for (table, _), seats in matches.items()
    ]


def _label(cell: str) -> str:
    """A spreadsheet may write 7 as 7.0."""
    return found[1] if (found := _WHOLE.fullmatch(cell)) else cell


def _place(cell: str) -> float:
    found = _PLACE.fullmatch(cell)
    if not found:
        raise Invalid(f'"{cell[:40]}" is not a place. Write 1 for the winner, then 2, 3 and so on.')
    return float(f"{found[1]}.{found[2] or 0}")


def _cells(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
        yield [cell.strip().strip("\ufeff") for cell in cells]


def _header(text: str, path: Path) -> tuple[str, int, list[str]]:
    """The delimiter is whichever one gives a header. Any title above that is passed over."""
    for delimiter in ",;\t|":
        with suppress(csv.Error):
            for row, cells in enumerate(islice(_cells(text, delimiter), _HEADER_WITHIN), 1):
                header = [cell.lower() for cell in cells]
                if set(_NEEDED) <= set(header):
                    return delimiter, row, header
    raise Invalid(
        f"{path}: none of its first {_HEADER_WITHIN} rows names the columns match, bot and place. "
        "Add that header, and save the file as CSV.",
        Remedy.SEE_AN_EXPORT,
    )


def _rows(text: str, path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    delimiter, row, header = _header(text, path)
    columns = {name: header.index(name) for name in (*_NEEDED, "table") if name in header}
    try:
        for name in columns:
            if header.count(name) > 1:
                raise Invalid(f'two columns are called "{name}". Rename one.')
        for cells in islice(_cells(text, delimiter), row, None):
            row += 1
            if not any(cells) or [cell.lower() for cell in cells] == header:
                continue
            if any(cells[len(header) :]):
                raise Invalid(
                    f"it has more cells than the header. Quote any cell that holds {delimiter!r}."
                )
            found = {name: cells[at] if at < len(cells) else "" for name, at in columns.items()}
            for name in (name for name, cell in found.items() if not cell):
                raise Invalid(f"its {name} is empty. Fill that in, or delete the row.")
            yield row, found
    except BadInput as error:
        raise Invalid(f"{path}, row {row}: {error}") from None
    except csv.Error as error:
        raise Invalid(f"{path}, row {row + 1}: {error}. Is a quote left open?") from None
