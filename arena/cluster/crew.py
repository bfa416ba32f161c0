"""A cluster's workers as they come and go. Each is examined once, and is then fit or left out."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from time import monotonic
from typing import NoReturn, TypeVar

import msgspec
from distributed import Client

from arena.cluster import outpost
from arena.errors import MachineTrouble, printable
from arena.store.shelf import thaw

T = TypeVar("T")
LOOK = 0.5  # seconds between looks at the scheduler
_SILENCE = 30  # seconds without its answer
_TURN = 10  # seconds for which one worker's download may hold up the others'
_GRACE, _PATIENCE = 15, 600  # seconds with no fit worker: after one is left out; in any case


class Crew:
    def __init__(
        self, client: Client, shelf: Path, needs: outpost.Needs, notice: Callable[[str], None]
    ) -> None:
        self.names: dict[str, str] = {}  # of every worker that is there, by address
        self.stuck: set[object] = set()  # the keys of the tasks that paused workers hold
        self._client, self._shelf, self._needs, self._notice = client, shelf, needs, notice
        self._passed: frozenset[str] = frozenset()
        self._running: dict[str, int] = {}  # each one's threads
        self._paused: set[str] = set()
        self._exams: dict[str, asyncio.Task[None]] = {}
        self._sending = asyncio.Lock()  # so that one bot at a time is in memory
        self._deadline = monotonic() + _PATIENCE

    @property
    def fit(self) -> dict[str, int]:
        """The threads of each worker that can play now. Any thread may read it."""
        return {address: n for address, n in self._running.items() if address in self._passed}

    @property
    def examining(self) -> bool:
        return not all(exam.done() for exam in self._exams.values())

    async def watch(self) -> NoReturn:
        """Until the scheduler is lost, or no worker has been fit for too long."""
        told = False
        while True:
            await self._look()
            if self.fit:
                self._deadline, told = monotonic() + _PATIENCE, False
            elif monotonic() > self._deadline and not self.examining:
                raise MachineTrouble(
                    "The cluster has no fit worker. Start one, or mend those that were left out."
                )
            elif not (told or self.examining):
                self._notice("Waiting for a fit worker to join the cluster.")
                told = True
            await asyncio.sleep(LOOK)

    def leave_out(self, address: str, why: str) -> None:
        self._passed -= {address}
        self._deadline = min(self._deadline, monotonic() + _GRACE)
        self._notice(f"The worker {self.names.get(address, address)} is left out: {why}")

    async def _look(self) -> None:
        client = self._client
        try:
            async with asyncio.timeout(_SILENCE):
                if client.status != "running" or client.scheduler is None:
                    raise ConnectionError("it closed the connection")
                workers = (await client.scheduler.identity())["workers"]
                paused = {address for address, one in workers.items() if one["status"] == "paused"}
                held = await client.processing() if paused else {}
        except OSError as error:
            why = str(error) or f"it was silent for {_SILENCE} seconds"
            raise MachineTrouble(f"The Dask scheduler was lost: {why}.") from None

        for address in self.names.keys() - workers.keys():
            if address in self._passed:
                self._notice(f"The worker {self.names[address]} has gone. Others take its matches.")
            self._passed -= {address}
            self._exams.pop(address).cancel()
            del self.names[address]
        for address in workers.keys() - self.names.keys():
            name = printable(str(workers[address]["name"]))
            self.names[address] = address if name == address else f"{name} ({address})"
            self._exams[address] = asyncio.create_task(self._examine(address))
        for address in paused - self._paused:
            self._notice(
                f"Dask has paused {self.names[address]}, which is near its --memory-limit."
            )
        self._paused, self.stuck = paused, {key for at in paused for key in held.get(at, ())}
        self._running = {
            address: one["nthreads"]
            for address, one in workers.items()
            if one["status"] == "running"
        }

    async def _examine(self, address: str) -> None:
        try:
            problem = await self._problem(address)
        except OSError:
            problem = "it went away while it was being checked. See its log."
        except Exception as error:  # Dask passes on whatever was raised there, often as its text
            missing = "ModuleNotFoundError" in repr(error)
            what = "lacks swoop-arena[cluster]" if missing else "could not be checked"
            problem = f"it {what} ({str(error) or type(error).__name__})."
        if problem:
            self.leave_out(address, problem)
        else:
            self._passed |= {address}

    async def _problem(self, address: str) -> str | None:
        async def call(function: Callable[..., Awaitable[T]], *arguments: object) -> T:
            answers: dict[str, T] = await self._client.run(function, *arguments, workers=[address])
            return answers[address]

        if (theirs := await call(outpost.version)) != (ours := await outpost.version()):
            return f"it has Swoop Arena {theirs}, and this is {ours}."
        hashes = list({entrant.program.hash for entrant in self._needs.entrants})

        async def send(content: str) -> str | None:
            return await call(outpost.shelve, await asyncio.to_thread(thaw, self._shelf, content))

        for missing in await call(outpost.lacking, hashes):
            async with self._sending:
                sending = asyncio.create_task(send(missing))
                await asyncio.wait([sending], timeout=_TURN)
            if problem := await sending:
                return problem
        return await call(outpost.examine, msgspec.msgpack.encode(self._needs))
