"""What a duty of the worker is, and what it is handed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from arena.competition.worker.report import Reporter
from arena.events.spec import EventSpec
from arena.pools.cluster import Cluster
from arena.pools.runner import Runner
from arena.records import Notice
from arena.store.database import Database
from arena.store.events import StoredEvent

LADDER, FINAL, CHALLENGE, CHECK = range(4)  # priorities in the pool, the most urgent last
LOOK = 0.25  # seconds between looks at the store


class Duty(Protocol):
    """One of the things that the worker does for ever, in a thread of its own."""

    def step(self) -> float:
        """Look in the store, and do what is due. Gives the seconds to wait before the next."""


@dataclass(frozen=True)
class Tools:
    spec: EventSpec
    open_database: Callable[[], Database]  # each duty has a connection of its own
    runner: Runner  # on this machine
    cluster: Cluster | None
    write_site: Callable[[StoredEvent, Path], None]
    reporter: Reporter
    notice: Notice
