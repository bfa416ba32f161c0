"""The rows of a CSV, as a person or a spreadsheet saves it, and what is wrong with any of them."""

import csv
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from arena.errors import Invalid, Remedy
from arena.parsing.text import as_text, read_file

HEADER_WITHIN = 50  # rows
_MOST_PROBLEMS = 100  # that are listed


class CsvFile:
    def __init__(self, path: Path, limit: int, encoding: str | None) -> None:
        data = read_file(path, limit)
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise Invalid(f"{path} is a workbook, such as .xlsx. Open it, and save it as CSV.")
        self.path = path
        self.text = as_text(data, str(path), limit, encoding)
        self.delimiter = ","
        self.header_row = 0
        self.header: list[str] = []  # as it is written
        self.headings: list[str] = []  # as `bare` gives them
        self._problems: list[tuple[int, str]] = []
        self._more_problems = 0
        self._remedy: Remedy | None = None

    def find_header(self, suits: Callable[[Sequence[str]], bool]) -> bool:
        """The delimiter is whichever one gives a header. Any title above that is passed over."""
        for delimiter in ",;\t|":
            self.delimiter = delimiter
            with suppress(csv.Error):
                for row, cells in enumerate(islice(self._cells(), HEADER_WITHIN), 1):
                    headings = [bare(cell) for cell in cells]
                    if suits(headings):
                        self.header_row = row
                        self.header = cells
                        self.headings = headings
                        return True
        return False

    def column(self, names: Collection[str]) -> int | None:
        """The column that has the first of these names to be among the headings."""
        for name in names:
            if self.headings.count(name) > 1:
                where = f"{self.path}, row {self.header_row}"
                raise Invalid(f'{where}: two columns are called "{name}". Rename one.')
            if name in self.headings:
                return self.headings.index(name)
        return None

    def columns(self, names: Collection[str]) -> list[int]:
        """The columns of all of these names that are among the headings."""
        columns = [self.column([name]) for name in names]
        return [column for column in columns if column is not None]

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each with its number, and with a cell at least for each heading."""
        row = self.header_row
        width = len(self.headings)
        initial = self.headings[0][:1]  # comparing this first is quicker
        try:
            for cells in islice(self._cells(), row, None):
                row += 1
                cells += [""] * (width - len(cells))
                if not any(cells):
                    continue
                if cells[0][:1].lower() == initial and list(map(bare, cells)) == self.headings:
                    continue  # the header again, where two files were joined
                if any(cells[width:]):
                    advice = f"Quote any cell that holds {self.delimiter!r}."
                    self.complain(row, f"it has more cells than the header. {advice}")
                else:
                    yield row, cells
        except csv.Error as error:
            self.complain(row + 1, f"{error}. Is a quote left open?")

    def complain(self, row: int, problem: str, remedy: Remedy | None = None) -> None:
        self._remedy = self._remedy or remedy
        if len(self._problems) < _MOST_PROBLEMS:
            self._problems.append((row, problem))
        else:
            self._more_problems += 1

    def raise_complaints(self) -> None:
        lines = [f"{self.path}, row {row}: {why}" for row, why in sorted(set(self._problems))]
        if self._more_problems:
            lines.append(f"And {self._more_problems:,} more.")
        if lines:
            raise Invalid("\n".join(lines), self._remedy)

    def _cells(self) -> Iterator[list[str]]:
        for cells in csv.reader(self.text.lines(), delimiter=self.delimiter, skipinitialspace=True):
            yield [cell.strip().strip("\ufeff") for cell in cells]


def bare(heading: str) -> str:
    """Without case, spaces or punctuation, so that `Match ID` is `matchid`."""
    return re.sub(r"[\W_]", "", heading.lower())
