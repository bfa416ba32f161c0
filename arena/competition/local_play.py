"""A person's table on their own machine: the server's page, with no ladder and no store."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from arena.bots.lineup import Lineup
from arena.competition.open_tables import SAMPLES, OpenTables, Opponents
from arena.competition.report import Report
from arena.competition.visit import Visit
from arena.events.spec import EventSpec
from arena.store.accounts import Kind
from arena.store.database import Database


class LocalPlay:
    """It stands in for a Competition."""

    url, spec = "", EventSpec(name="Swoop")

    def __init__(self, lineup: Lineup, seed: str | None) -> None:
        self.tables = OpenTables(lineup.runner, lineup.conditions, seed, idle=math.inf)
        self._database = Database(lineup.runner.copies.folder / "none")  # which reads as empty
        self._lock, self._rules = threading.RLock(), lineup.conditions.rules
        self._bots = {bot.entrant.name: bot for bot in lineup.bots}

    def opponents(self, visit: Visit) -> Opponents:
        words = [
            word
            if bot.origin == "sample" and (word := f"sample:{bot.path.stem}") in SAMPLES
            else name
            for name, bot in self._bots.items()
        ]
        own = {name: bot.entrant for name, bot in self._bots.items() if name in words}
        rules = next(name for name, one in self.tables.rule_sets.items() if one == self._rules)
        return Opponents(own, words, rules)

    @contextmanager
    def visit(self, kind: Kind = "session", secret: str | None = None) -> Iterator[Visit]:
        with self._lock:
            yield Visit(self._database, self.spec, Report(), None)

    def close(self) -> None:
        self.tables.close()
