"""A CSV of results, gathered into matches. What is ambiguous is refused, or remarked on.

A file may have millions of rows, so they are kept in arrays, with labels as 64-bit hashes.
"""

import hashlib
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.errors import ArenaError, Invalid, Remedy
from arena.parsing.csv_rows import HEADER_WITHIN, CsvFile
from arena.parsing.names import check_name, from_cell, name_key
from arena.parsing.result_shapes import (
    MATCH,
    MAX_AT_TABLE,
    MAX_BOTS,
    Shape,
    is_header,
    looks_like_a_player,
    shape_of,
)
from arena.parsing.results_json import is_json, read_json_results
from arena.records import Finish
from arena.wording import plural, some

MAX_BYTES = 64 << 20
MAX_SEATS = 8_000_000

_PERIODS = ("event", "tournament", "season", "stage", "round")  # in each, numbers may start again
_WHOLE = re.compile(r"([0-9]+)[.,]0{1,2}")
_LOOKED_AT = 1000  # rows, for bots in a column that is not read
_MOST_SUSPECTS = 1000  # matches that are looked at again, for a message


class _Row(NamedTuple):
    number: int
    cells: list[str]
    table: int
    match: int
    label: str  # the match's


def read_results(
    path: Path, encoding: str | None = None, high_wins: bool | None = None
) -> tuple[Iterator[Finish], list[ArenaError]]:
    """The matches, and remarks on how the file was read."""
    file = CsvFile(path, MAX_BYTES, encoding)
    if is_json(file.text):
        return read_json_results(path, file.text), []
    if not file.find_header(is_header):
        if any(line.startswith(("[Event ", "[White ")) for line in islice(file.text.lines(), 50)):
            raise Invalid(
                f"{path} is PGN. Save it as CSV, with the columns white, black and result."
            )
        raise Invalid(
            f"{path}: none of its first {HEADER_WITHIN} rows names the columns match, bot and "
            "place (or score); player1, score1 and so on; 1st, 2nd and so on; white, black and "
            "result; or winner and loser. Add such a header, and save the file as CSV, in UTF-8.",
            Remedy.SEE_AN_EXPORT,
        )
    seats = _Seats(file, shape_of(file, high_wins))
    file.raise_complaints()
    if not seats.bots:
        raise Invalid(f"{path} has a header, but no results under it.")
    remarks: list[ArenaError] = list(seats.remarks())
    if file.text.assumed:
        remarks.append(Invalid(file.text.assumed, Remedy.NAME_THE_ENCODING))
    return seats.finishes(), remarks


