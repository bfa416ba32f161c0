"""Play the ladder's tables and the challenges. With no rounds, no table waits for another.

A table with a slow bot plays in the pool's slow lane, so the jobs are left to the rest. Whatever
goes wrong with a table, only that table fails.
"""

import dataclasses
import secrets
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field

from arena.competition.worker.conduct import Conduct
from arena.competition.worker.duty import CHALLENGE, LADDER, LOOK, Tools
from arena.competition.worker.free_players import Seated, free_players
from arena.competition.worker.queue import JobQueue
from arena.errors import NotFound
from arena.events.plans import plans_for
from arena.records import Drawn, Entrant, Outcome, Pace, Plan, Table
from arena.results.standings.of_ladder import active_entrants, as_players, label
from arena.scheduling.matchmaking import Matchmaker
from arena.store.events import find_ladder
from arena.store.jobs import ChallengeRequest, Job, Jobs
from arena.store.ladder import Ladder
from arena.store.registry import Registry
from swoop.rules import MIN_PLAYERS

_SLOW_PLACES = 2  # tables in the slow lane, besides one for each job
_LEAST_PATIENCE = 2  # seconds; or so many times a usual match, before one goes to the slow lane
Challenge = Job[ChallengeRequest]


@dataclass
class _TableInPlay:
    event: Ladder
    seats: Sequence[Entrant]
    challenge: Challenge | None
    drawn: Drawn
    plans: Iterator[Plan] = field(init=False)  # of the matches that are left
    outcomes: list[Outcome] = field(default_factory=list)
    has_slow_bot: bool = False

    @property
    def players(self) -> list[str]:
        return [_label(seat) for seat in self.seats]


