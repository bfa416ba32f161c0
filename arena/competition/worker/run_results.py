"""Keep each run's standings up to date while it plays, and its site once it has finished."""

import shutil
import time

from arena.competition.worker.duty import LOOK, Tools
from arena.results.standings.of_event import event_standings
from arena.results.standings.rows import Standings
from arena.store.actions import Actions
from arena.store.event_class import read_class
from arena.store.events import StoredEvent, find_event
from arena.store.home import OLD_SITE, SITES
from arena.store.server_state import server_state

_PAUSE_AFTER_FIT = 10  # times as long as the fits took


class RunResults:
    job = "write a milestone's results"

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._database = tools.open_database()
        self._sites = self._database.home / SITES
        self._standings = dict[str, Standings]()  # by event
        self._facts = dict[str, object]()  # by event: all that its results were last made from
        self._seen: object = None

    def step(self) -> float:
        runs = server_state(self._database).runs.values()
        events = [find_event(self._database, run.event) for run in runs if run.event]
        progress = [(one.id, one.played(), one.planned, self._has_site(one)) for one in events]
        seen = (progress, Actions(self._database).last_number())
        if seen == self._seen:
            return 2 * LOOK
        self._remove_other_sites(events)
        took = sum(map(self._follow, events))
        self._standings = {one.name: self._standings[one.name] for one in events}
        self._facts = {one.name: self._facts[one.name] for one in events}
        self._tools.reporter.change(runs=dict(self._standings))
        self._seen = seen
        return min(30, max(4 * LOOK, _PAUSE_AFTER_FIT * took))

    def _has_site(self, event: StoredEvent) -> bool:
        return (self._sites / str(event.id)).exists()

    def _follow(self, event: StoredEvent) -> float:
        """Gives the seconds that its fit took."""
        played = event.played()
        whole_class = read_class(self._database, event.id)
        facts = (event.id, played, event.entrants(), event.disqualified(), whole_class)
        is_new = facts != self._facts.get(event.name)
        began = time.thread_time()
        if is_new:
            self._standings[event.name] = event_standings(event)
        took = time.thread_time() - began
        if played == event.planned and (is_new or not self._has_site(event)):
            self._write_site(event)
        self._facts[event.name] = facts
        return took

    def _write_site(self, event: StoredEvent) -> None:
        """A site is there whole, or not at all."""
        draft, old, site = (self._sites / name for name in ("draft", "old", str(event.id)))
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(0o700, parents=True)
        self._tools.write_results(event, draft)
        if site.exists():
            site.rename(old)
        draft.rename(site)
        shutil.rmtree(old, ignore_errors=True)

    def _remove_other_sites(self, events: list[StoredEvent]) -> None:
        wanted = {str(event.id) for event in events}
        for folder in [*self._sites.glob("*"), self._database.home / OLD_SITE]:
            if folder.name not in wanted:
                shutil.rmtree(folder, ignore_errors=True)
