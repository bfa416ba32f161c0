"""Progress while an event runs."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from time import monotonic

from rich.console import Console, Group
from rich.live import Live
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.spinner import Spinner
from rich.text import Text

from arena.records import Record
from arena.report.verdict import Finding, figures
from arena.store.events import Event

_PLAIN_EVERY = 30  # seconds between lines, where there is no terminal


def follow(err: Console, event: Event, records: Iterable[Record]) -> None:
    """Draw the progress of an event as its records come."""
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as progress:
        task = progress.add_task("", total=event.planned, completed=event.played())
        for _ in records:
            progress.advance(task)


def follow_comparison(err: Console, steps: Iterable[None], found: Callable[[], Finding]) -> None:
    """Show how a comparison stands as it goes."""
    due = monotonic() + (0 if err.is_terminal else _PLAIN_EVERY)
    with Live(console=err, transient=True) if err.is_terminal else nullcontext() as live:
        for _ in steps:
            if monotonic() >= due:
                lines = figures(found())
                if live:
                    live.update(Group(Spinner("dots", Text("Comparing")), *map(Text, lines)))
                else:
                    err.print("; ".join(" ".join(line.split()) for line in lines), soft_wrap=True)
                due = monotonic() + (0.5 if live else _PLAIN_EVERY)
