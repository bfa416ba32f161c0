"""The list of a home's events."""

from collections.abc import Iterable

from rich.console import Console

from arena.api.reading import EventLine
from arena.terminal.console import grid


def show_events(out: Console, events: Iterable[EventLine]) -> None:
    rows = [
        (
            event.name,
            event.created[:16].replace("T", " "),
            event.format,
            str(event.bots),
            f"{event.played}/{event.planned}",
            _state(event),
        )
        for event in events
    ]
    out.print(grid(("<Event", "<Started (UTC)", "<Format", "Bots", "Matches", "<State"), rows))


def _state(event: EventLine) -> str:
    if event.standing:
        return "standing"
    return "finished" if event.finished else "unfinished"
