"""Output for other programs: JSON, CSV, Markdown and LaTeX. Names are escaped in each."""

import re
import sys
from collections.abc import Iterable, Sequence

import msgspec

from arena.errors import printable
from arena.results.csv_output import CsvTable, write_csv


def write_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


def write_json_list(key: str, items: Iterable[object]) -> int:
    """An object that holds one list, written as the items come. Gives their number."""
    write = sys.stdout.buffer.write
    write(b'{"%s":[' % key.encode())
    count = 0
    for item in items:
        if count:
            write(b",")
        write(msgspec.json.encode(item))
        count += 1
    write(b"]}\n")
    return count


def print_csv(table: CsvTable, notes: Iterable[str] = ()) -> None:
    """A CSV has no place for the notes that qualify it, so they go to stderr."""
    write_csv(sys.stdout.buffer, table)
    for note in notes:
        print(printable(note), file=sys.stderr)


def typeset(
    form: str, headings: Sequence[str], rows: Iterable[Sequence[str]], remarks: Sequence[str] = ()
) -> str:
    """`form` is "markdown" or "latex". A heading that starts with "<" marks a column of text."""
    from tabulate import tabulate  # slow, and few commands need it

    is_text = [heading.startswith("<") for heading in headings]
    headings = [heading.removeprefix("<") for heading in headings]
    if form == "markdown":  # tabulate escapes text for LaTeX, but not for Markdown
        rows = [
            [
                _escape_markdown(cell) if text else cell
                for cell, text in zip(row, is_text, strict=True)
            ]
            for row in rows
        ]
        remarks = list(map(_escape_markdown, remarks))
    table = tabulate(
        list(rows),
        headers=headings,
        tablefmt="pipe" if form == "markdown" else "latex",
        colalign=["left" if text else "right" for text in is_text],
        disable_numparse=True,
    )
    lead = "\n" if form == "markdown" else "% "
    return "\n".join([table, *(lead + remark for remark in remarks)])


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#@:!]", r"\\\g<0>", text)
