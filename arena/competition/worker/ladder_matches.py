"""Play the ladder's tables and the challenges. With no rounds, no table waits for another."""

import secrets
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field

from arena.competition.ladder_setup import enter_active_versions, house_bots
from arena.competition.worker.duty import CHALLENGE, LADDER, LOOK, Tools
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
class _TableInPlay:
    event: LadderEvent
    seats: Sequence[Entrant]
    positions: dict[str, int]  # its bots', on the ladder
    drawn: Drawn
    plans: Iterator[Plan]  # of the matches that are left
    challenge: Challenge | None
    outcomes: list[Outcome] = field(default_factory=list)


class LadderMatches:
    """A player is one content of one author's bot, and is known by its label."""

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._runner = tools.runner
        self._database = tools.open_database()
        self._ladder = ladder_event(self._database)
        self._unrated = ladder_event(self._database, EventKind.CHALLENGES)
        self._challenges = Challenges(self._database)
        self._in_play = dict[Future[Outcome], _TableInPlay]()  # by the match that each is at
        self._players = dict[str, Entrant]()  # by label; those that may be seated
        self._positions = dict[str, int]()
        self._damaged = set[str]()  # frozen copies
        self._next_look = 0.0
        self._is_connected = False  # to the cluster
        self._count_stored_tables()

    def step(self) -> float:
        self._connect()
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + 2 * LOOK
            self.look()
        while len(self._ladder_tables()) <= self._most_tables and (seats := self._draw()):
            self._begin_table(self._ladder, seats, None)
        if not self._in_play:
            return LOOK
        for future in wait(self._in_play, LOOK, FIRST_COMPLETED).done:
            self._end_match(self._in_play.pop(future), future)
        return 0

    # Who may play

    def look(self) -> None:
        """Follow what requests and commands have changed in the store."""
        enter_active_versions(self._database)
        positions = self._ladder.positions()  # before the versions, or old code could pass as new
        if self._positions.items() - positions.items():  # one was erased
            self._count_stored_tables()
        self._positions = positions
        versions = Registry(self._database).versions()
        left_out = self._ladder.left_out()
        active = as_players(active_entrants(house_bots(self._ladder), versions), versions)
        allowed = {
            bot.name: bot for bot in active if bot.name in positions and bot.name not in left_out
        }
        self._damaged = {copy for copy in self._damaged if not self._runner.copies.holds(copy)}
        forfeiting = {bot.name for bot in active if self._forfeits[_label(bot)] >= _FORFEITS}
        self._players = {
            _label(bot): bot
            for bot in allowed.values()
            if bot.name not in forfeiting and bot.program.copy not in self._damaged
        }
        for future, table in list(self._in_play.items()):
            if not all(seat.name in allowed for seat in table.seats) and future.cancel():
                del self._in_play[future]
        self._begin_challenges(allowed)
        self._tools.reporter.change(
            workers=self._runner.pool.size,
            playing=len(self._in_play),
            is_resting=self._matchmaker.is_resting(list(self._players)),
            forfeiting=frozenset(forfeiting),
        )

    def _count_stored_tables(self) -> None:
        self._matchmaker = Matchmaker()
        self._forfeits = Counter[str]()  # in a row, by player
        self._quick = set[str]()  # the players that may sit at several tables
        for table in self._ladder.tables():
            if table.drawn:
                self._matchmaker.add(list(map(label, table.seating, table.drawn.versions)))

    def _connect(self) -> None:
        if self._tools.cluster and not self._is_connected:
            self._runner = self._tools.cluster.runner_like(
                self._tools.runner, house_bots(self._ladder), self._ladder.settings
            )
            self._is_connected = True

    # Who sits down next

    @property
    def _most_tables(self) -> int:
        """With one more than this, no referee waits for work."""
        pool = self._runner.pool
        return pool.capacity if self._tools.cluster else pool.size

    def _ladder_tables(self) -> list[_TableInPlay]:
        return [table for table in self._in_play.values() if not table.challenge]

    def _draw(self) -> list[Entrant]:
        """Nobody, if too few are free or all have played enough."""
        seated = {_label(seat) for table in self._in_play.values() for seat in table.seats}
        free = [player for player in self._players if player in self._quick or player not in seated]
        size = min(self._ladder.settings.table_size, len(self._players))
        if not MIN_PLAYERS <= size <= len(free) or self._matchmaker.is_resting(free):
            return []
        board = self._tools.reporter.report.live
        seating = self._matchmaker.table_round(
            self._matchmaker.next_up(free), free, board.elos if board else {}, size
        )
        self._matchmaker.add(seating)
        return [self._players[player] for player in seating]

    def _begin_challenges(self, allowed: dict[str, Entrant]) -> None:
        """One at a time for each author."""
        busy = {table.challenge.author for table in self._in_play.values() if table.challenge}
        for challenge in self._challenges.queued():
            if challenge.author in busy or len(busy) >= self._most_tables:
                continue
            if challenge.attempts >= _ATTEMPTS or not allowed.keys() >= set(challenge.seating):
                self._challenges.fail(challenge, "")
                continue
            busy.add(challenge.author)
            self._challenges.count_attempt(challenge)
            seats = [allowed[name] for name in challenge.seating]
            self._begin_table(self._unrated, seats, challenge)

    # A table, from its first match to the store

    def _begin_table(
        self, event: LadderEvent, seats: Sequence[Entrant], challenge: Challenge | None
    ) -> None:
        entrants = {seat.name: seat for seat in seats}
        versions = tuple(seat.version or 0 for seat in seats)
        drawn = Drawn(secrets.token_hex(8), versions, event.settings.limits)
        unnumbered = Table(number=0, round=1, first_match=0, seating=tuple(entrants), drawn=drawn)
        plans = plans_for(unnumbered, event.seed, event.settings, entrants)
        positions = {name: self._positions[name] for name in entrants}
        self._go_on(_TableInPlay(event, seats, positions, drawn, plans, challenge))

    def _go_on(self, table: _TableInPlay) -> None:
        """A table's matches share their cards, so they are played one after another."""
        if plan := next(table.plans, None):
            priority = CHALLENGE if table.challenge else LADDER
            self._in_play[self._runner.pool.submit(self._runner.complete(plan), priority)] = table
        else:
            self._store(table)

    def _end_match(self, table: _TableInPlay, future: Future[Outcome]) -> None:
        try:
            table.outcomes.append(future.result())
        except ArenaError:
            if self._has_erased_bot(table):
                return
            copies = {seat.program.copy for seat in table.seats}
            self._damaged |= {copy for copy in copies if not self._runner.copies.holds(copy)}
            self._next_look = 0
            self._is_connected = False
            raise
        self._go_on(table)

    def _store(self, table: _TableInPlay) -> None:
        with self._database.transaction():
            if self._has_erased_bot(table):
                return
            stored = table.event.add_played_table(table.drawn, table.outcomes)
            if table.challenge:
                self._challenges.finish(table.challenge, stored.first_match)
        if not table.challenge:  # or a rival could have a bot benched
            for outcome in table.outcomes:
                self._note_conduct(outcome)

    def _note_conduct(self, outcome: Outcome) -> None:
        for seat in outcome.record.summary().seats:
            player = label(seat.name, seat.version)
            self._forfeits[player] = self._forfeits[player] + 1 if seat.forfeit else 0
            if seat.usage.turns * seat.usage.mean_ms < _SLOW and not seat.faults:
                self._quick.add(player)
            else:
                self._quick.discard(player)

    def _has_erased_bot(self, table: _TableInPlay) -> bool:
        """It waits for an erasure that is under way, which removes the code before it commits."""
        with self._database.transaction():
            return bool(table.positions.items() - self._ladder.positions().items())


def _label(player: Entrant) -> str:
    return label(player.name, player.version)
