"""Keep the ladder's ratings up to date, with their history, and as they were at the freeze."""

import time
from collections.abc import Sequence
from datetime import datetime
from itertools import takewhile

from msgspec.structs import replace

from arena.competition.ladder_setup import house_bots
from arena.competition.worker.duty import LOOK, Tools
from arena.competition.worker.report import Leaderboard, RatedVersion
from arena.results.standings.of_ladder import add_match, label, ladder_ratings, left_out_of_fit
from arena.results.standings.tally import Tally
from arena.store.ladder import RatingPoint, ladder_event
from arena.store.registry import BotVersion, Registry, first_versions

_REST = 20  # times as long as a fit took, before the next
_HOUR = 3600


class LadderRatings:
    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._database = tools.open_database()
        self._ladder = ladder_event(self._database)
        self._positions = dict[str, int]()
        self._disqualified = set[str]()
        self._latest_points = dict[str, RatingPoint]()  # of each bot's history
        self._forget_matches()

    def _forget_matches(self) -> None:
        self._tally = Tally()
        self._counted = 0  # the last match in the tally
        self._frozen: Leaderboard | None = None
        self._fitted: object = None  # all that the last fit rested on

    def step(self) -> float:
        last = self._ladder.last_match()  # first, so that all who played are among the positions
        self._follow_removals()
        versions = Registry(self._database).versions()
        # The clock is read after the store, so a board that is sent alone holds nothing too new.
        freeze = self._freeze_if_past()
        if self._fitted == (last, versions, freeze):
            return LOOK
        self._count(self._tally, self._counted, last)
        self._counted = last
        if freeze is not None and not self._frozen:
            self._frozen = self._board_at(freeze, versions)
        began = time.thread_time()
        live = self._board(self._tally, versions, last, self._disqualified)
        self._tools.reporter.change(live=live, frozen=self._frozen)
        self._fitted = (last, versions, freeze)
        took = time.thread_time() - began
        self._keep_history(live)
        return min(30, max(1, _REST * took)) if last else LOOK

    def _follow_removals(self) -> None:
        """After an erasure or a disqualification, what was counted no longer holds."""
        positions = self._ladder.positions()
        disqualified = set(self._ladder.disqualified())
        erased = {name for name, _ in self._positions.items() - positions.items()}
        if erased or disqualified != self._disqualified:
            self._forget_matches()
        for name in erased:
            self._latest_points.pop(name, None)
        self._positions = positions
        self._disqualified = disqualified

    def _freeze_if_past(self) -> float | None:
        freeze = self._tools.spec.server.freeze
        if freeze and self._database.clock() >= freeze.timestamp():
            return freeze.timestamp()
        return None

    def _count(self, tally: Tally, after: int, last: int) -> None:
        summaries = takewhile(lambda one: one.match <= last, self._ladder.summaries(after))
        left_out = left_out_of_fit(self._disqualified, self._ladder.settings.house)
        for summary in summaries:
            add_match(tally, summary, left_out)

    def _board_at(self, moment: float, versions: Sequence[BotVersion]) -> Leaderboard:
        def is_before(stored: str | None) -> bool:
            return stored is not None and datetime.fromisoformat(stored).timestamp() < moment

        tally = Tally()
        last = self._ladder.last_match_before(moment)
        self._count(tally, 0, last)
        then = [
            replace(version, withdrawn=is_before(version.withdrawn_at))
            for version in versions
            if is_before(version.submitted)
        ]
        known = {*self._ladder.settings.house, *(version.name for version in then)}
        return self._board(tally, then, last, self._disqualified & known)

    def _board(
        self, tally: Tally, versions: Sequence[BotVersion], last: int, disqualified: set[str]
    ) -> Leaderboard:
        house = house_bots(self._ladder)
        standings, rows = ladder_ratings(self._ladder.name, tally, house, versions, disqualified)
        firsts = first_versions(versions)
        listed = {entrant.name: list[RatedVersion]() for entrant in house}
        for one in versions:
            if one.name not in self._ladder.settings.house:
                first = firsts[one.name, one.program.hash]
                row = rows.get(label(one.name, first))
                version = RatedVersion(one.version, one.program.hash, one.submitted, first, row)
                listed.setdefault(one.name, []).append(version)
        elos = {player: row.elo for player, row in rows.items()}
        return Leaderboard(standings, listed, last, disqualified, elos)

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


def _is_worth_keeping(point: RatingPoint, latest: RatingPoint | None) -> bool:
    """Often while a version is new, and then hourly."""
    if not latest or latest.version != point.version:
        return True
    has_grown_much = point.tables >= 1.2 * latest.tables
    is_due = point.tables > latest.tables and point.at > latest.at + _HOUR
    return has_grown_much or is_due
