"""A table of cells for other programs: JSON, CSV, Markdown and LaTeX. Text stays text in each."""

import codecs
import csv
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import BinaryIO

import msgspec

from arena.intake.cells import guard


def write_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


def csv_lines(
    file: BinaryIO, headings: Sequence[str], rows: Iterable[Sequence[object]], names: Iterable[str]
) -> None:
    """In UTF-8. `names` is all the free text in it, none of which can be a formula."""
    plain = all(name.isascii() for name in names)  # otherwise Excel needs a byte-order mark
    text = codecs.getwriter("utf-8" if plain else "utf-8-sig")(file)
    writer = csv.writer(text, lineterminator="\n")
    # A spreadsheet that splits at semicolons must not find a formula after one, so quote those.
    quoting = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in chain([headings], rows):
        cells = [guard(cell) if isinstance(cell, str) else cell for cell in row]
        (quoting if any(";" in str(cell) for cell in cells) else writer).writerow(cells)


def write_csv(
    headings: Sequence[str], rows: Iterable[Sequence[object]], names: Iterable[str]
) -> None:
    csv_lines(sys.stdout.buffer, headings, rows, names)


def typeset(
    form: str, headings: Sequence[str], rows: Iterable[Sequence[str]], remarks: Sequence[str] = ()
) -> str:
    """`form` is "markdown" or "latex". A heading that starts with "<" is of a column of text."""
    from tabulate import tabulate

    is_text = [heading.startswith("<") for heading in headings]
    headings = [heading.removeprefix("<") for heading in headings]
    if form == "markdown":  # tabulate escapes text for LaTeX, but not for Markdown
        rows = [[_literal(c) if t else c for c, t in zip(r, is_text, strict=True)] for r in rows]
        remarks = list(map(_literal, remarks))
    table = tabulate(
        list(rows),
        headers=headings,
        tablefmt="pipe" if form == "markdown" else "latex",
        colalign=["left" if text else "right" for text in is_text],
        disable_numparse=True,
    )
    lead = "\n" if form == "markdown" else "% "
    return "\n".join([table, *(lead + remark for remark in remarks)])


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#@:!]", r"\\\g<0>", text)
