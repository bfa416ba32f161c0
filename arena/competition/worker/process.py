"""The worker's process: how the web process keeps it running, and how it runs its duties."""

import os
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, NoReturn

from arena.competition.worker.duty import Duty, Tools, take_step
from arena.competition.worker.ladder_matches import LadderMatches
from arena.competition.worker.ladder_ratings import LadderRatings
from arena.competition.worker.old_logs import OldLogs
from arena.competition.worker.papers import Papers
from arena.competition.worker.queue import JobQueue
from arena.competition.worker.report import Reporter, Trouble
from arena.competition.worker.review_moves import ReviewMoves
from arena.competition.worker.run_results import RunResults
from arena.competition.worker.runs import Runs
from arena.competition.worker.try_matches import TryMatches, places_for_tries
from arena.competition.worker.upload_checks import UploadChecks, places_for_checks
from arena.errors import MachineTrouble
from arena.events.spec import EventSpec
from arena.sandbox.piped_child import GONE, PipedChild, receive_from_parent, send_to_parent

_RESTART_AFTER = 2  # seconds


class Orders(NamedTuple):
    """All that the worker is told. The rest it finds in the store."""

    home: Path
    spec: EventSpec
    jobs: int | None
    cluster: str | None


# In the web process


class WorkerProcess:
    """It starts the worker again whenever that dies. The worker ends when this is closed."""

    def __init__(self, module: str, orders: Orders, reporter: Reporter) -> None:
        """`module.main` runs in the worker. What that reports goes on to `reporter`."""
        self._module = module
        self._orders = orders
        self._reporter = reporter
        self._is_closed = False
        self._lock = threading.Lock()
        self._has_answered = threading.Event()  # with its first ratings, or by failing to make them
        self._child = self._start()
        threading.Thread(target=self._keep_running, daemon=True).start()

    def wait_until_ready(self) -> None:
        self._has_answered.wait()
        if not self._reporter.report.live:
            raise MachineTrouble("The server could not start, for the reason above.")

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._child.hang_up()
        with suppress(subprocess.TimeoutExpired):
            self._child.process.wait(3)
        self._child.process.kill()

    def _start(self) -> PipedChild:
        child = PipedChild(self._module, environment=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
        child.send(self._orders)
        return child

    def _keep_running(self) -> None:
        while True:
            self._take_reports()
            status = self._child.wait()
            self._has_answered.set()
            self._note_death(status)
            time.sleep(_RESTART_AFTER)
            with self._lock, suppress(OSError):
                if self._is_closed or not self._reporter.report.live:
                    return
                self._child = self._start()

    def _take_reports(self) -> None:
        """Until the worker ends."""
        with suppress(*GONE, ValueError):  # the last, if it could not be started again
            while True:
                self._reporter.change(is_down=False, **self._child.receive())
                report = self._reporter.report
                if report.live or LadderRatings.job in report.failing:
                    self._has_answered.set()

    def _note_death(self, status: int) -> None:
        now = time.time()
        self._reporter.change(
            trouble=Trouble(now, f"The worker ended with status {status}, and was started again."),
            is_down=True,
            deaths=(*self._reporter.report.deaths[-1:], now),
            failing=frozenset(),
            playing=0,
        )


# In the worker


def join_web_process() -> tuple[Orders, Reporter]:
    def pass_on(changes: object) -> None:
        with suppress(BrokenPipeError):
            send_to_parent(changes)

    return receive_from_parent(), Reporter(pass_on)


def run_duties(tools: Tools) -> NoReturn:
    """Until the web process goes."""
    queue = JobQueue(tools)
    checks = places_for_checks(tools, queue)
    tries = places_for_tries(queue)
    duties: list[Duty] = [
        LadderRatings(tools),
        LadderMatches(tools, queue),
        Runs(tools, queue),
        RunResults(tools),
        Papers(tools, queue),
        OldLogs(tools),
        ReviewMoves(tools, queue),
        *(UploadChecks(tools, checks) for _ in range(checks.count)),
        *(TryMatches(tools, tries) for _ in range(tries.count)),
    ]
    for duty in duties:
        threading.Thread(target=_repeat, args=(duty, tools), daemon=True).start()
    with suppress(*GONE):
        receive_from_parent()
    os._exit(0)  # the referees see us go, and their keepers end the bots


def _repeat(duty: Duty, tools: Tools) -> None:
    try:
        while True:
            time.sleep(take_step(duty, tools))
    finally:  # even telling of trouble has failed, so let the web process start another worker
        os._exit(1)
