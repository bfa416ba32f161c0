"""What runs on a Dask worker: its own shelf of bots, and the same referees as a local run has.

The referees are fresh processes that die with the worker, so no bot inherits its memory or
outlives it. A problem is returned and never raised, as Dask would log the arguments.
"""

import asyncio
import hashlib
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import msgspec
from distributed import Status, Worker, get_worker

import arena
import swoop
from arena.errors import ArenaError, MachineTrouble
from arena.intake.bundle import content_hash
from arena.records import Entrant, Outcome, Plan, Settings
from arena.referee.pool import LocalReferees
from arena.report.terminal import last_line
from arena.store.shelf import thaw
from arena.tournament.lobby import Lobby, try_starting

_IDLE = 5  # seconds without a match, after which the referees are sent home


class Needs(msgspec.Struct, frozen=True):
    """What one run asks of a worker. `ticket` names the run, and is no secret."""

    ticket: str
    entrants: tuple[Entrant, ...]  # those that started on the submitter's machine
    excused: frozenset[str]  # the disqualified, whose failure to start would harm nobody
    settings: Settings
    sandbox: bool


class Report(msgspec.Struct, frozen=True):
    address: str
    seconds: float
    outcomes: list[Outcome]
    problem: str | None


class _Outpost:
    def __init__(self, folder: str) -> None:
        self.shelf = Path(folder, "swoop-arena")  # Dask removes the folder with the worker
        self.shelf.mkdir(0o700, parents=True, exist_ok=True)
        self.tickets: set[str] = set()
        self._idle: list[LocalReferees] = []
        self._used = threading.Event()
        threading.Thread(target=self._retire_idle, daemon=True).start()

    @contextmanager
    def referee(self) -> Iterator[LocalReferees]:
        try:
            referees = self._idle.pop()
        except IndexError:
            referees = LocalReferees(self.shelf, 1)
        try:
            yield referees
        except BaseException:
            referees.close()
            raise
        self._used.set()
        self._idle.append(referees)

    def _retire_idle(self) -> None:
        while True:
            self._used.clear()
            time.sleep(_IDLE)
            with suppress(IndexError):
                while not self._used.is_set():
                    self._idle.pop().close()


_outpost = cache(_Outpost)


def _fingerprint() -> str:
    """The version, and a hash of the source: many commits share one version number."""
    digest = hashlib.sha256()
    for package in (arena, swoop):
        root = Path(package.__path__[0])
        for name in sorted(path.relative_to(root).as_posix() for path in root.rglob("*.py")):
            if not name.startswith("_bundled/"):
                digest.update((root / name).read_bytes().replace(b"\r\n", b"\n"))
    return f"{arena.__version__}+{digest.hexdigest()[:12]}"


_LOADED = _fingerprint()


async def version() -> str:
    """Every release keeps this name, since it is the first thing that a worker is asked."""
    return _LOADED if _fingerprint() == _LOADED else f"{_LOADED}, changed since it started"


async def lacking(hashes: Sequence[str], dask_worker: Worker) -> list[str]:
    shelf = _outpost(dask_worker.local_directory).shelf
    return await asyncio.to_thread(lambda: [h for h in hashes if not _holds(shelf, h)])


async def shelve(files: Mapping[str, bytes], dask_worker: Worker) -> str | None:
    lobby = Lobby(_outpost(dask_worker.local_directory).shelf, [])
    try:
        await asyncio.to_thread(lambda: lobby.shelve(content_hash(dict(files)), dict(files)))
    except ArenaError as error:
        return str(error)
    return None


async def examine(needs: bytes, dask_worker: Worker) -> str | None:
    """Why this worker cannot play the run; or None, and it then may."""
    outpost, security = _outpost(dask_worker.local_directory), dask_worker.security
    tls = security.get_tls_config_for_role("worker")
    keys = (tls["key"], tls["cert"])  # one file may hold both
    private = [Path(key) for key in keys if key and "\n" not in key]
    try:
        wanted = msgspec.msgpack.decode(needs, type=Needs)
        return await asyncio.to_thread(_examine, outpost, wanted, private)
    except (ArenaError, OSError) as error:
        return str(error)


def _examine(outpost: _Outpost, needs: Needs, private: list[Path]) -> str | None:
    Lobby(outpost.shelf, private).readmit(needs.entrants, needs.sandbox)
    failing = [entrant for entrant in needs.entrants if entrant.name not in needs.excused]
    with outpost.referee() as referees:
        for _ in range(2):  # one slow start does not cost a worker
            tried = try_starting(failing, referees, needs.settings, needs.sandbox)
            failing = [msgspec.structs.replace(e, broken=None) for e in tried if e.broken]
    for entrant in tried:
        if entrant.broken:
            return f"{entrant.name} does not start there: {last_line(entrant.broken)}"
    outpost.tickets.add(needs.ticket)
    return None


def play(ticket: str, plans: bytes) -> bytes:
    """Play these in turn, and give a `Report`."""
    worker, began = get_worker(), time.monotonic()
    outpost, key = _outpost(worker.local_directory), worker.get_current_task()

    def wanted() -> bool:
        """Dask cannot interrupt a task, and only marks it once its client has gone."""
        task = worker.state.tasks.get(key)
        closing = worker.status in (Status.closing, Status.closed)
        return task is not None and task.state != "cancelled" and not closing

    outcomes, problem = list[Outcome](), None
    try:
        if ticket not in outpost.tickets:
            raise MachineTrouble("it was restarted.")
        with outpost.referee() as referees:
            batch = msgspec.msgpack.decode(plans, type=list[Plan])
            outcomes += referees.play(batch, wanted)
        _check_blamed(outpost.shelf, batch, outcomes)
    except (ArenaError, OSError) as error:
        problem = str(error)
    seconds = time.monotonic() - began
    return msgspec.msgpack.encode(Report(worker.address, seconds, outcomes, problem))


def _check_blamed(shelf: Path, plans: list[Plan], outcomes: list[Outcome]) -> None:
    """Dask's folder is in /tmp by default, where a cleaner may have been at a bot's files."""
    blamed = {one.record.seats[fault.seat].name for one in outcomes for fault in one.record.faults}
    for entrant in {entrant for plan in plans for entrant in plan.seats}:
        content = entrant.program.hash
        if entrant.name in blamed and entrant.broken is None and not _holds(shelf, content):
            raise MachineTrouble(f"its copy of {entrant.name} has been changed or removed.")


def _holds(shelf: Path, content: str) -> bool:
    return content_hash(thaw(shelf, content)) == content
