"""The registry as it is listed: each version, with its latest rating."""

from functools import cache

from msgspec import Struct

from arena.parsing.names import name_key, split_version
from arena.results.standings.of_event import event_standings
from arena.store.database import Database
from arena.store.events import StoredEvent, list_events
from arena.store.registry import Registry


class ListedVersion(Struct, frozen=True):
    """Its fields are the keys of its JSON."""

    name: str
    version: int
    author: str
    submitted: str
    hash: str
    withdrawn: bool
    elo: float | None
    event: str | None


def list_versions(database: Database) -> list[ListedVersion]:
    entries: dict[tuple[str, str], list[tuple[StoredEvent, str]]] = {}
    for event in reversed(list_events(database)):
        for entrant in event.entrants() if event.settings.kind.rates_versions else ():
            key = (split_version(name_key(entrant.name))[0], entrant.program.hash)
            entries.setdefault(key, []).append((event, entrant.name))

    @cache
    def ratings(event: StoredEvent) -> dict[str, float]:
        return {row.bot: row.elo for row in event_standings(event).rows}

    listed = []
    for one in Registry(database).versions():
        played = entries.get((one.name, one.program.hash), [])
        rated = ((ratings(e)[name], e.name) for e, name in played if name in ratings(e))
        facts = (one.name, one.version, one.author, one.submitted, one.program.hash, one.withdrawn)
        listed.append(ListedVersion(*facts, *next(rated, (None, None))))
    return listed
