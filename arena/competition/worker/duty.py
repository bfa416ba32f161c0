"""What a duty of the worker is, and what it is handed."""

import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from arena.competition.worker.report import Reporter, Trouble
from arena.errors import ArenaError, printable
from arena.events.spec import EventSpec
from arena.pools.cluster import Cluster
from arena.pools.runner import Runner
from arena.records import Notice, Pace
from arena.store.database import Database
from arena.store.match_log import MatchLog

LADDER, RUN, CHALLENGE, CHECK = range(4)  # priorities in the pool, the most urgent last
PACE = Pace(slow_after=1, gives_way_after=2)  # of matches that somebody is waiting for
LOOK = 0.25  # seconds between looks at the store
_PAUSE = 5  # seconds after a step that failed


class Duty(Protocol):
    """One of the things that the worker does for ever, in a thread of its own."""

    job: str  # such as "rate the ladder"

    def step(self) -> float:
        """Look in the store, and do what is due. Gives the seconds to wait before the next."""


@dataclass(frozen=True)
class Tools:
    spec: EventSpec
    open_database: Callable[[], Database]  # each duty has a connection of its own
    runner: Runner  # on this machine
    cluster: Cluster | None
    write_results: Callable[[MatchLog, Path], None]  # its site, and each author's own result
    zip_feedback: Callable[[MatchLog], bytes]
    reporter: Reporter
    notice: Notice

    def tell_admins(self, what: str, error: Exception) -> None:
        """On their page, and in the log; with the traceback, if nobody foresaw it."""
        if isinstance(error, ArenaError | OSError):
            trouble = Trouble(time.time(), printable(f"{what}: {error}"))
        else:
            details = "".join(traceback.format_exception(error))
            trouble = Trouble(time.time(), printable(f"{what}: {error!r}"), printable(details))
        latest = self.reporter.report.trouble
        if not latest or latest.text != trouble.text:
            self.notice(f"{trouble.text}\n{trouble.traceback}".rstrip())
        self.reporter.change(trouble=trouble)


def take_step(duty: Duty, tools: Tools) -> float:
    """Whatever goes wrong holds up only this duty, and only for a moment, as it may pass.

    A duty itself sees to it that one upload or one table fails alone.
    """
    try:
        pause = duty.step()
    except Exception as error:
        tools.tell_admins(f"The worker cannot {duty.job}", error)
        tools.reporter.set_failing(duty.job, True)
        return _PAUSE
    tools.reporter.set_failing(duty.job, False)
    return pause
