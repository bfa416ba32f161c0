"""What the worker knows that is not in the store."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from arena.results.standings.rows import Row, Standings


class RatedVersion(NamedTuple):
    version: int
    hash: str
    submitted: str
    first: int  # the first version with this content
    row: Row | None


class Leaderboard(NamedTuple):
    """The ladder's ratings at one moment."""

    standings: Standings
    versions: dict[str, list[RatedVersion]]  # for every bot, oldest first; a house bot has none
    last_match: int
    disqualified: set[str]
    elos: dict[str, float]  # of every version that has played, by its label


class Trouble(NamedTuple):
    at: float
    text: str


class Report(NamedTuple):
    live: Leaderboard | None = None  # None until the first fit
    frozen: Leaderboard | None = None  # None if `live` was made before any freeze
    workers: int = 0  # matches at once
    playing: int = 0  # tables
    is_resting: bool = False
    forfeiting: frozenset[str] = frozenset()  # benched for it, until they have other code
    trouble: Trouble | None = None  # the latest; only for admins


class Reporter:
    """It holds the latest report, and passes on each change to it. Any thread may use it."""

    def __init__(self, pass_on: Callable[[dict[str, Any]], None] = lambda changes: None) -> None:
        self.report = Report()
        self._pass_on = pass_on
        self._lock = threading.Lock()

    def change(self, **changes: Any) -> None:
        with self._lock:
            self.report = self.report._replace(**changes)
            self._pass_on(changes)
