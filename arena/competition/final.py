"""Create the final when an admin asks for it, play it, and keep its site up to date."""

import dataclasses
import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from arena.bots.samples import SAMPLE
from arena.competition.ladder_setup import house_bots
from arena.competition.work import FINAL, LOOK, Work
from arena.errors import BadInput, CheckFailed
from arena.events.create import prepare_event
from arena.events.run import play_event
from arena.events.spec import BotSpec
from arena.results.standings.of_ladder import active_entrants
from arena.store.events import StoredEvent, add_event, find_event
from arena.store.home import FINAL_SITE
from arena.store.ladder import ladder_event
from arena.store.registry import Registry
from arena.store.server_state import change_state, server_state
from arena.store.uploads import Uploads

WriteSite = Callable[[str, Path], object]  # takes an event's name, and a folder


class Final:
    def __init__(self, work: Work, write_site: WriteSite) -> None:
        self._work, self._write_site, self._database = work, write_site, work.open()
        self._runner = dataclasses.replace(work.local, priority=FINAL)
        self._written: object = None

    def step(self) -> None:
        time.sleep(2 * LOOK)
        state = server_state(self._database)
        if state.final_wanted:
            if not Uploads(self._database).pending():  # whatever arrived in time is in it
                self._create()
        elif state.final:
            event = find_event(self._database, state.final)
            if event.played() < event.planned:
                self._play(event)
            else:
                self._publish(event)

    def _create(self) -> None:
        database, ladder = self._database, ladder_event(self._database)
        registry, out = Registry(database), ladder.disqualified()
        entrants = active_entrants(house_bots(ladder), registry.versions())
        # A challenger may be given by the word that entered it.
        listed = (one for one in self._work.spec.bots or () if isinstance(one, BotSpec))
        words = {one.name or Path(one.word.removeprefix(SAMPLE)).stem: one.word for one in listed}
        bots = tuple(
            BotSpec(words.get(one.name, one.name), one.name, entrant=one)
            for one in entrants
            if one.name not in out
        )
        seed = secrets.token_hex(16)  # never the file's, which others may have seen
        spec = dataclasses.replace(self._work.spec, name="final", bots=bots, seed=seed)
        try:
            new = prepare_event(spec, self._runner, registry, self._work.notice)
        except (BadInput, CheckFailed) as error:
            change_state(database, final_wanted=False, final_problem=str(error))
            return
        with database.transaction():
            event = add_event(database, new.name, seed, new.settings, new.entrants, new.matches)
            change_state(database, final_wanted=False, final=event.name, published=False)

    def _play(self, event: StoredEvent) -> None:
        runner = self._runner.providing(event.settings.environment, self._work.notice)
        if self._work.cluster:
            runner = self._work.cluster.runner_like(
                runner, event.entrants(), event.settings, event.disqualified()
            )
        with event.locked(), closing(play_event(event, runner)) as records:
            deque(records, maxlen=0)

    def _publish(self, event: StoredEvent) -> None:
        folder = self._work.home / FINAL_SITE
        facts = event.name, event.planned, event.entrants(), event.disqualified()
        if facts != self._written or not (folder / "index.html").exists():
            self._write_site(event.name, folder)
            self._written = facts
