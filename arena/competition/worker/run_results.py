"""Keep each run's report up to date while it plays, and its site once it has finished."""

import shutil
import time

from arena.competition.worker.duty import LOOK, Tools
from arena.competition.worker.report import RunReport
from arena.results.marks import mark, out_of
from arena.store.authors import Authors
from arena.store.events import scheduled_event
from arena.store.home import SITES
from arena.store.milestones import Milestones
from arena.store.scheduled import ScheduledEvent

_PAUSE_AFTER_WORK = 10  # times as long as the reports took


class RunResults:
    job = "write a milestone's results"

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._database = tools.open_database()
        self._sites = self._database.home / SITES
        self._reports = dict[int, RunReport]()  # these two by event
        self._facts = dict[int, object]()  # all that its results were last made from
        self._seen: object = None

    def step(self) -> float:
        database = self._database
        milestones = Milestones(database)
        served = milestones.served()
        events = list(filter(None, (scheduled_event(database, one.run) for one in served)))
        progress = [(one.id, one.played(), one.planned, self._has_site(one)) for one in events]
        deadlines = [
            *(one.deadline for one in served),
            *(one.until for one in milestones.extensions()),
        ]
        passed = sum(one.timestamp() + 1 <= database.clock() for one in deadlines if one)
        seen = (progress, passed, database.changes())
        if seen == self._seen:
            return 2 * LOOK
        self._remove_other_sites(events)
        took = sum(map(self._follow, events))
        self._reports = {one.id: self._reports[one.id] for one in events}
        self._facts = {one.id: self._facts[one.id] for one in events}
        self._tools.reporter.change(runs=dict(self._reports))
        self._seen = seen
        return min(30, max(4 * LOOK, _PAUSE_AFTER_WORK * took))

    def _has_site(self, event: ScheduledEvent) -> bool:
        return (self._sites / str(event.id)).exists()

    def _follow(self, event: ScheduledEvent) -> float:
        """Gives the seconds that working them out took."""
        began = time.thread_time()
        played = event.played()
        rows = event.rows()
        names = {author.number: author.name for author in Authors(self._database).all()}
        theirs = [(names.get(row.person), names.get(row.author)) for _, row in rows]
        public = event.names_in(event.as_public())
        facts = (event.name, played, event.entrants(), event.disqualified(), rows, theirs, public)
        is_new = facts != self._facts.get(event.id)
        if is_new:
            baselines = event.settings.baselines
            graded = (row for member, row in rows if member.place == "graded" and out_of(baselines))
            unmarked = (row for row in graded if mark(row.status, {}, baselines, 0) is None)
            self._reports[event.id] = RunReport(
                late_entries=list(
                    dict.fromkeys(names[row.author] for _, row in event.late_entries())
                ),
                unmarked=[f"{names[row.person]} ({row.status})" for row in unmarked],
            )
        took = time.thread_time() - began
        if played == event.planned and (is_new or not self._has_site(event)):
            self._write_site(event)
        self._facts[event.id] = facts
        return took

    def _write_site(self, event: ScheduledEvent) -> None:
        """A site is there whole, or not at all."""
        draft, old, site = (self._sites / name for name in ("draft", "old", str(event.id)))
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(0o700, parents=True)
        self._tools.write_results(event, draft)
        if site.exists():
            site.rename(old)
        draft.rename(site)
        shutil.rmtree(old, ignore_errors=True)

    def _remove_other_sites(self, events: list[ScheduledEvent]) -> None:
        wanted = {str(event.id) for event in events}
        for folder in self._sites.glob("*"):
            if folder.name not in wanted:
                shutil.rmtree(folder, ignore_errors=True)
