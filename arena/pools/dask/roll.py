"""The roll of a cluster's workers, as they come and go. Each is checked: it is fit, or left out."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import NoReturn, TypeVar

import msgspec
from distributed import Client

from arena.errors import MachineTrouble, printable
from arena.pools.dask import worker
from arena.records import Notice
from arena.store.frozen import FrozenCopies

T = TypeVar("T")
POLL_SECONDS = 0.5  # between looks at the scheduler
_SILENCE_SECONDS = 30  # without the scheduler's answer, after which it counts as lost
_DOWNLOAD_SECONDS = 10  # for which one worker's download may hold up the others'
_PATIENCE_SECONDS = 600  # with no fit worker, after which the run gives up
_GRACE_SECONDS = 15  # the same, once a worker has been left out


class WorkerRoll:
    """Needs are numbered from 1 as they are added, and every worker meets them in that order."""

    def __init__(self, client: Client, notice: Notice) -> None:
        self.ticket = os.urandom(8).hex()  # names this submitter to the workers; it is no secret
        self.names: dict[str, str] = {}  # of every worker that is there, by address
        self.stuck: set[object] = set()  # the keys of the tasks that paused workers hold
        self._client = client
        self._notice = notice
        self._needs: list[tuple[worker.Needs, FrozenCopies]] = []
        self._met: dict[str, int] = {}  # how many needs each has met; none for one that is left out
        self._running: dict[str, int] = {}  # each running worker's threads
        self._paused: set[str] = set()
        self._checks: dict[str, asyncio.Task[None]] = {}
        self._sending = asyncio.Lock()  # so that one bot at a time is in memory
        self._deadline = monotonic() + _PATIENCE_SECONDS

    def fit(self, needs: int = 1) -> dict[str, int]:
        """The threads of each worker that has met so many needs. Any thread may ask."""
        return {
            address: threads
            for address, threads in self._running.items()
            if self._met.get(address, -1) >= needs
        }

    @property
    def checking(self) -> bool:
        return not all(check.done() for check in self._checks.values())

    def add_needs(self, needs: worker.Needs, copies: FrozenCopies) -> int:
        """Gives their number."""
        self._needs.append((needs, copies))
        for address in self._met:
            if self._checks[address].done():
                self._checks[address] = asyncio.create_task(self._check(address))
        return len(self._needs)

    async def watch(self) -> NoReturn:
        """Until the scheduler is lost, or no worker has been fit for too long."""
        told = False
        while True:
            await self._look()
            if self.fit() or not self._needs:
                self._deadline = monotonic() + _PATIENCE_SECONDS
                told = False
            elif monotonic() > self._deadline and not self.checking:
                raise MachineTrouble(
                    "The cluster has no fit worker. Start one, or mend those that were left out."
                )
            elif not (told or self.checking):
                self._notice("Waiting for a fit worker to join the cluster.")
                told = True
            await asyncio.sleep(POLL_SECONDS)

    def leave_out(self, address: str, why: str) -> None:
        self._met.pop(address, None)
        self._checks[address].cancel()
        self._deadline = min(self._deadline, monotonic() + _GRACE_SECONDS)
        self._notice(f"The worker {self.names.get(address, address)} is left out: {why}")

    async def _look(self) -> None:
        client = self._client
        try:
            async with asyncio.timeout(_SILENCE_SECONDS):
                if client.status != "running" or client.scheduler is None:
                    raise ConnectionError("it closed the connection")
                workers = (await client.scheduler.identity())["workers"]
                paused = {address for address in workers if workers[address]["status"] == "paused"}
                held = await client.processing() if paused else {}
        except OSError as error:
            why = str(error) or f"it was silent for {_SILENCE_SECONDS} seconds"
            raise MachineTrouble(f"The Dask scheduler was lost: {why}.") from None

        for address in self.names.keys() - workers.keys():
            if self._met.pop(address, 0):
                self._notice(f"The worker {self.names[address]} has gone. Others take its matches.")
            self._checks.pop(address).cancel()
            del self.names[address]
        for address in workers.keys() - self.names.keys():
            name = printable(str(workers[address]["name"]))
            self.names[address] = address if name == address else f"{name} ({address})"
            self._checks[address] = asyncio.create_task(self._check(address))
        for address in paused - self._paused:
            self._notice(f"Dask has paused {self.names[address]}, which is near its memory limit.")
        self._paused = paused
        self.stuck = {key for address in paused for key in held.get(address, ())}
        self._running = {
            address: facts["nthreads"]
            for address, facts in workers.items()
            if facts["status"] == "running"
        }

    async def _check(self, address: str) -> None:
        try:
            problem = await self._problem(address)
        except OSError:
            problem = "it went away while it was being checked. See its log."
        except Exception as error:  # Dask passes on whatever was raised there, often as its text
            what = "could not be checked"
            if "ModuleNotFoundError" in repr(error):
                what = "lacks swoop-arena[cluster], or has another version"
            problem = f"it {what} ({str(error) or type(error).__name__})."
        if problem:
            self.leave_out(address, problem)

    async def _problem(self, address: str) -> str | None:
        theirs = await self._call(address, worker.version)
        ours = await worker.version()
        if theirs != ours:
            return f"it has Swoop Arena {theirs}, and this is {ours}."
        while self._met.setdefault(address, 0) < len(self._needs):
            needs, copies = self._needs[self._met[address]]
            if problem := await self._meet(address, needs, copies):
                return problem
            self._met[address] += 1
        return None

    async def _meet(self, address: str, needs: worker.Needs, copies: FrozenCopies) -> str | None:
        async def send(content: str) -> str | None:
            files = await asyncio.to_thread(copies.read, content)
            return await self._call(address, worker.receive, content, files)

        hashes = list({entrant.program.copy for entrant in needs.entrants})
        for missing in await self._call(address, worker.lacking, hashes):
            async with self._sending:
                sending = asyncio.create_task(send(missing))
                await asyncio.wait([sending], timeout=_DOWNLOAD_SECONDS)
            if problem := await sending:
                return problem
        return await self._call(address, worker.check, self.ticket, msgspec.msgpack.encode(needs))

    async def _call(self, address: str, function: Callable[..., Awaitable[T]], *given: object) -> T:
        answers: dict[str, T] = await self._client.run(function, *given, workers=[address])
        return answers[address]
