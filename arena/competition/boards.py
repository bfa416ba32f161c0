"""Keep the ladder's ratings up to date, with their history, and as they were at the freeze."""

import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import takewhile

from msgspec.structs import replace

from arena.competition.ladder_setup import house_bots
from arena.competition.report import Board, RatedVersion
from arena.competition.work import LOOK, Work
from arena.records import rated
from arena.results.standings.of_ladder import add_match, label, ladder_ratings
from arena.results.standings.tally import Tally
from arena.store.ladder import RatingPoint, ladder_event, ladder_events
from arena.store.registry import BotVersion, Registry, first_versions

_REST = 20  # times as long as a fit took, before the next
_LOG_DAYS = 7  # after a version was replaced
_HOUR = 3600


class Boards:
    def __init__(self, work: Work) -> None:
        self._work, self._database = work, work.open()
        self._ladder = ladder_event(self._database)
        self._tally, self._read = Tally(), 0
        self._positions, self._out = dict[str, int](), set[str]()
        self._shown: object = None
        self._frozen: Board | None = None
        self._points = dict[str, RatingPoint]()  # the latest of each bot
        self._expired = 0.0

    def step(self) -> None:
        last = self._ladder.last_match()  # first, so that all who played are among the positions
        positions, out = self._ladder.positions(), set(self._ladder.disqualified())
        erased = {name for name, _ in self._positions.items() - positions.items()}
        if erased or out != self._out:  # what was counted no longer holds
            self._tally, self._read, self._frozen, self._shown = Tally(), 0, None, None
            self._points = {name: one for name, one in self._points.items() if name not in erased}
        self._positions, self._out = positions, out
        versions = Registry(self._database).versions()
        freeze = self._work.spec.server.freeze
        # The clock is read after the store, so a board that is sent alone holds nothing too new.
        is_frozen = freeze is not None and time.time() >= freeze.timestamp()
        if self._shown == (last, versions, is_frozen):
            time.sleep(LOOK)
            return
        self._count(self._tally, self._read, last)
        self._read = last
        if freeze and is_frozen and not self._frozen:
            self._frozen = self._at_freeze(freeze.timestamp(), versions)
        began = time.thread_time()
        live, self._work.ratings = self._board(self._tally, versions, last)
        self._work.report(live=live, frozen=self._frozen)
        self._shown, took = (last, versions, is_frozen), time.thread_time() - began
        self._keep_history(live)
        self._expire_logs(versions)
        time.sleep(min(30, max(1, _REST * took)) if last else LOOK)

    def _count(self, tally: Tally, after: int, last: int) -> None:
        summaries = takewhile(lambda one: one.match <= last, self._ladder.summaries(after))
        for summary in rated(summaries, self._out):
            add_match(tally, summary)

    def _at_freeze(self, moment: float, versions: Sequence[BotVersion]) -> Board:
        tally, last = Tally(), self._ladder.last_match_before(moment)
        self._count(tally, 0, last)
        then = [
            replace(one, withdrawn=bool(one.withdrawn_at and _time(one.withdrawn_at) < moment))
            for one in versions
            if _time(one.submitted) < moment
        ]
        return self._board(tally, then, last, {one.name for one in then})[0]

    def _board(
        self, tally: Tally, versions: Sequence[BotVersion], last: int, among: set[str] | None = None
    ) -> tuple[Board, dict[str, float]]:
        house, first = house_bots(self._ladder), first_versions(versions)
        listed = {entrant.name: list[RatedVersion]() for entrant in house}
        out = self._out if among is None else self._out & {*among, *listed}
        standings, rows = ladder_ratings(self._ladder.name, tally, house, versions, out)
        for one in (one for one in versions if one.name not in self._ladder.settings.house):
            number = first[one.name, one.program.hash]
            facts = one.version, one.program.hash, one.submitted, number
            listed.setdefault(one.name, []).append(
                RatedVersion(*facts, rows.get(label(one.name, number)))
            )
        return Board(standings, listed, last, out), {key: row.elo for key, row in rows.items()}

    def _keep_history(self, board: Board) -> None:
        """Often while a version is new, and then hourly."""
        now, new = time.time(), {}
        for row in board.standings.rows:
            point = RatingPoint(
                now, row.version or 0, row.tables, row.elo, row.elo_low, row.elo_high
            )
            old = self._points.get(row.bot)
            if (
                not old
                or old.version != point.version
                or row.tables >= 1.2 * old.tables
                or (row.tables > old.tables and now > old.at + _HOUR)
            ):
                new[row.bot] = point
        if new:
            self._ladder.add_history(board.last_match, new)
            self._points |= new

    def _expire_logs(self, versions: Sequence[BotVersion]) -> None:
        if time.time() < self._expired + _HOUR:
            return
        self._expired, first = time.time(), first_versions(versions)
        by_name = defaultdict[str, list[BotVersion]](list)
        for one in versions:
            by_name[one.name].append(one)
        for name, own in by_name.items():
            old = sum(_time(one.submitted) < self._expired - _LOG_DAYS * 24 * _HOUR for one in own)
            kept = {0, *(first[name, one.program.hash] for one in own[old - 1 :])}
            for event in ladder_events(self._database).values() if old > 1 else ():
                event.delete_logs(name, kept)


def _time(stored: str) -> float:
    return datetime.fromisoformat(stored).timestamp()
