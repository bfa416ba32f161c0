"""The terminal. Markup, emoji codes and highlighting are off, so a name is shown as typed."""

import os
import textwrap
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table

_PIPE_WIDTH = 80


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """rich would end the process, and the caller may have more to do."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


def console(stderr: bool = False) -> Console:
    out = _Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not out.is_terminal and "COLUMNS" not in os.environ:
        out.width = _PIPE_WIDTH  # not that of whichever other stream is a terminal
    return out


def grid(headings: Sequence[str], rows: Iterable[Sequence[RenderableType]]) -> Table:
    """A plain table. A heading that starts with "<" marks text, which is set left and may fold."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
    for heading in headings:
        is_text = heading.startswith("<")
        table.add_column(
            heading.removeprefix("<"),
            justify="left" if is_text else "right",
            no_wrap=not is_text,
            overflow="fold",
        )
    for row in rows:
        table.add_row(*row)
    return table


def wrapped(out: Console, text: str, indent: str = "", style: str = "") -> None:
    """Broken only at spaces, so that a path stays in one piece."""
    for line in text.splitlines():
        filled = textwrap.fill(
            line,
            out.width,
            initial_indent=indent,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
        out.print(filled, style=style, soft_wrap=True)


def indented(out: Console, text: str) -> None:
    """A bot's own words, set in so that they cannot pass for ours, and not wrapped."""
    out.print("\n".join(f"  {line}" for line in text.splitlines()), soft_wrap=True)
