"""The registry as it is listed: each version, with its latest rating."""

from functools import cache

from msgspec import Struct

from arena.parsing.names import split_version
from arena.results.standings.of_event import event_standings
from arena.store.database import Database
from arena.store.events import kept_events
from arena.store.match_log import MatchLog
from arena.store.registry import BotVersion, Registry


class ListedVersion(Struct, frozen=True):
    """Its fields are the keys of its JSON."""

    name: str
    version: int
    author: str
    submitted: str
    hash: str
    commit: str | None
    withdrawn: bool
    elo: float | None
    event: str | None


def list_versions(database: Database) -> list[ListedVersion]:
    # By a version's name and hash: each event that it played, the latest first, and its name there.
    played: dict[tuple[str, str], list[tuple[MatchLog, str]]] = {}
    for event in reversed(kept_events(database)):
        if event.kind in ("challenges", "league"):
            continue
        for entrant in event.entrants():
            name, _ = split_version(entrant.name)
            played.setdefault((name, entrant.program.identity), []).append((event, entrant.name))

    @cache
    def ratings(event: MatchLog) -> dict[str, float]:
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
                commit=version.commit,
                withdrawn=version.withdrawn,
                elo=elo,
                event=event_name,
            )
        )
    return listed
