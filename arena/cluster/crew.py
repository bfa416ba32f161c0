"""A cluster's workers as they come and go. Each is examined once, and is then fit or left out."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any, NoReturn

import msgspec
from distributed import Client

from arena.cluster import outpost
from arena.errors import Trouble, printable
from arena.store.shelf import thaw

LOOK = 0.5  # seconds between looks at the scheduler
_SILENCE = 30  # seconds without its answer
_WAIT_UNFIT, _WAIT_EMPTY = 15, 600  # seconds for a fit worker: where all are unfit; where none is


class Crew:
    def __init__(
        self, client: Client, shelf: Path, needs: outpost.Needs, notice: Callable[[str], None]
    ) -> None:
        self.fit: dict[str, int] = {}  # each one's threads, by address
        self.threads = 0  # their sum, which another thread may read
        self.names: dict[str, str] = {}  # of every worker that is there
        self._client, self._shelf, self._needs, self._notice = client, shelf, needs, notice
        self._exams: dict[str, asyncio.Task[None]] = {}
        self._sending = asyncio.Lock()  # so that one bot at a time is in memory

    @property
    def examining(self) -> bool:
        return not all(exam.done() for exam in self._exams.values())

    async def watch(self) -> NoReturn:
        """Until the scheduler is lost, or no worker has been fit for too long."""
        hopeful, told = monotonic(), False
        while True:
            await self._look()
            if self.fit or self.examining:
                hopeful, told = monotonic(), False
            elif monotonic() - hopeful > (_WAIT_UNFIT if self.names else _WAIT_EMPTY):
                raise Trouble(
                    "The cluster has no fit worker. Start one, or mend those that were left out."
                )
            elif not told:
                self._notice("Waiting for a fit worker to join the cluster.")
                told = True
            await asyncio.sleep(LOOK)

    def leave_out(self, address: str, why: str) -> None:
        self._unlist(address)
        self._notice(f"The worker {self.names.get(address, address)} is left out: {why}")

    def _unlist(self, address: str) -> None:
        self.threads -= self.fit.pop(address, 0)

    async def _look(self) -> None:
        client = self._client
        try:
            async with asyncio.timeout(_SILENCE):
                if client.status != "running" or client.scheduler is None:
                    raise ConnectionError("it closed the connection")
                threads = await client.nthreads()
                joined = threads.keys() - self.names.keys()
                facts = (await client.scheduler.identity())["workers"] if joined else {}
        except OSError as error:
            why = str(error) or f"it was silent for {_SILENCE} seconds"
            raise Trouble(f"The Dask scheduler was lost: {why}.") from None
        for address in self.names.keys() - threads.keys():
            if address in self.fit:
                self._notice(f"The worker {self.names[address]} has gone. Others take its matches.")
            self._unlist(address)
            self._exams.pop(address).cancel()
            del self.names[address]
        for address in joined & facts.keys():
            name = printable(str(facts[address]["name"]))
            self.names[address] = address if name == address else f"{name} ({address})"
            self._exams[address] = asyncio.create_task(self._examine(address, threads[address]))

    async def _examine(self, address: str, threads: int) -> None:
        try:
            problem = await self._problem(address)
        except Exception as error:  # Dask passes on whatever was raised there, often as its text
            missing = "ModuleNotFoundError" in repr(error)
            what = "lacks swoop-arena[cluster]" if missing else "could not be checked"
            problem = f"it {what} ({str(error) or type(error).__name__})."
        if problem:
            self.leave_out(address, problem)
        else:
            self.fit[address] = threads
            self.threads += threads

    async def _problem(self, address: str) -> str | None:
        async def call(function: Callable[..., object], *arguments: object) -> Any:
            return (await self._client.run(function, *arguments, workers=[address]))[address]

        if (theirs := await call(outpost.version)) != (ours := outpost.version()):
            return f"it has Swoop Arena {theirs}, and this is {ours}."
        hashes = list({entrant.program.hash for entrant in self._needs.entrants})
        problem: str | None = None
        for missing in await call(outpost.lacking, hashes):
            async with self._sending:
                files = await asyncio.to_thread(thaw, self._shelf, missing)
                problem = problem or await call(outpost.shelve, files)
                del files
        return problem or await call(outpost.examine, msgspec.msgpack.encode(self._needs))
