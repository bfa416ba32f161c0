"""The worker: a process that checks, plays and rates, so that the web process only answers.

The two meet in the store. The worker also reports over a pipe, and ends when that closes.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn

from arena.competition.boards import Boards
from arena.competition.checks import Checks
from arena.competition.final import Final, WriteSite
from arena.competition.report import Report
from arena.competition.tables import Tables
from arena.competition.work import Work
from arena.errors import ArenaError, MachineTrouble, printable
from arena.events.spec import EventSpec
from arena.pools.cluster import Cluster
from arena.pools.local import LocalPool
from arena.pools.runner import Runner
from arena.sandbox.python import start_python
from arena.store.database import Database
from arena.store.frozen import FrozenCopies
from arena.store.home import BOTS
from arena.store.ladder import ladder_event

_IDLE = 60  # seconds without a match, after which a referee ends


class Orders(NamedTuple):
    home: Path
    spec: EventSpec
    jobs: int | None
    cluster: str | None


class Worker:
    """The web process's end. It starts the worker again whenever that dies."""

    def __init__(self, module: str, orders: Orders) -> None:
        """`module.main` calls `work`."""
        self.report, self._module, self._orders = Report(), module, orders
        self._closed, self._lock, self._ready = False, threading.Lock(), threading.Event()
        self._process = self._start()
        threading.Thread(target=self._listen, daemon=True).start()

    def wait_until_ready(self) -> None:
        self._ready.wait()
        if not self.report.live:
            raise MachineTrouble("The server's worker could not start. Its error is above.")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            assert self._process.stdin
            with suppress(BrokenPipeError):
                self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(3)
        self._process.kill()

    def _start(self) -> "subprocess.Popen[bytes]":
        process = start_python(self._module, environment=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
        assert process.stdin
        process.stdin.write(pickle.dumps(self._orders))
        process.stdin.flush()
        return process

    def _listen(self) -> None:
        while True:
            with suppress(EOFError, pickle.UnpicklingError):
                while self._process.stdout:
                    self.report = self.report._replace(**pickle.load(self._process.stdout))
                    if self.report.live:
                        self._ready.set()
            status = self._process.wait()
            self._ready.set()
            trouble = time.time(), f"The worker ended with status {status}, and was started again."
            self.report = self.report._replace(trouble=trouble, playing=0)
            time.sleep(2)
            with self._lock, suppress(OSError):
                if self._closed or not self.report.live:
                    return
                self._process = self._start()


def work(write_site: Callable[[Path], WriteSite]) -> NoReturn:
    home, spec, jobs, address = pickle.load(sys.stdin.buffer)
    lock, pool = threading.Lock(), LocalPool(None if address else jobs, _IDLE)

    def notice(message: str) -> None:
        with suppress(OSError):
            print(printable(message), file=sys.stderr, flush=True)

    def report(**changes: object) -> None:
        with lock, suppress(BrokenPipeError):
            sys.stdout.buffer.write(pickle.dumps(changes))
            sys.stdout.buffer.flush()

    ladder = ladder_event(Database(home, write=True, notice=notice))
    runner = Runner(pool, FrozenCopies(home / BOTS, durable=True), True, [home, *spec.private])
    runner = runner.providing(ladder.settings.environment, notice)
    cluster = Cluster(address, jobs, notice) if address else None
    shared = Work(home, spec, runner, cluster, notice, report)
    checks = Checks(shared)
    for make_step in (
        lambda: Boards(shared).step,
        lambda: Tables(shared).step,
        lambda: Final(shared, write_site(home)).step,
        *[lambda: partial(checks.step, shared.open())] * max(2, pool.size),
    ):
        threading.Thread(target=_run, args=(shared, make_step), daemon=True).start()
    os.read(0, 1)
    os._exit(0)  # the referees see us go, and their keepers end the bots


def _run(shared: Work, make_step: Callable[[], Callable[[], object]]) -> None:
    """A thread that cannot go on ends the process, which is then started afresh."""
    try:
        shared.repeat(make_step())
    except ArenaError as error:
        shared.trouble(error)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
