"""Keep the ladder's ratings up to date, with their history, and as they were at the freeze."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile

from msgspec.structs import replace

from arena.competition.worker.duty import LOOK, Tools
from arena.competition.worker.report import Leaderboard, RatedVersion
from arena.errors import Damaged
from arena.results.standings.of_ladder import add_match, label, ladder_ratings, left_out_of_fit
from arena.results.standings.rows import without_ranks
from arena.results.standings.tally import Tally
from arena.store.events import find_ladder
from arena.store.ladder import Freeze, RatingPoint
from arena.store.registry import BotVersion, Registry, first_versions

_PAUSE_AFTER_FIT = 20  # times as long as a fit took, before the next
_HOUR = 3600


@dataclass
class _Count:
    tally: Tally = field(default_factory=Tally)
    last_match: int = 0


class LadderRatings:
    job = "rate the ladder"

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._database = tools.open_database()
        self._ladder = find_ladder(self._database)
        self._registry = Registry(self._database)
        self._bots = dict[str, int]()
        self._disqualified = set[str]()
        self._unranked = set[str]()
        self._latest_points = dict[str, RatingPoint]()  # of each bot's history
        self._forget_matches()

    def _forget_matches(self) -> None:
        self._live = _Count()
        self._frozen: Leaderboard | None = None
        self._fitted: object = None  # all that the last fit rested on

    def step(self) -> float:
        last = self._ladder.last_match()  # first, so that all who played are among its bots
        with self._database.snapshot():  # so that a bot has one name in all that is read
            self._follow_removals()
            latest = self._registry.latest()
        # The clock is read after the store, so a board that is sent alone holds nothing too new.
        freeze = self._freeze_if_past()
        if self._fitted == (last, latest, freeze):
            return 2 * LOOK
        versions = _up_to({one.bot: one.version for one in latest.values()}, self._registry)
        self._count(self._live, last)
        if freeze is not None and not self._frozen:
            self._frozen = self._frozen_board(freeze)
        began = time.thread_time()
        live = self._board(self._live, versions, self._disqualified)
        self._tools.reporter.change(live=live, frozen=self._frozen)
        took = time.thread_time() - began
        self._keep_history(live)
        self._fitted = (last, latest, freeze)
        return min(30, max(1, _PAUSE_AFTER_FIT * took)) if last else LOOK

    def _follow_removals(self) -> None:
        """After an erasure, a new name or a disqualification, what was counted no longer holds."""
        bots = self._ladder.bots()
        disqualified = set(self._ladder.disqualified())
        erased = {name for name, _ in self._bots.items() - bots.items()}
        unranked = self._ladder.unranked()
        if erased or (disqualified, unranked) != (self._disqualified, self._unranked):
            self._forget_matches()
        for name in erased:
            self._latest_points.pop(name, None)
        self._bots = bots
        self._disqualified = disqualified
        self._unranked = unranked

    def _freeze_if_past(self) -> float | None:
        freeze = self._tools.spec.server.freeze
        if freeze and self._database.clock() >= freeze.timestamp():
            return freeze.timestamp()
        return None

    def _count(self, count: _Count, last: int) -> None:
        """Up to that match. If it fails half-way, the next try goes on from there."""
        left_out = left_out_of_fit(self._disqualified, self._ladder.settings.house)
        summaries = self._ladder.summaries(after=count.last_match)
        try:
            for summary in takewhile(lambda summary: summary.match <= last, summaries):
                add_match(count.tally, summary, left_out)
                count.last_match = summary.match
        except Damaged as error:
            raise Damaged(
                f"{error} If there is none, `arena delete {self._ladder.name}` begins a new "
                "ladder, and keeps the authors and their bots."
            ) from None

    def _frozen_board(self, moment: float) -> Leaderboard:
        freeze = self._ladder.freeze_at(moment) or self._store_freeze(moment)
        then = [
            replace(version, withdrawn=version.bot in freeze.withdrawn)
            for version in _up_to(freeze.versions, self._registry)
        ]
        count = _Count()
        self._count(count, freeze.last_match)
        known = {*self._ladder.settings.house, *(version.name for version in then)}
        return self._board(count, then, self._disqualified & known)

    def _store_freeze(self, moment: float) -> Freeze:
        """Once, so that nothing which happens later can change who is on the frozen board."""

        def is_before(stored: str | None) -> bool:
            return stored is not None and datetime.fromisoformat(stored).timestamp() < moment

        with self._database.transaction():
            then = {one.bot: one for one in self._registry.versions() if is_before(one.submitted)}
            freeze = Freeze(
                last_match=self._ladder.last_match_before(moment),
                versions={bot: version.version for bot, version in then.items()},
                withdrawn=frozenset(
                    bot for bot, version in then.items() if is_before(version.withdrawn_at)
                ),
            )
            self._ladder.add_freeze(moment, freeze)
        return freeze

    def _board(
        self, count: _Count, versions: Sequence[BotVersion], disqualified: set[str]
    ) -> Leaderboard:
        house = self._ladder.house_bots()
        rated = ladder_ratings(self._ladder.name, count.tally, house, versions, disqualified)
        rows = rated.by_label
        firsts = first_versions(versions)
        listed = {entrant.name: list[RatedVersion]() for entrant in house}
        for one in versions:
            if one.name not in self._ladder.settings.house:
                first = firsts[one.name, one.program.hash]
                row = rows.get(label(one.name, first))
                version = RatedVersion(one.version, one.program.hash, one.submitted, first, row)
                listed.setdefault(one.name, []).append(version)
        ids = {name: id for name, id in self._bots.items() if id}
        return Leaderboard(
            standings=without_ranks(rated.standings, self._unranked),
            versions=listed,
            last_match=count.last_match,
            disqualified=disqualified,
            elos={player: row.elo for player, row in rows.items()},
            made=time.time_ns(),
            rated=rated,
            ids=ids | {one.name: one.bot for one in versions},
            kept={},
        )

    def _keep_history(self, board: Leaderboard) -> None:
        now = self._database.clock()
        new = {}
        for row in board.standings.rows:
            point = RatingPoint(
                now, row.version or 0, row.tables, row.elo, row.elo_low, row.elo_high
            )
            if _is_worth_keeping(point, self._latest_points.get(row.bot)):
                new[row.bot] = point
        if new:
            self._ladder.add_history(board.last_match, new)
            self._latest_points |= new


def _up_to(latest: Mapping[int, int], registry: Registry) -> list[BotVersion]:
    """Each bot's versions as far as this one, by its id. Oldest first."""
    versions = (one for one in registry.versions() if one.version <= latest.get(one.bot, 0))
    return sorted(versions, key=lambda one: (one.name, one.version))


def _is_worth_keeping(point: RatingPoint, latest: RatingPoint | None) -> bool:
    """Often while a version is new, and then hourly."""
    if not latest or latest.version != point.version:
        return True
    has_grown_much = point.tables >= 1.2 * latest.tables
    is_due = point.tables > latest.tables and point.at > latest.at + _HOUR
    return has_grown_much or is_due
