"""The terminal. Markup, emoji codes and highlighting are off, so a name is shown as typed."""

import os
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table

_PIPE_WIDTH = 80


def console(stderr: bool = False) -> Console:
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal and "COLUMNS" not in os.environ:
        made.width = _PIPE_WIDTH  # not that of whichever other stream is a terminal
    return made


def grid(headings: Sequence[str], rows: Iterable[Sequence[RenderableType]]) -> Table:
    """A plain table. A heading that starts with "<" is of text, which folds if room is short."""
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


def counted(number: int, thing: str) -> str:
    """Such as "1 match" or "1,200 matches"."""
    ending = "" if number == 1 else "es" if thing.endswith("ch") else "s"
    return f"{number:,} {thing}{ending}"


def ordinal(number: int) -> str:
    teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def indented(out: Console, text: str) -> None:
    """A bot's own words, set in so that they cannot pass for ours, and not wrapped."""
    out.print("\n".join(f"  {line}" for line in text.splitlines()), soft_wrap=True)


def last_line(detail: str) -> str:
    """The gist of a fault's detail: of a traceback, the exception."""
    lines = [line for line in detail.splitlines() if not line.startswith("Hint: ")]
    return lines[-1][:300] if lines else "no reason given"


def some(names: Sequence[str], most: int = 6) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def duration(seconds: float) -> str:
    """Roughly, in the largest unit that suits."""
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return counted(max(1, round(seconds)), "second")
