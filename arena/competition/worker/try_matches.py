"""Play authors' tries, in the order in which they were asked for."""

import dataclasses
import secrets
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import fmean

from msgspec.structs import replace

from arena.bots.entry_check import EntryChecker
from arena.bots.resolve import Resolver
from arena.bots.samples import SAMPLE
from arena.competition.ladder_setup import house_bots
from arena.competition.worker.check_queue import CheckQueue
from arena.competition.worker.duty import CHALLENGE, LOOK, Tools
from arena.competition.worker.unpacking import unpack
from arena.errors import ArenaError, CheckFailed, Damaged, MachineTrouble, NotFound, printable
from arena.events.compare import lead_of, mirrored_plans
from arena.pools.runner import Runner
from arena.records import Entrant, Outcome, Pace, Plan, Record
from arena.results.margins import margin_of
from arena.results.replay.fault_report import fault_report
from arena.store.authors import Authors
from arena.store.frozen import FrozenCopies
from arena.store.home import CHECKING
from arena.store.ladder import ladder_event
from arena.store.registry import Registry
from arena.store.tries import ACTIVE, TRIED, Replay, Tries, Try

PLACES = 2  # tries at once
DEALS = 400
SECONDS = 20  # of play
_PACE = Pace(slow_after=1, gives_way_after=2)
_LONGEST_REASON = 32_000
_BETWEEN_WRITES = 0.25  # seconds
_RIVAL = "rival"
_OUR_FAULT = "The server could not play it. That is not your bot's fault, so try it again."


class TryQueue:
    """The threads that play tries share one."""

    def __init__(self, tools: Tools, checks: CheckQueue) -> None:
        self._tries = Tries(tools.open_database())
        self._checks = checks
        self._lock = threading.Lock()
        self._under_way = set[int]()  # authors

    def take(self) -> Try | None:
        """The oldest whose author has none under way."""
        with self._lock:
            if not self._checks.has_recovered:  # which clears the folder that tries use too
                return None
            for one in self._tries.pending():
                if one.author in self._under_way:
                    continue
                if one.status == "playing":  # when the last worker ended
                    self._tries.end(one, {}, status="refused", reason=_OUR_FAULT)
                    continue
                self._tries.change(one, status="playing")
                self._under_way.add(one.author)
                return one
            return None

    def end_turn(self, one: Try) -> None:
        with self._lock:
            self._under_way.discard(one.author)


class _Tally:
    """One try's deals so far. A table counts once all of its deals are in."""

    def __init__(self, rival: str, deals_at_a_table: int) -> None:
        self.leads = list[float]()  # one for each table
        self.replays = dict[str, Replay]()
        self.records = list[Record]()  # for a review
        self._rival = rival
        self._size = deals_at_a_table
        self._tables = defaultdict[int, list[float]](list)
        self._extremes = dict[str, float]()

    @property
    def deals(self) -> int:
        return len(self.leads) * self._size

    def add(self, outcome: Outcome) -> None:
        lead = lead_of(outcome.record, TRIED, self._rival)
        for which, merit in (("best", lead), ("worst", -lead)):
            if merit > self._extremes.get(which, -float("inf")):
                self._extremes[which] = merit
                self.keep(which, outcome)
        self.records.append(outcome.record.without_fault_text())
        table = self._tables[outcome.record.table]
        table.append(lead)
        if len(table) == self._size:
            self.leads.append(fmean(table))

    def keep(self, which: str, outcome: Outcome) -> None:
        """With nothing that another seat printed or raised."""
        seat = _seat_of_tried(outcome)
        faults = outcome.record.faults
        own = tuple(one if one.seat == seat else replace(one, detail="") for one in faults)
        self.replays[which] = (replace(outcome.record, faults=own), seat, outcome.logs[seat])

    def figures(self) -> dict[str, object]:
        if not self.leads:
            return {}
        found = margin_of(self.leads)
        return {"deals": self.deals, "margin": found.margin, "low": found.low, "high": found.high}


