"""What the worker knows that is not in the store."""

import threading
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from arena.course.gradebook import Gradebook
from arena.errors import ArenaError
from arena.results.standings.rows import Row, Standings

_LATELY = 300  # seconds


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
    made: int  # in ns; no two boards have the same


class Trouble(NamedTuple):
    at: float
    text: str
    traceback: str = ""  # if nobody foresaw it


Answer = Gradebook | bytes | ArenaError  # to an admin's ask; the feedback is a zip


class Report(NamedTuple):
    live: Leaderboard | None = None  # None until the first fit
    frozen: Leaderboard | None = None  # None if `live` was made before any freeze
    workers: int = 0  # matches at once
    playing: int = 0  # tables
    is_resting: bool = False
    forfeiting: frozenset[str] = frozenset()  # bots that are benched for it
    unplayable: frozenset[str] = frozenset()  # bots whose tables keep failing
    runs: Mapping[str, Standings] = MappingProxyType({})  # by the event's name
    late_entries: Mapping[str, list[str]] = MappingProxyType({})  # authors' names, by milestone
    answers: Mapping[str, Answer] = MappingProxyType({})  # the latest few, by the ask's id
    trouble: Trouble | None = None  # the latest; only for admins
    failing: frozenset[str] = frozenset()  # the jobs of the duties whose last step failed
    # The web process adds these two.
    is_down: bool = False
    deaths: tuple[float, ...] = ()  # the times of the worker's last two

    def ailment(self, now: float) -> str | None:
        """What is wrong, in words that anyone may read."""
        if len(self.deaths) > 1 and now < self.deaths[0] + _LATELY:
            return "The worker keeps dying."
        if self.is_down:
            return "The worker has died, and is being started again."
        if self.failing:
            return f"The worker cannot {', or '.join(sorted(self.failing))}."
        return None


class Reporter:
    """It holds the latest report, and passes on each change to it. Any thread may use it."""

    def __init__(self, pass_on: Callable[[dict[str, Any]], None] = lambda changes: None) -> None:
        self.report = Report()
        self._pass_on = pass_on
        self._lock = threading.RLock()

    def change(self, **changes: Any) -> None:
        with self._lock:
            self.report = self.report._replace(**changes)
            self._pass_on(changes)

    def set_failing(self, job: str, is_failing: bool) -> None:
        with self._lock:
            if is_failing != (job in self.report.failing):
                self.change(failing=self.report.failing ^ {job})
