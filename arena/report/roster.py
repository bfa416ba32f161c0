"""The registry as it is listed: each version, with its latest rating."""

from functools import cache

from msgspec import Struct
from rich.console import Console

from arena.intake.names import name_key, split_version
from arena.report.standings import event_standings
from arena.report.terminal import grid
from arena.store.database import Database
from arena.store.events import Event, list_events
from arena.store.registry import Registry


class Listing(Struct, frozen=True):
    """Its fields are the keys of `--format json`."""

    name: str
    version: int
    author: str
    submitted: str
    hash: str
    withdrawn: bool
    elo: float | None
    event: str | None


def roster(database: Database) -> list[Listing]:
    entries: dict[tuple[str, str], list[tuple[Event, str]]] = {}
    for event in reversed(list_events(database)):
        for entrant in event.entrants():
            key = (split_version(name_key(entrant.name))[0], entrant.program.hash)
            entries.setdefault(key, []).append((event, entrant.name))

    @cache
    def ratings(event: Event) -> dict[str, float]:
        return {row.bot: row.elo for row in event_standings(event).rows}

    listed = []
    for one in Registry(database).versions():
        played = entries.get((one.name, one.program.hash), [])
        rated = ((ratings(e)[name], e.name) for e, name in played if name in ratings(e))
        facts = (one.name, one.version, one.author, one.submitted, one.program.hash, one.withdrawn)
        listed.append(Listing(*facts, *next(rated, (None, None))))
    return listed


def show_roster(out: Console, listed: list[Listing]) -> None:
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
