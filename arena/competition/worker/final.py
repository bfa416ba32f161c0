"""Create the final when an admin asks for it, play it, and keep its site up to date."""

import dataclasses
import secrets
from contextlib import closing

from arena.competition.ladder_setup import HouseRoles, house_bots
from arena.competition.worker.duty import FINAL, LOOK, Tools
from arena.errors import BadInput, CheckFailed
from arena.events.create import prepare_event, store_event
from arena.events.disqualifying import disqualify
from arena.events.formats import format_named
from arena.events.run import play_event
from arena.events.spec import BotSpec
from arena.results.standings.of_ladder import active_entrants
from arena.store.events import StoredEvent, find_event
from arena.store.home import FINAL_SITE
from arena.store.ladder import LadderEvent, ladder_event
from arena.store.registry import Registry
from arena.store.server_state import change_state, server_state
from arena.store.uploads import Uploads


class Final:
    job = "play the final"

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._database = tools.open_database()
        self._runner = dataclasses.replace(tools.runner, priority=FINAL)
        self._written: object = None  # all that its site was last made from

    def step(self) -> float:
        state = server_state(self._database)
        if state.final_wanted:
            if not Uploads(self._database).pending():  # whatever arrived in time is in it
                self._create()
        elif state.final:
            event = find_event(self._database, state.final)
            if event.played() < event.planned:
                self._play(event)
            else:
                self._write_site(event)
        return 2 * LOOK

    def _create(self) -> None:
        database = self._database
        ladder = ladder_event(database)
        spec = dataclasses.replace(
            self._tools.spec,
            name="final",
            bots=self._field(ladder),
            seed=secrets.token_hex(16),  # never the file's, which others may have seen
            barred=ladder.disqualified(),
        )
        try:
            new = prepare_event(spec, self._runner, Registry(database), self._tools.notice)
        except (BadInput, CheckFailed) as error:
            change_state(database, final_wanted=False, final_problem=str(error))
            return
        with database.transaction():
            event = store_event(new, database)
            change_state(database, final_wanted=False, final=event.name, published=False)
            for name, why in ladder.disqualified().items():  # any while it was being made
                disqualify(ladder, name, stop=False, why=why or None)

    def _field(self, ladder: LadderEvent) -> tuple[BotSpec, ...]:
        """The house bots and the active versions, but for the disqualified."""
        spec = self._tools.spec
        roles = HouseRoles(spec)
        disqualified = ladder.disqualified()
        active = active_entrants(house_bots(ladder), Registry(self._database).versions())
        bots = [roles.in_event(entrant) for entrant in active if entrant.name not in disqualified]
        needs_no_filler = format_named(spec.format).is_benchmark
        return tuple(bot for bot in bots if not (bot.is_filler and needs_no_filler))

    def _play(self, event: StoredEvent) -> None:
        runner = self._runner.providing(event.settings.environment, self._tools.notice)
        if self._tools.cluster:
            runner = self._tools.cluster.runner_like(
                runner, event.entrants(), event.settings, event.disqualified()
            )
        with event.locked(), closing(play_event(event, runner)) as records:
            for _ in records:
                pass  # each is stored as it goes by

    def _write_site(self, event: StoredEvent) -> None:
        folder = self._database.home / FINAL_SITE
        facts = (event.name, event.planned, event.entrants(), event.disqualified())
        if facts != self._written or not (folder / "index.html").exists():
            self._tools.write_site(event, folder)
            self._written = facts
