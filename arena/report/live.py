"""Progress while an event runs."""

from collections.abc import Iterable

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from arena.records import Record
from arena.store.events import Event


def follow(err: Console, event: Event, records: Iterable[Record]) -> None:
    """Draw the progress of an event as its records come."""
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as progress:
        task = progress.add_task("", total=event.planned, completed=event.played())
        for _ in records:
            progress.advance(task)
