"""CSV that a spreadsheet opens rightly, and in which no text becomes a formula."""

import codecs
import csv
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import BinaryIO, NamedTuple

from arena.parsing.names import as_cell


class CsvTable(NamedTuple):
    headings: Sequence[str]
    rows: Iterable[Sequence[object]]
    names: Iterable[str]  # all the free text in the rows, which may be too many to look through


def write_csv(file: BinaryIO, table: CsvTable) -> None:
    headings, rows, names = table
    plain = all(name.isascii() for name in names)  # otherwise Excel needs a byte-order mark
    text = codecs.getwriter("utf-8" if plain else "utf-8-sig")(file)
    writer = csv.writer(text, lineterminator="\n")
    # A spreadsheet that splits at semicolons must not find a formula after one, so quote those.
    quoting = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in chain([headings], rows):
        cells = [as_cell(cell) if isinstance(cell, str) else cell for cell in row]
        if any(";" in str(cell) for cell in cells):
            quoting.writerow(cells)
        else:
            writer.writerow(cells)
