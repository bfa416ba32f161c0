"""The lists of a home's events and submitted bots."""

from collections.abc import Iterable

from rich.console import Console

from arena.api.data import EventLine, ListedVersion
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


def show_versions(out: Console, versions: list[ListedVersion]) -> None:
    rows = [
        (
            f"{version.name} (withdrawn)" if version.withdrawn else version.name,
            str(version.version),
            version.author,
            version.submitted[:10],
            version.hash[:12],
            "" if version.elo is None else f"{version.elo:.0f}",
            version.event or "",
        )
        for version in versions
    ]
    out.print(grid(("<Bot", "Version", "<Author", "Submitted", "Hash", "Elo", "<Event"), rows))