class LadderMatches:
    """A player is one version's code, and is known by its label."""

    job = "play the ladder"

    def __init__(self, tools: Tools, queue: JobQueue) -> None:
        self._queue = queue
        self._tools = tools
        self._runner = tools.runner
        self._database = tools.open_database()
        self._ladder = find_ladder(self._database)
        self._unrated = find_ladder(self._database, "challenges")
        self._challenges = Jobs(self._database, ChallengeRequest)
        self._matchmaker = Matchmaker()
        self._conduct = Conduct(self._ladder.settings.table_size)
        self._in_play = dict[Future[Outcome], _TableInPlay]()  # by the match that each is at
        self._players = dict[str, Entrant]()  # by label; those that may be seated
        self._bots: dict[str, int] | None = None  # None until the first look
        self._damaged = set[str]()  # frozen copies
        self._pardons = self._ladder.pardons()
        self._next_look = 0.0
        self._is_connected = False  # to the cluster

    def step(self) -> float:
        self._connect()
        if time.monotonic() >= self._next_look:
            self.look()
        for _ in range(self._most_tables + 1):
            if seats := self._draw():
                self._begin_table(self._ladder, seats, None)
        if not self._in_play:
            return LOOK
        for future in wait(self._in_play, LOOK, FIRST_COMPLETED).done:
            table = self._in_play.pop(future)
            with self._failing_alone(table):
                self._end_match(table, future.result())
        return 0

    # Who may play

    def look(self) -> None:
        """Follow what requests and commands have changed in the store."""
        with self._database.snapshot():
            bots = self._ladder.bots()
            registry = Registry(self._database)
            active = active_entrants(self._ladder.house_bots(), registry.latest().values())
            active = as_players(active, registry.first_versions())
        if self._bots is None:
            self._count_stored_tables()
            self._time_from_store(active)
        elif gone := self._bots.items() - bots.items():  # their names may be reused
            self._count_stored_tables()
            self._conduct.forget([name for name, _ in gone])
        self._bots = bots
        self._follow_pardons()
        left_out = self._ladder.left_out()
        allowed = {bot.name: bot for bot in active if bot.name not in left_out}
        self._damaged = {copy for copy in self._damaged if not self._runner.copies.holds(copy)}
        forfeiting = {bot.name for bot in active if self._conduct.mostly_forfeits(_label(bot))}
        unplayable = {
            bot.name
            for bot in active
            if bot.program.copy in self._damaged or self._conduct.is_unplayable(_label(bot))
        }
        self._players = {
            _label(bot): bot
            for bot in allowed.values()
            if bot.name not in forfeiting and bot.program.copy not in self._damaged
        }
        self._conduct.compare_speeds(self._players)
        self._end_unwanted_tables(allowed)
        self._begin_challenges(allowed)
        self._tools.reporter.change(
            workers=self._runner.pool.size,
            playing=len(self._in_play),
            is_resting=self._matchmaker.is_resting(list(self._players)),
            forfeiting=frozenset(forfeiting),
            unplayable=frozenset(unplayable),
        )
        self._next_look = time.monotonic() + 2 * LOOK

    def _follow_pardons(self) -> None:
        """An admin has given these bots another try."""
        pardons = self._ladder.pardons()
        if new := pardons.items() - self._pardons.items():
            self._conduct.forget([name for name, _ in new])
        self._pardons = pardons

    def _count_stored_tables(self) -> None:
        matchmaker = Matchmaker()
        for table in self._ladder.tables():
            if table.drawn:
                matchmaker.add(list(map(label, table.seating, table.drawn.versions)))
        self._matchmaker = matchmaker

    def _time_from_store(self, active: Sequence[Entrant]) -> None:
        """Each bot's last match says whether it is slow."""
        after_the_last = self._ladder.last_match() + 1
        for bot in active:
            for match in self._ladder.latest(after_the_last, 1, bot.name):
                self._conduct.note_times(self._ladder.summary(match))

    def _end_unwanted_tables(self, allowed: dict[str, Entrant]) -> None:
        """Those of a bot that is out; and slow ones of a version that has been replaced."""
        active = {_label(bot) for bot in allowed.values()}
        for future, table in list(self._in_play.items()):
            has_bot_out = any(seat.name not in allowed for seat in table.seats)
            suspects = self._seated(future).suspects(self._conduct)
            is_outdated = not table.challenge and not active.issuperset(suspects)
            if (has_bot_out or is_outdated) and future.cancel():
                del self._in_play[future]
                self._give_up(table)

    def _connect(self) -> None:
        if self._tools.cluster and not self._is_connected:
            self._runner = self._tools.cluster.runner_like(
                self._tools.runner, self._ladder.house_bots(), self._ladder.settings
            )
            self._is_connected = True

    # Who sits down next

    @property
    def _most_tables(self) -> int:
        """Besides the slow ones. With one more than this, no referee waits for work."""
        pool = self._runner.pool
        return pool.capacity if self._tools.cluster else pool.size

    @property
    def _most_slow_tables(self) -> int:
        """A cluster has no slow lane, so there they may hold half of its workers."""
        size = self._runner.pool.size
        return max(1, size // 2) if self._tools.cluster else size + _SLOW_PLACES

    def _is_slow(self, future: Future[Outcome]) -> bool:
        return self._in_play[future].has_slow_bot or self._runner.pool.is_in_slow_lane(future)

    def _seated(self, future: Future[Outcome]) -> Seated:
        table = self._in_play[future]
        uploaded = [_label(seat) for seat in table.seats if seat.version]
        return Seated(table.players, uploaded, self._is_slow(future))

    def _draw(self) -> list[Entrant]:
        """Nobody, if there is no place, too few are free, or all have played enough."""
        tables = [self._seated(one) for one, table in self._in_play.items() if not table.challenge]
        if sum(not table.is_slow for table in tables) > self._most_tables:
            return []
        free = free_players(
            self._players, tables, self._conduct, self._most_slow_tables, self._database.clock()
        )
        size = min(self._ladder.settings.table_size, len(self._players))
        if not MIN_PLAYERS <= size <= len(free.for_own_table):
            return []
        if self._matchmaker.is_resting(free.for_own_table):
            return []
        first = self._matchmaker.next_up(free.for_own_table)
        others = [player for player in free.for_any_table if player != first]
        if len(others) < size - 1:  # in so small a field, or so new a one, it needs the rest too
            others = free.for_own_table
        board = self._tools.reporter.report.live
        seating = self._matchmaker.table_around(first, others, board.elos if board else {}, size)
        self._matchmaker.add(seating)
        return [self._players[player] for player in seating]

    def _begin_challenges(self, allowed: dict[str, Entrant]) -> None:
        names = {id: name for name, id in (self._bots or {}).items()}

        def may_begin(challenge: Challenge, _: object) -> bool:
            seats = filter(None, map(allowed.get, challenge.request.named(names)))
            is_slow = any(self._conduct.is_slow(_label(seat)) for seat in seats)
            return not is_slow or slow < self._most_slow_tables

        while True:
            begun = [future for future, table in self._in_play.items() if table.challenge]
            slow = sum(map(self._is_slow, begun))
            if len(begun) - slow >= self._most_tables or slow >= 2 * self._most_slow_tables:
                return
            challenge = self._queue.take(ChallengeRequest, may_begin)
            if not challenge:
                return
            seating = challenge.request.named(names)
            if all(name in allowed for name in seating):
                self._begin_table(self._unrated, [allowed[name] for name in seating], challenge)
                continue
            with self._queue.working_on(challenge, "A challenge could not be ended"):
                self._challenges.fail(challenge, "One of its bots is no longer on the ladder.")

    # A table, from its first match to the store

    def _begin_table(
        self, event: Ladder, seats: Sequence[Entrant], challenge: Challenge | None
    ) -> None:
        entrants = {seat.name: seat for seat in seats}
        versions = tuple(seat.version or 0 for seat in seats)
        drawn = Drawn(secrets.token_hex(8), versions, event.settings.limits)
        table = _TableInPlay(event, seats, challenge, drawn)
        with self._failing_alone(table):
            unnumbered = Table(0, round=1, first_match=0, seating=tuple(entrants), drawn=drawn)
            table.plans = plans_for(unnumbered, event.seed, event.settings, entrants)
            self._go_on(table)

    def _go_on(self, table: _TableInPlay) -> None:
        """A table's matches share their cards, so they are played one after another."""
        plan = next(table.plans, None)
        if not plan:
            self._store(table)
            return
        table.has_slow_bot = any(map(self._conduct.is_slow, table.players))
        priority = CHALLENGE if table.challenge else LADDER
        runner = dataclasses.replace(self._runner, priority=priority, pace=self._pace(table))
        self._in_play[runner.submit(plan)] = table

    def _pace(self, table: _TableInPlay) -> Pace:
        if self._tools.cluster:
            return Pace()
        if table.has_slow_bot:
            return Pace(slow_after=0, gives_way_after=0)
        patience = _LEAST_PATIENCE * max(1, self._conduct.usual_match)
        return Pace(slow_after=patience, gives_way_after=patience)

    def _end_match(self, table: _TableInPlay, outcome: Outcome) -> None:
        table.outcomes.append(outcome)
        if not table.challenge:  # which a rival could rig, to have a bot taken for slow
            self._conduct.note_times(outcome.record.summary())
        self._go_on(table)

    def _store(self, table: _TableInPlay) -> None:
        with self._database.transaction():
            if self._has_erased_bot(table):
                raise NotFound("One of its bots has gone, or has another name.")
            stored = table.event.add_played_table(table.drawn, table.outcomes)
            if table.challenge:
                self._challenges.finish(table.challenge, result=stored.first_match)
        if table.challenge:
            self._queue.release(table.challenge)
        if not table.challenge:  # or a rival could have a bot benched
            self._conduct.note_finished_table(table.players)
            for outcome in table.outcomes:
                self._conduct.note_forfeits(outcome.record.summary())

    @contextmanager
    def _failing_alone(self, table: _TableInPlay) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._next_look = 0
            self._is_connected = False
            names = ", ".join(seat.name for seat in table.seats)
            what = f"The table of {names} failed"
            if table.challenge:  # first, or a store that fails would leave it under way for ever
                self._queue.release(table.challenge)
            if self._has_erased_bot(table):
                self._give_up(table)
                return
            copies = {seat.program.copy for seat in table.seats}
            self._damaged |= {copy for copy in copies if not self._runner.copies.holds(copy)}
            if table.challenge:
                self._queue.met_trouble(table.challenge, what, error)
            else:
                self._tools.tell_admins(what, error)
                self._matchmaker.take_back(table.players)
                self._conduct.note_failed_table(table.players, self._database.clock())

    def _give_up(self, table: _TableInPlay) -> None:
        """Through no fault of its own."""
        if table.challenge:
            self._queue.put_back(table.challenge)
        else:
            self._matchmaker.take_back(table.players)

    def _has_erased_bot(self, table: _TableInPlay) -> bool:
        """It waits for an erasure that is under way, which removes the code before it commits."""
        with self._database.transaction():
            bots = self._ladder.bots()
            return any(bots.get(seat.name) != (seat.bot or 0) for seat in table.seats)


def _label(player: Entrant) -> str:
    return label(player.name, player.version)
