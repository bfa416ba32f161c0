"""What runs on a Dask worker: its own frozen copies, and the same pool as a local run has.

The referees are fresh processes that die with the worker, so no bot inherits its memory or
outlives it. A problem is returned and never raised, as Dask would log the arguments.
"""

import asyncio
import hashlib
import logging
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from contextlib import closing
from functools import cache
from pathlib import Path

import msgspec
from distributed import Status, Worker, get_worker

import arena
import swoop
from arena.errors import ArenaError, MachineTrouble
from arena.pools.local import LocalPool
from arena.pools.runner import Runner
from arena.pools.start_check import check_starts
from arena.records import Entrant, Files, Outcome, Plan, Settings
from arena.store.frozen import FrozenCopies
from arena.store.packages import installed
from arena.wording import last_line

_log = logging.getLogger("distributed.worker").info
_IDLE_SECONDS = 5  # without a match, after which a referee ends


class Needs(msgspec.Struct, frozen=True):
    """The bots that a worker must hold before it is given their matches."""

    entrants: tuple[Entrant, ...]
    must_start: frozenset[str]  # those of them that started on the submitter's machine, and count
    settings: Settings
    sandbox: bool


class BatchReport(msgspec.Struct, frozen=True):
    """A worker's answer to a batch of plans."""

    address: str
    seconds: float
    outcomes: list[Outcome]
    problem: str | None


class _State:
    def __init__(self, worker: Worker) -> None:
        folder = Path(worker.local_directory, "swoop-arena")  # Dask removes it with the worker
        folder.mkdir(0o700, parents=True, exist_ok=True)
        self.copies = FrozenCopies(folder)
        self.pool = LocalPool(worker.state.nthreads, _IDLE_SECONDS)
        self.tickets: set[str] = set()  # of the submitters whose checks it has passed


_state = cache(_State)


def _fingerprint() -> str:
    """The version, and a hash of the source: many commits share one version number."""
    digest = hashlib.sha256()
    for package in (arena, swoop):
        root = Path(package.__path__[0])
        for name in sorted(path.relative_to(root).as_posix() for path in root.rglob("*.py")):
            if not name.startswith("_bundled/"):
                digest.update((root / name).read_bytes().replace(b"\r\n", b"\n"))
    return f"{arena.__version__}+{digest.hexdigest()[:12]}"


_LOADED_VERSION = _fingerprint()


async def version() -> str:
    if _fingerprint() != _LOADED_VERSION:
        return f"{_LOADED_VERSION}, changed since it started"
    return _LOADED_VERSION


async def lacking(hashes: Sequence[str], dask_worker: Worker) -> list[str]:
    copies = _state(dask_worker).copies
    return await asyncio.to_thread(lambda: [copy for copy in hashes if not copies.holds(copy)])


async def receive(content: str, files: Files, dask_worker: Worker) -> str | None:
    try:
        await asyncio.to_thread(_state(dask_worker).copies.add, content, files)
    except ArenaError as error:
        return str(error)
    return None


async def check(ticket: str, needs: bytes, dask_worker: Worker) -> str | None:
    """Why this worker cannot play these bots; or None, and it then may."""
    state = _state(dask_worker)
    tls = dask_worker.security.get_tls_config_for_role("worker")
    keys = (tls["key"], tls["cert"])  # one file may hold both
    private = [Path(key) for key in keys if key and "\n" not in key]
    try:
        wanted = msgspec.msgpack.decode(needs, type=Needs)
        await asyncio.to_thread(_check, state.copies, wanted, private)
    except (ArenaError, OSError) as error:
        return str(error)
    state.tickets.add(ticket)
    return None


def _check(copies: FrozenCopies, needs: Needs, private: list[Path]) -> None:
    with closing(LocalPool(1)) as pool:  # of its own, so as to wait for no other run's matches
        runner = Runner(pool, copies, needs.sandbox, private)
        runner = runner.providing(needs.settings.environment, _log)
        runner.require_intact(needs.entrants)
        starters = [entrant for entrant in needs.entrants if entrant.name in needs.must_start]
        for entrant in check_starts(starters, runner, needs.settings):
            if entrant.broken is not None:
                raise MachineTrouble(
                    f"{entrant.name} does not start there: {last_line(entrant.broken)}"
                )


def play(ticket: str, plans: bytes) -> bytes:
    """Play these in turn, and give a `BatchReport`."""
    worker = get_worker()
    began = time.monotonic()
    state = _state(worker)
    key = worker.get_current_task()

    def wanted() -> bool:
        """Dask cannot interrupt a task, and only marks it once its client has let go of it."""
        task = worker.state.tasks.get(key)
        closing = worker.status in (Status.closing, Status.closed)
        return task is not None and task.state != "cancelled" and not closing

    outcomes: list[Outcome] = []
    problem = None
    try:
        if ticket not in state.tickets:
            raise MachineTrouble("it was restarted.")
        for plan in msgspec.msgpack.decode(plans, type=list[Plan]):
            outcomes.append(_play(state, plan, wanted))
    except (ArenaError, OSError) as error:
        problem = str(error)
    seconds = time.monotonic() - began
    return msgspec.msgpack.encode(BatchReport(worker.address, seconds, outcomes, problem))


def _play(state: _State, plan: Plan, wanted: Callable[[], bool]) -> Outcome:
    packages = os.fsencode(installed(plan.environment.packages, _log) or "")
    here = msgspec.structs.replace(plan, copies=os.fsencode(state.copies.folder), packages=packages)
    future = state.pool.submit(here)
    while not wait([future], 0.5).done:
        if not wanted():
            future.cancel()
            raise MachineTrouble("The match was called off.")
    if future.exception():
        _require_copies(state.copies, plan.seats)
    return future.result()


def _require_copies(copies: FrozenCopies, entrants: Sequence[Entrant]) -> None:
    """Dask's folder is in /tmp by default, where a cleaner may have removed a bot's files."""
    for entrant in entrants:
        if entrant.broken is None and not copies.holds(entrant.program.copy):
            copy = copies.folder / entrant.program.copy
            raise MachineTrouble(
                f"its copy of {entrant.name}, {copy}, has been changed or removed."
            )
