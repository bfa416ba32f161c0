"""Play the ladder's tables and the challenges. With no rounds, no table waits for another."""

import secrets
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field

from arena.competition.ladder_setup import enter_active_versions, house_bots
from arena.competition.work import CHALLENGE, LADDER, LOOK, Work
from arena.errors import ArenaError
from arena.events.plans import plans_for
from arena.records import Drawn, Entrant, EventKind, Outcome, Plan, Table
from arena.results.standings.of_ladder import active_entrants, as_players, label
from arena.scheduling.matchmaking import Matchmaker
from arena.store.challenges import Challenge, Challenges
from arena.store.ladder import LadderEvent, ladder_event
from arena.store.registry import Registry
from swoop.rules import MIN_PLAYERS

_FORFEITS = 8  # matches in a row, after which a version is benched
_SLOW = 2000  # ms of thinking in a match; a slower bot sits at one table at a time
_ATTEMPTS = 5  # at a challenge


@dataclass
class _Playing:
    event: LadderEvent
    seats: Sequence[Entrant]
    positions: dict[str, int]  # its bots', on the ladder
    drawn: Drawn
    plans: Iterator[Plan]
    challenge: Challenge | None
    outcomes: list[Outcome] = field(default_factory=list)


class Tables:
    def __init__(self, work: Work) -> None:
        self._work, self._runner, self._database = work, work.local, work.open()
        self._ladder = ladder_event(self._database)
        self._unrated = ladder_event(self._database, EventKind.CHALLENGES)
        self._challenges, self._positions = Challenges(self._database), dict[str, int]()
        self._playing = dict[Future[Outcome], _Playing]()
        self._players = dict[str, Entrant]()  # by label; those that may be seated
        self._damaged = set[str]()
        self._recount()
        self._due, self._is_connected = 0.0, False

    def step(self) -> None:
        if (cluster := self._work.cluster) and not self._is_connected:
            house, settings = house_bots(self._ladder), self._ladder.settings
            self._runner = cluster.runner_like(self._work.local, house, settings)
            self._is_connected = True
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + 2 * LOOK
            self._look()
        while self._in_play(False) <= self._most and (seats := self._draw()):
            self._begin(self._ladder, seats, None)
        if not self._playing:
            time.sleep(LOOK)
        for future in wait(self._playing, LOOK, FIRST_COMPLETED).done:
            self._go_on(self._playing.pop(future), future)

    @property
    def _most(self) -> int:
        """With one more than this, no referee waits for work."""
        pool = self._runner.pool
        return pool.capacity if self._work.cluster else pool.size

    def _in_play(self, challenges: bool) -> int:
        return sum(bool(table.challenge) == challenges for table in self._playing.values())

    def _recount(self) -> None:
        self._matchmaker, self._forfeits, self._quick = Matchmaker(), Counter[str](), set[str]()
        for table in self._ladder.tables():
            assert table.drawn
            self._matchmaker.add(list(map(label, table.seating, table.drawn.versions)))

    def _look(self) -> None:
        enter_active_versions(self._database)
        positions = self._ladder.positions()  # before the versions, or old code could pass as new
        if self._positions.items() - positions.items():  # one was erased
            self._recount()
        self._positions = positions
        versions = Registry(self._database).versions()
        out = self._ladder.benched().union(self._ladder.disqualified())
        active = as_players(active_entrants(house_bots(self._ladder), versions), versions)
        allowed = {one.name: one for one in active if one.name in positions and one.name not in out}
        self._damaged = {one for one in self._damaged if not self._runner.copies.holds(one)}
        failing = {one.name for one in active if self._forfeits[_label(one)] >= _FORFEITS}
        self._players = {
            _label(one): one
            for one in allowed.values()
            if one.name not in failing and one.program.copy not in self._damaged
        }
        for future, table in list(self._playing.items()):
            if not all(seat.name in allowed for seat in table.seats) and future.cancel():
                del self._playing[future]
        self._begin_challenges(allowed)
        self._work.report(
            workers=self._runner.pool.size,
            playing=len(self._playing),
            is_resting=self._matchmaker.is_resting(list(self._players)),
            forfeiting=frozenset(failing),
        )

    def _begin_challenges(self, allowed: dict[str, Entrant]) -> None:
        """One at a time for each author."""
        busy = {table.challenge.author for table in self._playing.values() if table.challenge}
        for challenge in self._challenges.queued():
            if challenge.author in busy or self._in_play(True) >= self._most:
                continue
            if challenge.attempts >= _ATTEMPTS or not allowed.keys() >= set(challenge.seating):
                self._challenges.settle(challenge, None)
                continue
            busy.add(challenge.author)
            self._challenges.begin(challenge)
            self._begin(self._unrated, [allowed[name] for name in challenge.seating], challenge)

    def _draw(self) -> list[Entrant]:
        seated = {_label(seat) for table in self._playing.values() for seat in table.seats}
        free = [key for key in self._players if key in self._quick or key not in seated]
        size = min(self._ladder.settings.table_size, len(self._players))
        if not MIN_PLAYERS <= size <= len(free) or self._matchmaker.is_resting(free):
            return []
        seating = self._matchmaker.draw(free, self._work.ratings, size)
        self._matchmaker.add(seating)
        return [self._players[key] for key in seating]

    def _begin(
        self, event: LadderEvent, seats: Sequence[Entrant], challenge: Challenge | None
    ) -> None:
        versions, entrants = tuple(one.version or 0 for one in seats), {e.name: e for e in seats}
        drawn = Drawn(secrets.token_hex(8), versions, event.settings.limits)
        table = Table(0, 1, 0, tuple(entrants), drawn=drawn)
        plans = plans_for(table, event.seed, event.settings, entrants)
        positions = {name: self._positions[name] for name in entrants}
        self._go_on(_Playing(event, seats, positions, drawn, plans, challenge), None)

    def _go_on(self, table: _Playing, done: Future[Outcome] | None) -> None:
        """A table's matches share their cards, so they are played one after another."""
        try:
            table.outcomes += [done.result()] if done else []
        except ArenaError:
            if self._has_erased_bot(table):
                return
            contents = {seat.program.copy for seat in table.seats}
            self._damaged |= {one for one in contents if not self._runner.copies.holds(one)}
            self._due, self._is_connected = 0, False
            raise
        if plan := next(table.plans, None):
            priority = CHALLENGE if table.challenge else LADDER
            self._playing[self._runner.pool.submit(self._runner.complete(plan), priority)] = table
            return
        with self._database.transaction():
            if self._has_erased_bot(table):
                return
            stored = table.event.add_played_table(table.drawn, table.outcomes)
            if table.challenge:
                self._challenges.settle(table.challenge, stored.first_match)
        for outcome in () if table.challenge else table.outcomes:  # or a rival could bench a bot
            for seat in outcome.record.summary().seats:
                key, thinking = (
                    label(seat.name, seat.version),
                    seat.usage.turns * seat.usage.mean_ms,
                )
                self._forfeits[key] = self._forfeits[key] + 1 if seat.forfeit else 0
                if thinking < _SLOW and not seat.faults:
                    self._quick.add(key)
                else:
                    self._quick.discard(key)

    def _has_erased_bot(self, table: _Playing) -> bool:
        """It waits for an erasure that is under way, which removes the code before it commits."""
        with self._database.transaction():
            return bool(table.positions.items() - self._ladder.positions().items())


def _label(player: Entrant) -> str:
    return label(player.name, player.version)
