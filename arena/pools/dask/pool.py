"""A pool on a Dask cluster. Dask places the matches; this only keeps a few in flight."""

import asyncio
import os
import threading
import uuid
from collections.abc import Coroutine
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any, NoReturn, TypeVar

import msgspec
from distributed import Client, KilledWorker
from distributed.comm.addressing import get_address_host_port
from msgspec.structs import replace

from arena.errors import Invalid, MachineTrouble
from arena.pools.dask import worker
from arena.pools.dask.worker import Needs, Readiness
from arena.pools.dask.workers import LOOK, Workers
from arena.pools.pool import Job, JobQueue
from arena.records import Environment, Notice, Outcome, Plan, Program, Settings
from arena.store.frozen import FrozenCopies

T = TypeVar("T")
_CONNECT = 10  # seconds to reach the scheduler
_LATECOMERS = 5  # seconds for the other workers to be checked, once the first is fit
_ATTEMPTS = 5
# Dask's work on a task is large beside a match between instant bots, so short ones go in batches.
_SHORT, _BATCH = 0.3, 6  # seconds; matches
_decode = msgspec.msgpack.Decoder(Readiness).decode


def check_address(address: str) -> None:
    try:
        get_address_host_port(address)
    except (ValueError, NotImplementedError, ImportError):
        raise Invalid(
            f'"{address}" is not the address of a Dask scheduler. Write it like tcp://HOST:8786.'
        ) from None


