"""What the worker's threads share."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from arena.errors import ArenaError, printable
from arena.events.spec import EventSpec
from arena.pools.cluster import Cluster
from arena.pools.runner import Runner
from arena.records import Notice
from arena.store.database import Database

LADDER, FINAL, CHALLENGE, CHECK = range(4)  # priorities, the most urgent last
LOOK = 0.25  # seconds between looks at the store
_PAUSE = 5  # seconds after trouble


@dataclass
class Work:
    home: Path
    spec: EventSpec
    local: Runner
    cluster: Cluster | None
    notice: Notice
    report: Callable[..., None]  # takes the fields of a Report that have changed
    ratings: dict[str, float] = field(default_factory=dict)  # by player, from the latest fit

    def open(self) -> Database:
        return Database(self.home, write=True, notice=self.notice)

    def trouble(self, error: Exception) -> None:
        text = printable(str(error))
        self.notice(text)
        self.report(trouble=(time.time(), text))

    def repeat(self, step: Callable[[], object]) -> None:
        """For ever. Trouble such as a full disk may pass, so it only makes a pause."""
        while True:
            try:
                step()
            except (ArenaError, OSError) as error:
                self.trouble(error)
                time.sleep(_PAUSE)
