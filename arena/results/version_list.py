"""The registry as it is listed: each version, with its latest rating."""

from functools import cache

from msgspec import Struct

from arena.results.entrant_versions import submitted_name
from arena.results.standings.of_event import event_standings
from arena.store.database import Database
from arena.store.events import StoredEvent, list_events
from arena.store.registry import BotVersion, Registry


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
    # By a version's name and hash: each event that it played, the latest first, and its name there.
    played: dict[tuple[str, str], list[tuple[StoredEvent, str]]] = {}
    former_names = Registry(database).former_names()
    for event in reversed(list_events(database)):
        if not event.settings.kind.rates_versions:
            continue
        for entrant in event.entrants():
            name = submitted_name(entrant, former_names)
            played.setdefault((name, entrant.program.hash), []).append((event, entrant.name))

    @cache
    def ratings(event: StoredEvent) -> dict[str, float]:
        return {row.bot: row.elo for row in event_standings(event).rows}

    def latest_rating(version: BotVersion) -> tuple[float | None, str | None]:
        """Its Elo, and the event that it is from."""
        for event, name in played.get((version.name, version.program.hash), []):
            if name in ratings(event):
                return ratings(event)[name], event.name
        return None, None

    listed = []
    for version in Registry(database).versions():
        elo, event_name = latest_rating(version)
        listed.append(
            ListedVersion(
                name=version.name,
                version=version.version,
                author=version.author,
                submitted=version.submitted,
                hash=version.program.hash,
                withdrawn=version.withdrawn,
                elo=elo,
                event=event_name,
            )
        )
    return listed
