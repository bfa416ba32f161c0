"""A course site's CSV, in which cells can be changed and every other byte kept.

`csv` cannot do that, since it keeps neither a cell's quotes nor a line's ending.
"""

import codecs
import re
from collections.abc import Mapping

from arena.parsing.csv_rows import CsvFile

# With these, a byte-order mark is read as a character, and so is written back.
_BY_MARK = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


def with_cells(file: CsvFile, column: int, cells: Mapping[int, str]) -> bytes:
    """The file, with these in one column. They are by row, counted as `CsvFile.rows` does."""
    data = file.text.data
    encoding = next((name for mark, name in _BY_MARK.items() if data.startswith(mark)), None)
    encoding = encoding or file.text.encoding
    delimiter = re.escape(file.delimiter)
    plain = rf"[^{delimiter}\r\n]*"
    cell = re.compile(
        rf'(\ufeff?)( *"[^"]*(?:""[^"]*)*"{plain}|{plain})({delimiter}|\r\n|\r|\n|\Z)'
    )
    pieces = []
    row = 1
    at = 0
    for found in cell.finditer(data.decode(encoding)):
        mark, text, ending = found.groups()
        ends_row = ending != file.delimiter
        if row in cells and at == column:
            text = _written(cells[row], file.delimiter, text.startswith('"'))
        elif row in cells and at < column and ends_row:  # a spreadsheet left off its empty cells
            text += file.delimiter * (column - at) + _written(cells[row], file.delimiter, False)
        pieces += [mark, text, ending]
        row, at = (row + 1, 0) if ends_row else (row, at + 1)
    return "".join(pieces).encode(encoding, errors="replace")


def _written(text: str, delimiter: str, was_quoted: bool) -> str:
    if was_quoted or re.search(rf'[{re.escape(delimiter)};"\r\n]', text):
        return '"' + text.replace('"', '""') + '"'
    return text