class TryMatches:
    job = "play tries"

    def __init__(self, tools: Tools, queue: TryQueue) -> None:
        self._tools = tools
        self._queue = queue
        self._database = tools.open_database()
        self._tries = Tries(self._database)
        self._registry = Registry(self._database)
        self._ladder = ladder_event(self._database)

    def step(self) -> float:
        one = self._queue.take()
        if not one:
            return LOOK
        try:
            self._answer(one)
        except Exception as error:
            if self._tries.find(one.id):  # or else it was erased, files and all
                self._tools.tell_admins(f"Try {one.id} could not be played", error)
                self._tries.end(one, {}, status="refused", reason=_OUR_FAULT, seconds=0)
        finally:
            self._queue.end_turn(one)
        return 0

    def _answer(self, one: Try) -> None:
        """It raises if the trouble is not the entry's own."""
        began = time.monotonic()
        minutes = self._tools.spec.server.try_minutes_per_day
        deadline = began + 60 * minutes - self._tries.seconds_used(one.author)
        rival = _RIVAL if one.against == TRIED else one.against.removeprefix(SAMPLE)
        tally = _Tally(rival, 2 * self._ladder.settings.table_size)
        status, reason = "done", None
        checking = self._database.home / CHECKING
        checking.mkdir(0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f"{one.author}-", dir=checking) as folder:
            runner = dataclasses.replace(
                self._tools.runner,
                copies=FrozenCopies(Path(folder)),
                priority=CHALLENGE,
                pace=_PACE,
            )
            try:
                entrants = self._seat(one, rival, runner, deadline)
                self._play(one, entrants, runner, tally, began, deadline)
            except TimeoutError:
                reason = "It ended early, as its time was up."
                if not tally.leads:
                    status, reason = "refused", "Its time was up before one table had been played."
            except (MachineTrouble, Damaged):
                raise
            except ArenaError as error:
                status = "refused"
                reason = printable(str(error)).replace(f"{folder}/", "")[:_LONGEST_REASON]
        seconds = time.monotonic() - began
        if status == "done":
            self._tries.keep_records(one, tally.records)
        self._tries.end(
            one, tally.replays, status=status, reason=reason, seconds=seconds, **tally.figures()
        )

    def _seat(self, one: Try, rival: str, runner: Runner, deadline: float) -> dict[str, Entrant]:
        """The tried bot, its rival, and samples for the other seats."""
        conditions = self._tools.spec.conditions()
        checker = EntryChecker(runner, conditions, self._registry.copies, lambda _: None)
        entry = unpack(one.filename, partial(self._tries.take_file, one), runner.copies.folder)
        seats = [
            checker.prepare(TRIED, entry, deadline=deadline),
            replace(self._rival(one, runner), name=rival),
        ]
        for number in range(3, self._ladder.settings.table_size + 1):
            filler = Resolver(runner.copies).resolve("sample:greedy").entrant
            seats.append(replace(filler, name=f"{SAMPLE}greedy {number}"))
        return {seat.name: seat for seat in seats}

    def _rival(self, one: Try, runner: Runner) -> Entrant:
        if one.against.startswith(SAMPLE):
            return Resolver(runner.copies).resolve(one.against).entrant
        stored = {bot.name: bot for bot in house_bots(self._ladder)}
        author = Authors(self._database).find(one.author)
        if author and (versions := self._registry.versions_of(author.bot)):
            stored[ACTIVE] = Entrant(ACTIVE, versions[-1].program)
        if one.against not in stored:
            raise NotFound("The bot that it was to meet has gone. Choose another.")
        runner.copies.copy_from(self._registry.copies, stored[one.against])
        return stored[one.against]

    def _play(
        self,
        one: Try,
        entrants: dict[str, Entrant],
        runner: Runner,
        tally: _Tally,
        began: float,
        deadline: float,
    ) -> None:
        deadline = min(deadline, time.monotonic() + SECONDS)

        def while_in_time(plan: Plan) -> Plan:
            if time.monotonic() > deadline:
                raise TimeoutError
            return plan

        next_write = 0.0
        with closing(runner.play(self._plans(entrants), while_in_time)) as outcomes:
            for outcome in outcomes:
                _require_no_fault(outcome, entrants, tally)
                tally.add(outcome)
                if tally.leads and time.monotonic() > next_write:
                    self._tries.change(one, seconds=time.monotonic() - began, **tally.figures())
                    next_write = time.monotonic() + _BETWEEN_WRITES

    def _plans(self, entrants: dict[str, Entrant]) -> Iterator[Plan]:
        """Each is one deal. A try has a secret of its own, since its replays show the cards."""
        settings = replace(self._ladder.settings, duplicate=True)
        for plan in mirrored_plans(entrants, secrets.token_hex(16), settings, DEALS):
            yield replace(plan, extent="first deal")


def _require_no_fault(outcome: Outcome, entrants: dict[str, Entrant], tally: _Tally) -> None:
    """Of the tried bot's; and none of another's at its start, which would make the lead a sham."""
    for fault in outcome.record.faults:
        if fault.seat == _seat_of_tried(outcome):
            tally.replays.clear()
            tally.keep("fault", outcome)
            is_python = not entrants[TRIED].program.command
            raise CheckFailed(str(fault_report(outcome, fault, is_python)))
        if fault.kind == "startup":
            name = outcome.record.seats[fault.seat].name
            raise CheckFailed(f"{name} cannot start on this server. Choose another rival.")


def _seat_of_tried(outcome: Outcome) -> int:
    return [seat.name for seat in outcome.record.seats].index(TRIED)
