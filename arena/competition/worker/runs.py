"""Make a milestone's event when an admin asks for it, and play it. One plays at a time."""

import dataclasses
import secrets
from contextlib import closing

from arena.competition.deadlines import Deadlines
from arena.competition.ladder_setup import HouseRoles, house_bots
from arena.competition.worker.closing import record_hand_ins
from arena.competition.worker.duty import LOOK, RUN, Tools
from arena.errors import BadInput, CheckFailed
from arena.events.create import prepare_event, store_event
from arena.events.disqualifying import bar
from arena.events.event_file import read_milestone_event
from arena.events.formats import format_named
from arena.events.late_entries import late_entries
from arena.events.newcomers import add_bots
from arena.events.run import play_event
from arena.events.spec import BotSpec, ClassSpec, EventSpec, Milestone, Wanted
from arena.pools.runner import Runner
from arena.results.standings.of_ladder import active_entrants
from arena.store.authors import Authors
from arena.store.events import StoredEvent, find_event
from arena.store.extensions import Extensions
from arena.store.hand_ins import HandIns
from arena.store.ladder import LadderEvent, ladder_event
from arena.store.registry import Registry
from arena.store.server_state import Run, change_run, server_state
from arena.store.uploads import Uploads


class Runs:
    job = "play a milestone's event"

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._database = tools.open_database()
        self._milestones = tools.spec.server.all_milestones
        self._runner = dataclasses.replace(tools.runner, priority=RUN)

    def step(self) -> float:
        for milestone in self._milestones:
            run = self._run(milestone)
            event = find_event(self._database, run.event) if run.event else None
            if run.wanted or run.wants_late_entries:
                self._take_entries(milestone, None if run.wanted else event)
            elif event and not run.stopped and event.played() < event.planned:
                self._play(milestone, event)
        return 2 * LOOK

    def _run(self, milestone: Milestone) -> Run:
        return server_state(self._database).run(milestone.name)

    def _take_entries(self, milestone: Milestone, event: StoredEvent | None) -> None:
        """Into this event, or else into a new one. Whatever arrived in time is among them."""
        database = self._database
        deadlines = Deadlines(self._milestones, Extensions(database).all())
        if self._waits_for_a_check(milestone, deadlines):
            return
        with database.transaction():
            HandIns(database).add_milestone(milestone.name)
            record_hand_ins(database, deadlines, [milestone])
        problem = None
        try:
            if not event:
                self._create(milestone)
            elif ids := [author.id for author in late_entries(event)]:
                with event.locked():
                    add_bots(event, ids, self._runner_for(event), self._tools.notice)
        except (BadInput, CheckFailed) as error:
            problem = str(error)
        if event or problem:
            change_run(
                database, milestone.name, wanted=False, wants_late_entries=False, problem=problem
            )

    def _waits_for_a_check(self, milestone: Milestone, deadlines: Deadlines) -> bool:
        for upload in Uploads(self._database).pending():
            due = deadlines.due(milestone, Authors(self._database).find(upload.author))
            if upload.milestone == milestone.name or not due.has_passed(upload.arrived):
                return True
        return False

    def _create(self, milestone: Milestone) -> None:
        database = self._database
        ladder = ladder_event(database)
        spec = read_milestone_event(self._tools.spec, milestone, self._tools.notice)
        spec = dataclasses.replace(
            spec,
            bots=self._field(milestone, spec, ladder),
            seed=secrets.token_hex(16),  # never the file's, which others may have seen
            barred=ladder.disqualified(),
            granted=Extensions(database).as_terms(milestone.name),
        )
        new = prepare_event(spec, self._runner, Registry(database), self._tools.notice)
        with database.transaction():
            old = self._run(milestone)
            if not old.wanted:  # it was stopped meanwhile
                return
            earlier = old.earlier
            if old.event:
                replaced = find_event(database, old.event)
                replaced.rename(f"{old.event} (replaced)")
                earlier = (*earlier, replaced.name)
            event = store_event(new, database)
            change_run(
                database,
                milestone.name,
                event=event.name,
                wanted=False,
                stopped=False,
                published=False,
                earlier=earlier,
            )
            for name, why in ladder.disqualified().items():  # any while it was being made
                bar(event, name, stop=False, why=why or None)

    def _field(
        self, milestone: Milestone, spec: EventSpec, ladder: LadderEvent
    ) -> tuple[Wanted, ...]:
        """The hand-ins for it, and the bots that its own file lists, or else the house bots."""
        hand_ins = ClassSpec(milestone.name, None)
        if milestone.event:
            listed = [_for_milestone(one, milestone) for one in spec.bots or ()]
            has_class = any(isinstance(one, ClassSpec) for one in listed)
            return tuple(listed) if has_class else (hand_ins, *listed)
        left_out = {*Authors(self._database).owners(), *ladder.disqualified()}
        active = active_entrants(house_bots(ladder), Registry(self._database).versions())
        roles = HouseRoles(spec)
        others = [roles.in_event(one) for one in active if one.name not in left_out]
        needs_no_filler = format_named(spec.format).is_benchmark
        return (*(bot for bot in others if not (bot.is_filler and needs_no_filler)), hand_ins)

    def _runner_for(self, event: StoredEvent) -> Runner:
        return self._runner.providing(event.settings.environment, self._tools.notice)

    def _play(self, milestone: Milestone, event: StoredEvent) -> None:
        runner = self._runner_for(event)
        if self._tools.cluster:
            runner = self._tools.cluster.runner_like(
                runner, event.entrants(), event.settings, event.disqualified()
            )
        with event.locked(), closing(play_event(event, runner)) as records:
            for _ in records:  # each is stored as it goes by
                run = self._run(milestone)
                if run.stopped or run.wanted:
                    return


def _for_milestone(wanted: Wanted, milestone: Milestone) -> Wanted:
    """In a milestone's file, `submitted` and a section mean the hand-ins for that milestone."""
    if isinstance(wanted, ClassSpec):
        return dataclasses.replace(wanted, milestone=wanted.milestone or milestone.name)
    if isinstance(wanted, BotSpec) and wanted.word.lower() == "submitted" and not wanted.name:
        return ClassSpec(milestone.name, None, wanted.line)
    return wanted
