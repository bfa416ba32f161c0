"""The lists of a home's events and submitted bots."""

from collections.abc import Iterable

from rich.console import Console

from arena.results.event_list import EventLine
from arena.results.versions import ListedVersion
from arena.terminal.console import grid


def show_events(out: Console, events: Iterable[EventLine]) -> None:
    rows = [
        (
            event.name,
            event.created[:16].replace("T", " "),
            event.format,
            str(event.bots),
            f"{event.played}/{event.planned}",
            "standing" if event.standing else "finished" if event.finished else "unfinished",
        )
        for event in events
    ]
    out.print(grid(("<Event", "<Started (UTC)", "<Format", "Bots", "Matches", "<State"), rows))


def show_versions(out: Console, listed: list[ListedVersion]) -> None:
    rows = [
        (
            one.name + " (withdrawn)" * one.withdrawn,
            str(one.version),
            one.author,
            one.submitted[:10],
            one.hash[:12],
            "" if one.elo is None else f"{one.elo:.0f}",
            one.event or "",
        )
        for one in listed
    ]
    out.print(grid(("<Bot", "Version", "<Author", "Submitted", "Hash", "Elo", "<Event"), rows))
