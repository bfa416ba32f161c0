"""Make a milestone's event when an admin asks for it, and play it. One plays at a time."""

import dataclasses
import secrets
from contextlib import closing

from arena.competition.ladder_setup import HouseRoles
from arena.competition.milestone_setup import set_terms
from arena.competition.worker.duty import LOOK, RUN, Tools
from arena.competition.worker.queue import JobQueue
from arena.counting.facts import Milestone
from arena.counting.rule import what_counts
from arena.errors import BadInput, CheckFailed, NotFound
from arena.events.create import create_event
from arena.events.event_file import read_milestone_event
from arena.events.formats import format_named
from arena.events.newcomers import add_late_entries
from arena.events.run import play_event
from arena.events.spec import BotSpec, ClassSpec, EventSpec, MilestoneSpec, Wanted
from arena.pools.runner import Runner
from arena.results.standings.of_ladder import active_entrants
from arena.store.authors import Authors
from arena.store.events import find_ladder, scheduled_event
from arena.store.facts import read_facts
from arena.store.jobs import Job, Jobs, RunRequest, UploadRequest
from arena.store.milestones import Milestones
from arena.store.registry import Registry
from arena.store.scheduled import ScheduledEvent


class Runs:
    job = "play a milestone's event"

    def __init__(self, tools: Tools, queue: JobQueue) -> None:
        self._tools = tools
        self._queue = queue
        self._database = tools.open_database()
        self._jobs = Jobs(self._database, RunRequest)
        self._runner = dataclasses.replace(tools.runner, priority=RUN)

    def step(self) -> float:
        job = self._queue.take(RunRequest, lambda job, _: not self._waits_for_a_check(job))
        if not job:
            return 2 * LOOK
        with self._queue.working_on(job, "A milestone's event could not go on"):
            try:
                self._do(job, self._milestone_of(job))
            except (BadInput, CheckFailed) as error:
                self._jobs.fail(job, str(error))
        return 0

    def _do(self, job: Job[RunRequest], milestone: Milestone) -> None:
        event = scheduled_event(self._database, milestone.run)
        if job.request.step == "make" or not event:
            self._make(job, milestone)
        elif job.request.step == "add":
            with event.locked():
                add_late_entries(event, self._runner_for(event), self._tools.notice)
            self._go_on(job)
        else:
            self._play(job, event)

    def _milestone_of(self, job: Job[RunRequest]) -> Milestone:
        return next(one for one in Milestones(self._database).all() if one.id == job.milestone)

    def _waits_for_a_check(self, job: Job[RunRequest]) -> bool:
        """So that whatever arrived in time is in the event."""
        if job.request.step == "play" or not Jobs(self._database, UploadRequest).pending():
            return False
        facts = read_facts(self._database)
        rows = what_counts(facts, self._milestone_of(job), self._database.clock()).values()
        return any(row.is_awaiting_a_check for row in rows)

    def _go_on(self, job: Job[RunRequest]) -> None:
        """Unless it was called off meanwhile."""
        with self._database.transaction():
            if self._jobs.is_pending(job):
                self._jobs.finish(job)
                self._jobs.add(RunRequest("play"), milestone=job.milestone)

    # Making it

    def _make(self, job: Job[RunRequest], milestone: Milestone) -> None:
        database = self._database
        [listed] = [
            one for one in self._tools.spec.server.all_milestones if one.name == milestone.name
        ]
        spec = read_milestone_event(self._tools.spec, listed, self._tools.notice)
        with database.transaction():
            set_terms(milestone, listed, spec, database)
        spec = dataclasses.replace(
            spec,
            bots=self._field(listed, spec),
            seed=secrets.token_hex(16),  # never the file's, which others may have seen
            extensions=(),  # the milestone has them
        )

        def take_its_place(event: ScheduledEvent) -> None:
            if not self._jobs.is_pending(job):
                raise NotFound("It was called off.")
            if old := scheduled_event(database, milestone.run):
                old.rename(f"{old.name} (replaced)")
                old.set_published(False)
                event.rename(milestone.name)
            Milestones(database).change(milestone, run=event.id)
            for name, row in event.entrant_rows().items():  # any while it was being made
                if not row.author and name in find_ladder(database).disqualified():
                    event.change_entrant(name, disqualified=database.now())
            self._go_on(job)

        create_event(spec, self._runner, database, self._tools.notice, take_its_place)

    def _field(self, milestone: MilestoneSpec, spec: EventSpec) -> tuple[Wanted, ...]:
        """The hand-ins for it, and the bots that its own file lists, or else the house bots."""
        hand_ins = ClassSpec(milestone.name, None)
        if milestone.event:
            listed = [_for_milestone(one, milestone) for one in spec.bots or ()]
            has_class = any(isinstance(one, ClassSpec) for one in listed)
            return tuple(listed) if has_class else (hand_ins, *listed)
        ladder = find_ladder(self._database)
        left_out = {*Authors(self._database).owners(), *ladder.disqualified()}
        active = active_entrants(ladder.house_bots(), Registry(self._database).latest().values())
        roles = HouseRoles(spec)
        others = [roles.in_event(one) for one in active if one.name not in left_out]
        needs_no_filler = format_named(spec.format).is_benchmark
        return (*(bot for bot in others if not (bot.is_filler and needs_no_filler)), hand_ins)

    # Playing it

    def _runner_for(self, event: ScheduledEvent) -> Runner:
        return self._runner.providing(event.settings.environment, self._tools.notice)

    def _play(self, job: Job[RunRequest], event: ScheduledEvent) -> None:
        runner = self._runner_for(event)
        event = event.as_played()
        if self._tools.cluster:
            runner = self._tools.cluster.runner_like(
                runner, event.entrants(), event.settings, event.disqualified()
            )
        with event.locked(), closing(play_event(event, runner)) as records:
            for _ in records:  # each is stored as it goes by
                if not self._jobs.is_pending(job):
                    return
        self._jobs.finish(job)


def _for_milestone(wanted: Wanted, milestone: MilestoneSpec) -> Wanted:
    """In a milestone's file, `submitted` and a section mean the hand-ins for that milestone."""
    if isinstance(wanted, ClassSpec):
        return dataclasses.replace(wanted, milestone=wanted.milestone or milestone.name)
    if isinstance(wanted, BotSpec) and wanted.word.lower() == "submitted" and not wanted.name:
        return ClassSpec(milestone.name, None, wanted.line)
    return wanted