class _Seats:
    """Each seat of each match. `_order` sorts them by table, then match, and then row."""

    def __init__(self, file: CsvFile, shape: Shape) -> None:
        self._file = file
        self._shape = shape
        # By seat:
        self._tables = array("q")
        self._matches = array("q")
        self._marks = array("d")
        self.bots = array("H")
        self._names: list[str] = []  # by the bot's number
        self._unread: set[int] = set()  # matches that have a bad row, and may only seem to be short
        self._read()

        matches = np.asarray(self._matches)
        self._order = np.lexsort((matches, np.asarray(self._tables))).astype(np.uint32)
        matches = matches[self._order]
        is_start = np.r_[True, matches[1:] != matches[:-1], True]
        self._starts = np.flatnonzero(is_start).astype(np.uint32)
        del matches, is_start

        self._suspects: set[int] = set()
        self._crowded: set[int] = set()  # the matches that took a table past its limit
        # Counts of matches, by their places:
        self._from_zero = 0
        self._not_from_zero = 0
        self._odd = 0  # with a place that is more than the number of bots
        if self.bots:
            self._look_for_suspects()
        if self._suspects:
            self._explain_suspects()

    def finishes(self) -> Iterator[Finish]:
        for seats in self._each_match():
            bots = tuple([self._names[self.bots[seat]] for seat in seats])
            yield Finish(self._tables[seats[0]], bots, tuple([self._marks[seat] for seat in seats]))

    def remarks(self) -> Iterator[Invalid]:
        if self._shape.remark:
            yield Invalid(self._shape.remark)
        if passed_over := self._passed_over():
            yield Invalid(
                f"Not read, though they look like players: the columns {some(passed_over)}. If "
                "they played, name all the columns alike, such as player1, player2 and player3."
            )
        if self._from_zero and self._not_from_zero:
            raise Invalid(
                f"{self._file.path}: some matches have a place 0, and some have none.",
                Remedy.SAY_WHO_WINS,
            )
        if self._from_zero:
            yield Invalid(
                "The places count from 0, so 0 was read as the winner.", Remedy.SAY_WHO_WINS
            )
        elif self._odd:
            yield Invalid(
                f"In {plural(self._odd, 'match')}, a place is more than the number of bots. "
                "The lowest was read as the winner.",
                Remedy.SAY_WHO_WINS,
            )

    def _passed_over(self) -> list[str]:
        """Columns that are headed like a player's, or that name a bot in one of the first rows."""
        file = self._file
        rows = [cells for _, cells in islice(file.rows(), _LOOKED_AT)]
        names = {name for name in self._names if not name.isdigit()}

        def is_suspect(column: int) -> bool:
            if looks_like_a_player(file.headings[column]):
                return len(rows) == _LOOKED_AT or any(cells[column] for cells in rows)
            return any(cells[column] in names and cells.count(cells[column]) == 1 for cells in rows)

        unread = (at for at in range(len(file.header)) if at not in self._shape.columns)
        return [f'"{file.header[at]}"' for at in unread if is_suspect(at)]

    def _rows(self) -> Iterator[_Row]:
        file = self._file
        periods = file.columns(_PERIODS)
        table = file.column(["table"])
        match = None if self._shape.whole_match else file.column(MATCH)
        period = [""] * len(periods)
        last_labels = None
        table_key = match_key = 0
        for number, cells in file.rows():
            # A spreadsheet's merged cell is saved as one value, with empty cells under it.
            period = [
                _label(cells[column]) or above
                for column, above in zip(periods, period, strict=True)
            ]
            label = str(number) if match is None else _label(cells[match])
            group = label if table is None else _label(cells[table])
            if not (label and group):
                empty = "table" if label else "match"
                file.complain(number, f"its {empty} is empty. Fill it in, or delete the row.")
                continue
            labels = (*period, group, label)
            if labels != last_labels:
                last_labels = labels
                table_key = _hash(labels[:-1])
                match_key = _hash(labels)
            yield _Row(number, cells, table_key, match_key, label)

    def _read(self) -> None:
        numbers: dict[str, int] = {}  # by each spelling of a name
        for row in self._rows():
            try:
                marks = self._shape.read(row.cells)
                for cell, _ in marks:
                    if cell not in numbers:
                        numbers[cell] = self._number(cell, numbers)
            except Invalid as error:
                self._file.complain(row.number, str(error), error.remedy)
                self._unread.add(row.match if len(self._unread) < _MOST_SUSPECTS else 0)
                continue
            for cell, mark in marks:
                self._tables.append(row.table)
                self._matches.append(row.match)
                self.bots.append(numbers[cell])
                self._marks.append(mark)
            if len(self._names) > MAX_BOTS or len(self.bots) > MAX_SEATS:
                limits = f"{MAX_BOTS:,} bots, and {MAX_SEATS:,} results of one bot in one match"
                raise Invalid(f"{self._file.path}, row {row.number}: the limits are {limits}.")

    def _number(self, cell: str, numbers: dict[str, int]) -> int:
        if not cell:
            raise Invalid("its bot is empty. Fill that in, or delete the row.")
        name = check_name(from_cell(cell))
        key = f"\0{name_key(name)}"  # which no cell can be
        if key not in numbers:
            numbers[key] = len(self._names)
            self._names.append(name)
        return numbers[key]

    def _each_match(self) -> Iterator[list[int]]:
        order = self._order.data
        for start, end in pairwise(self._starts.data):
            yield order[start:end].tolist()

    def _look_for_suspects(self) -> None:
        table = None
        at_table: set[int] = set()
        for seats in self._each_match():
            match = self._matches[seats[0]]
            bots = {self.bots[seat] for seat in seats}
            marks = sorted([self._marks[seat] for seat in seats])
            if self._tables[seats[0]] != table:
                table = self._tables[seats[0]]
                at_table = set()
            was_crowded = len(at_table) > MAX_AT_TABLE
            at_table |= bots
            if len(at_table) > MAX_AT_TABLE and not was_crowded:
                self._crowded.add(match)
            is_short = len(seats) == 1 and match not in self._unread
            has_repeat = len(bots) < len(seats)
            is_suspect = is_short or has_repeat or match in self._crowded or self._may_be_two(marks)
            if is_suspect and len(self._suspects) < _MOST_SUSPECTS:
                self._suspects.add(match)
            if self._shape.has_places:
                if marks[0] == 0:
                    self._from_zero += 1
                else:
                    self._not_from_zero += 1
                if marks[-1] > len(marks):
                    self._odd += 1

    def _may_be_two(self, marks: list[float]) -> bool:
        """Places such as 1, 1, 2, 2. A shared first is more often followed by a third."""
        firsts = marks.count(marks[0])
        shared = 1 < firsts < len(marks) - 1 and marks[firsts] - marks[0] < firsts
        return self._shape.has_places and shared

    def _explain_suspects(self) -> None:
        """Their rows are read again, since only numbers were kept."""
        # Each row goes with the number of its run: of neighbouring rows of one match.
        rows_of = defaultdict[int, list[tuple[int, _Row]]](list)
        for run, (match, rows) in enumerate(groupby(self._rows(), lambda row: row.match)):
            if match in self._suspects:
                room = 4 * MAX_AT_TABLE - len(rows_of[match])
                rows_of[match] += [(run, row) for row in islice(rows, room)]
        for match, seen in rows_of.items():
            self._explain(match, seen)

    def _explain(self, match: int, seen: list[tuple[int, _Row]]) -> None:
        complain = self._file.complain
        _, first = seen[0]
        row_of: dict[str, int] = {}  # by bot
        marks: dict[int, float] = {}  # by row
        for _, row in seen:
            with suppress(Invalid):  # which has been reported
                for cell, mark in self._shape.read(row.cells):
                    marks[row.number] = mark
                    name = name_key(from_cell(cell))
                    if name in row_of:
                        complain(row.number, _twice(name, row, row_of[name]))
                    row_of.setdefault(name, row.number)
        if match in self._crowded:
            complain(first.number, f"its table has more than the limit of {MAX_AT_TABLE} bots.")
        elif len(seen) == 1 and not self._shape.whole_match:
            advice = "Check its match, table and round against those of its opponents."
            complain(first.number, f"this is the only bot of match {first.label}. {advice}")
        elif self._shape.has_places and len(marks) == len(seen) == len(row_of):
            self._explain_restart(seen, marks)

    def _explain_restart(self, seen: list[tuple[int, _Row]], marks: dict[int, float]) -> None:
        """Complain if the rows fall into whole matches: by their runs, or by some column."""
        _, first = seen[0]
        splits = {"": [run for run, _ in seen]}
        for column, heading in enumerate(self._file.headings):
            if heading:
                splits[heading] = [hash(row.cells[column]) for _, row in seen]
        for heading, parts in splits.items():
            if again := _starts_again(parts, marks):
                advice = "Add a column round, or number the matches straight through."
                if heading:
                    advice = f'If "{heading}" tells them apart, rename it to round.'
                problem = f"match {first.label} of row {first.number} seems to start again."
                self._file.complain(again, f"{problem} {advice}")
                return


def _starts_again(parts: list[int], marks: dict[int, float]) -> int | None:
    """If each part has a first place and a worse one, the row at which the second part begins."""
    rows_of = defaultdict[int, list[int]](list)
    for part, row in zip(parts, marks, strict=True):
        rows_of[part].append(row)
    groups = list(rows_of.values())
    best = min(marks.values())
    for rows in groups:
        places = [marks[row] for row in rows]
        if min(places) != best or max(places) == best:
            return None
    return groups[1][0] if len(groups) > 1 else None


def _twice(name: str, row: _Row, first: int) -> str:
    if first == row.number:
        return f'"{name}" plays against itself.'
    return (
        f'"{name}" is already in match {row.label}, on row {first}. Delete one of the two; or, if '
        "the numbers start again, tell the matches apart with a column event or round."
    )


def _label(cell: str) -> str:
    """A spreadsheet may write 7 as 7.0."""
    if cell.isalnum():
        return cell
    whole = _WHOLE.fullmatch(cell)
    return whole[1] if whole else cell


def _hash(labels: tuple[str, ...]) -> int:
    digest = hashlib.blake2b("\0".join(labels).encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
