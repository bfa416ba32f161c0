"""Play authors' tries."""

import dataclasses
import secrets
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from statistics import fmean

from msgspec.structs import replace

from arena.bots.entry_check import EntryChecker
from arena.bots.resolve import Resolver
from arena.bots.samples import SAMPLE
from arena.competition.worker.duty import CHALLENGE, LOOK, PACE, Tools
from arena.competition.worker.places import Places, TooSlow
from arena.competition.worker.queue import JobQueue
from arena.competition.worker.unpacking import temporary_copies, unpack
from arena.errors import ArenaError, CheckFailed, Damaged, MachineTrouble, NotFound, printable
from arena.events.compare import lead_of, mirrored_plans
from arena.pools.runner import Runner
from arena.records import Entrant, Outcome, Plan, Record
from arena.results.margins import margin_of
from arena.results.replay.fault_report import fault_report
from arena.store.authors import Authors
from arena.store.events import find_ladder
from arena.store.jobs import ACTIVE, TRIED, Job, Jobs, Replays, TryRequest
from arena.store.registry import Registry

DEALS = 400
SECONDS = 20  # of play
_FIRST_TABLE_SECONDS = 120  # so that even on a busy server, a bot that hangs meets its own limit
_LONGEST_REASON = 32_000
_BETWEEN_WRITES = 0.25  # seconds
_RIVAL = "rival"
Try = Job[TryRequest]


def places_for_tries(queue: JobQueue) -> Places[TryRequest]:
    return Places(queue, TryRequest, patient=2, express=1)


class _Tally:
    """One try's deals so far. A table counts once all of its deals are in."""

    def __init__(self, rival: str, deals_at_a_table: int) -> None:
        self.leads = list[float]()  # one for each table
        self.replays: Replays = {}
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

    def __init__(self, tools: Tools, places: Places[TryRequest]) -> None:
        self._tools = tools
        self._places = places
        self._database = tools.open_database()
        self._tries = Jobs(self._database, TryRequest)
        self._registry = Registry(self._database)
        self._ladder = find_ladder(self._database)

    def step(self) -> float:
        one = self._places.take()
        if not one:
            return LOOK
        with self._places.working_on(one, f"Try {one.number} could not be played") as seconds:
            self._answer(one, seconds)
        return 0

    def _answer(self, one: Try, seconds_to_build: float) -> None:
        """It raises if the trouble is not the entry's own."""
        began = time.monotonic()
        minutes = self._tools.spec.server.try_minutes_per_day
        deadline = began + 60 * minutes - self._tries.seconds_used(one.author or 0)
        rival = _RIVAL if one.request.against == TRIED else one.request.against.removeprefix(SAMPLE)
        tally = _Tally(rival, 2 * self._ladder.settings.table_size)
        status, reason = "done", None
        with temporary_copies(self._database, one.author) as copies:
            runner = dataclasses.replace(
                self._tools.runner, copies=copies, priority=CHALLENGE, pace=PACE
            )
            entrants = None
            try:
                entrants = self._seat(one, rival, runner, min(deadline, began + seconds_to_build))
                self._play(one, entrants, runner, tally, began, deadline)
            except TimeoutError:
                if not entrants and began + seconds_to_build < deadline:
                    raise TooSlow from None
                reason = "It ended early, as its time was up."
                if not tally.leads:
                    status, reason = "refused", "Its time was up before one table had been played."
            except (MachineTrouble, Damaged):
                raise
            except ArenaError as error:
                status = "refused"
                reason = printable(str(error)).replace(f"{copies.folder}/", "")[:_LONGEST_REASON]
        seconds = time.monotonic() - began
        with self._database.transaction():
            self._tries.keep(one, "replays", tally.replays)
            if status == "done":
                self._tries.keep(one, "records", tally.records)
                self._tries.finish(one, reason, tally.figures(), seconds)
            else:
                self._tries.fail(one, reason, seconds)

    def _seat(self, one: Try, rival: str, runner: Runner, deadline: float) -> dict[str, Entrant]:
        """The tried bot, its rival, and samples for the other seats."""
        conditions = self._tools.spec.conditions()
        checker = EntryChecker(runner, conditions, self._registry.copies, lambda _: None)
        entry = unpack(
            one.request.filename, partial(self._tries.copy_file, one), runner.copies.folder
        )
        seats = [
            checker.prepare(TRIED, entry, deadline=deadline),
            replace(self._rival(one, runner), name=rival),
        ]
        for number in range(3, self._ladder.settings.table_size + 1):
            filler = Resolver(runner.copies).resolve("sample:greedy").entrant
            seats.append(replace(filler, name=f"{SAMPLE}greedy {number}"))
        return {seat.name: seat for seat in seats}

    def _rival(self, one: Try, runner: Runner) -> Entrant:
        if one.request.against.startswith(SAMPLE):
            return Resolver(runner.copies).resolve(one.request.against).entrant
        stored = {bot.name: bot for bot in self._ladder.house_bots()}
        author = Authors(self._database).find(one.author or 0)
        if author and (versions := self._registry.versions_of(author.bot)):
            stored[ACTIVE] = Entrant(ACTIVE, versions[-1].program)
        if one.request.against not in stored:
            raise NotFound("The bot that it was to meet has gone. Choose another.")
        runner.copies.copy_from(self._registry.copies, stored[one.request.against])
        return stored[one.request.against]

    def _play(
        self,
        one: Try,
        entrants: dict[str, Entrant],
        runner: Runner,
        tally: _Tally,
        began: float,
        deadline: float,
    ) -> None:
        started = time.monotonic()

        def while_in_time(plan: Plan) -> Plan:
            seconds = SECONDS if tally.leads else max(SECONDS, _FIRST_TABLE_SECONDS)
            if time.monotonic() > min(deadline, started + seconds):
                raise TimeoutError
            return plan

        next_write = 0.0
        with closing(runner.play(self._plans(entrants), while_in_time)) as outcomes:
            for outcome in outcomes:
                _require_no_fault(outcome, entrants, tally)
                tally.add(outcome)
                if tally.leads and time.monotonic() > next_write:
                    self._tries.note_progress(one, tally.figures(), time.monotonic() - began)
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
