"""What the worker knows that is not in the store."""

import threading
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from msgspec.structs import replace

from arena.results.standings.of_ladder import RatedLadder
from arena.results.standings.rows import Row, Standings, without_ranks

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
    made: int  # no two boards have the same
    rated: RatedLadder
    ids: dict[str, int]  # of the submitted bots, by name
    kept: dict[int, "Leaderboard"]  # the last that `as_public` gave, by its `made`

    def as_public(self, public_names: Mapping[int, str]) -> "Leaderboard":
        """`public_names` has every bot's, by id: one may be renamed or erased since the fit."""
        made = hash((self.made, tuple(public_names), *public_names.values()))
        if found := self.kept.get(made):
            return found
        names = {bot: public_names.get(id, "erased") for bot, id in self.ids.items()}

        def shown(bots: Iterable[str]) -> list[str]:
            """Sorted, since the order of the real names would tell whose each is."""
            return sorted(names.get(bot, bot) for bot in bots)

        rated = self.rated._replace(
            rows=[replace(row, bot=names.get(row.bot, row.bot)) for row in self.rated.rows],
            waiting=shown(self.rated.waiting),
            disqualified=shown(self.rated.disqualified),
        )
        unranked = shown(row.bot for row in self.standings.rows if row.rank is None)
        versions = {names.get(bot, bot): theirs for bot, theirs in self.versions.items()}
        public = self._replace(
            standings=without_ranks(rated.standings, unranked),
            versions=dict(sorted(versions.items())),
            disqualified=set(rated.disqualified),
            made=made,
            kept={},
        )
        self.kept.clear()
        self.kept[made] = public
        return public


class Trouble(NamedTuple):
    at: float
    text: str
    traceback: str = ""  # if nobody foresaw it


class RunReport(NamedTuple):
    late_entries: list[str]  # the names of authors whose code counts, and has not played
    unmarked: list[str]  # the names of people


class Report(NamedTuple):
    live: Leaderboard | None = None  # None until the first fit
    frozen: Leaderboard | None = None  # None if `live` was made before any freeze
    workers: int = 0  # matches at once
    playing: int = 0  # tables
    is_resting: bool = False
    forfeiting: frozenset[str] = frozenset()  # bots that are benched for it
    unplayable: frozenset[str] = frozenset()  # bots whose tables keep failing
    runs: Mapping[int, RunReport] = MappingProxyType({})  # by the event's id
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