class DaskPool:
    """Dask's client lives in an event loop on a thread of its own, so Ctrl-C never lands in it."""

    _client: Client | None = None

    def __init__(self, address: str, jobs: int | None, notice: Notice) -> None:
        self._jobs, self._queue, self._wake = jobs, JobQueue(), asyncio.Event()
        self._needs_of: dict[tuple[Program, bool, Environment], int] = {}
        self._played, self._seconds = 0, 0.0
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        try:
            self._workers = Workers(self._run(self._connect(address)).result(), notice)
        except BaseException:
            self.close()
            raise
        self._serving: Future[Any] = self._run(self._serve())

    @property
    def size(self) -> int:
        threads = max(1, sum(self._workers.fit().values()))
        return min(threads, self._jobs or threads)

    @property
    def capacity(self) -> int:
        return (self._most_tasks + 1) * self._batch_size

    @property
    def is_lost(self) -> bool:
        return self._queue.closed

    def prepare(self, needs: Needs, copies: FrozenCopies) -> None:
        """Have the workers show that they can start these bots. Returns once one has."""
        ready = self._run(self._prepare(needs, copies))
        for future in wait([ready, self._serving], None, FIRST_COMPLETED).done:
            future.result()

    def submit(self, plan: Plan, priority: int = 0) -> Future[Outcome]:
        future = self._queue.put(plan, priority)
        self._loop.call_soon_threadsafe(self._wake.set)
        return future

    def close(self) -> None:
        self._queue.close()
        if self._client:
            with suppress(TimeoutError):
                self._run(self._close()).result(timeout=2)
        self._loop.call_soon_threadsafe(self._loop.stop)

    @property
    def _most_tasks(self) -> int:
        most = 2 * self.size  # one playing on each thread, and one waiting
        return min(most, self._jobs or most)

    @property
    def _batch_size(self) -> int:
        return _BATCH if self._seconds < _SHORT * self._played else 1

    def _run(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _connect(self, address: str) -> Client:
        try:
            self._client = Client(
                address, asynchronous=True, set_as_default=False, timeout=_CONNECT, name="arena"
            )
            async with asyncio.timeout(_CONNECT + 2):
                await self._client
        except Exception as error:  # Dask's errors for TLS settings are of many kinds
            why = str(error.__cause__ or error).rstrip(".") or "it does not answer"
            raise MachineTrouble(
                f"The Dask scheduler at {address} cannot be reached: {why}. "
                "Check the address, and any TLS settings."
            ) from None
        return self._client

    async def _prepare(self, needs: Needs, copies: FrozenCopies) -> None:
        number = self._add_needs(needs, copies)
        while not self._workers.fit(number):
            await asyncio.sleep(0.02)
        until = monotonic() + _LATECOMERS
        while self._workers.checking and monotonic() < until:
            await asyncio.sleep(0.02)

    def _add_needs(self, needs: Needs, copies: FrozenCopies) -> int:
        number = self._workers.add_needs(needs, copies)
        for entrant in needs.entrants:
            self._needs_of.setdefault(
                (entrant.program, needs.sandbox, needs.settings.environment), number
            )
        return number

    def _needs_for(self, plan: Plan) -> int:
        """A bot that was not prepared for is only sent: no worker is left out for its start."""
        seats = [entrant for entrant in plan.seats if entrant.broken is None]
        setting = plan.sandbox, plan.environment
        new = tuple(e for e in seats if (e.program, *setting) not in self._needs_of)
        if new or not self._needs_of:
            settings = Settings(table_size=len(plan.seats), rounds=1, environment=plan.environment)
            copies = FrozenCopies(Path(os.fsdecode(plan.copies)))
            self._add_needs(Needs(new, frozenset(), settings, plan.sandbox), copies)
        return max((self._needs_of[e.program, *setting] for e in seats), default=1)

    async def _serve(self) -> None:
        handing_out = asyncio.create_task(self._hand_out())
        try:
            await self._workers.watch()
        except Exception as error:
            handing_out.cancel()
            self._queue.close(error)
            raise

    async def _hand_out(self) -> NoReturn:
        tasks: set[asyncio.Task[None]] = set()
        while True:
            self._wake.clear()
            tasks = {task for task in tasks if not task.done()}
            while len(tasks) < self._most_tasks:
                jobs = [job for _ in range(self._batch_size) if (job := self._queue.take())]
                if not jobs:
                    break
                tasks.add(task := asyncio.create_task(self._play(jobs)))
                task.add_done_callback(lambda _: self._wake.set())
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK):
                    await self._wake.wait()

    async def _play(self, jobs: list[Job]) -> None:
        failures, needs = 0, max(self._needs_for(job.plan) for job in jobs)
        while jobs := [job for job in jobs if not job.future.done()]:
            if not (allowed := set(self._workers.fit(needs))):
                await asyncio.sleep(LOOK)
            elif isinstance(answer := await self._attempt(jobs, allowed), Readiness):
                self._settle(jobs, answer)
            elif answer and (failures := failures + 1) == _ATTEMPTS:
                message = f"A match failed {_ATTEMPTS} times, by no bot's fault: {answer}"
                for job in jobs:
                    job.finish(MachineTrouble(message))

    async def _attempt(self, jobs: list[Job], allowed: set[str]) -> Readiness | str | None:
        """The report; or what went wrong; or None, if one of the jobs was cancelled.

        Dask moves a task from a dead worker to another that was fit when it was sent.
        """
        assert self._client
        workers = self._workers
        try:
            task = self._client.submit(
                worker.play,
                workers.ticket,
                msgspec.msgpack.encode([job.plan for job in jobs]),
                key=f"match-{uuid.uuid4().hex}",
                workers=list(allowed),
                priority=-jobs[0].order[0],
            )
            result = asyncio.ensure_future(task)
            while not (await asyncio.wait([result], timeout=LOOK))[0]:
                cancelled = any(job.future.done() for job in jobs)
                if cancelled or allowed.isdisjoint(workers.fit(0)) or task.key in workers.stuck:
                    result.cancel()
                    task.release()
                    return None if cancelled else "its workers went away, or were paused."
            report: Readiness = _decode(result.result())
        except KilledWorker:
            return "its workers died."
        except Exception as error:
            await asyncio.sleep(2 * LOOK)  # if the scheduler is lost, the watch will say so
            return f"{type(error).__name__}: {error}"
        if report.problem and report.address in workers.fit(0):
            workers.leave_out(report.address, report.problem)
        return report.problem or report

    def _settle(self, jobs: list[Job], report: Readiness) -> None:
        self._played, self._seconds = self._played + len(jobs), self._seconds + report.seconds
        name = self._workers.names.get(report.address, report.address)
        for job, outcome in zip(jobs, report.outcomes, strict=True):
            job.finish(replace(outcome, record=replace(outcome.record, worker=name)))

    async def _close(self) -> None:
        client, self._client = self._client, None
        if client:
            for task in asyncio.all_tasks() - {asyncio.current_task()}:
                task.cancel()
            with suppress(Exception):
                await client.close()
