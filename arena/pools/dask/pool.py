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
from arena.pools.dask.roll import POLL_SECONDS, WorkerRoll
from arena.pools.dask.worker import BatchReport, Needs
from arena.pools.pool import Job, JobQueue
from arena.records import Environment, Notice, Outcome, Plan, Program, Settings, Stage
from arena.store.frozen import FrozenCopies

T = TypeVar("T")
_CONNECT_SECONDS = 10  # to reach the scheduler
_LATECOMER_SECONDS = 5  # for the other workers to be checked, once the first is fit
_ATTEMPTS = 5
# Dask's work on a task is large beside a match between instant bots, so short ones go in batches.
_SHORT_MATCH_SECONDS = 0.3
_BATCH = 6  # matches
_decode = msgspec.msgpack.Decoder(BatchReport).decode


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
        self._jobs = jobs
        self._queue = JobQueue()
        self._wake = asyncio.Event()
        # By code, sandbox and environment: the number of the needs that first had it.
        self._needs_of: dict[tuple[Program, bool, Environment], int] = {}
        self._matches_played = 0
        self._seconds_played = 0.0
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        try:
            client = self._run(self._connect(address)).result()
            self._workers = WorkerRoll(client, notice)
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
        for future in wait([ready, self._serving], return_when=FIRST_COMPLETED).done:
            future.result()

    def is_in_slow_lane(self, future: Future[Outcome]) -> bool:
        """It has none."""
        return False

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
        matches_are_short = self._seconds_played < _SHORT_MATCH_SECONDS * self._matches_played
        return _BATCH if matches_are_short else 1

    def _run(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _connect(self, address: str) -> Client:
        try:
            self._client = Client(
                address,
                asynchronous=True,
                set_as_default=False,
                timeout=_CONNECT_SECONDS,
                name="arena",
            )
            async with asyncio.timeout(_CONNECT_SECONDS + 2):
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
        until = monotonic() + _LATECOMER_SECONDS
        while self._workers.checking and monotonic() < until:
            await asyncio.sleep(0.02)

    def _add_needs(self, needs: Needs, copies: FrozenCopies) -> int:
        number = self._workers.add_needs(needs, copies)
        for entrant in needs.entrants:
            key = (replace(entrant.program, given=()), needs.sandbox, needs.settings.environment)
            self._needs_of.setdefault(key, number)
        return number

    def _needs_for(self, plan: Plan) -> int:
        """The number of the needs that a worker must have met to play this plan.

        A bot that was not prepared for is only sent: no worker is left out for its start.
        """
        keys = {
            entrant: (replace(entrant.program, given=()), plan.sandbox, plan.environment)
            for entrant in plan.seats
            if entrant.broken is None
        }
        new = tuple(entrant for entrant, key in keys.items() if key not in self._needs_of)
        if new or not self._needs_of:
            settings = Settings(
                stages=(Stage(table_size=len(plan.seats)),), environment=plan.environment
            )
            copies = FrozenCopies(Path(os.fsdecode(plan.copies)))
            self._add_needs(Needs(new, frozenset(), settings, plan.sandbox), copies)
        return max((self._needs_of[key] for key in keys.values()), default=1)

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
                jobs = self._take_batch()
                if not jobs:
                    break
                task = asyncio.create_task(self._play(jobs))
                task.add_done_callback(lambda _: self._wake.set())
                tasks.add(task)
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await self._wake.wait()

    def _take_batch(self) -> list[Job]:
        taken = [self._queue.take() for _ in range(self._batch_size)]
        return [job for job in taken if job is not None]

    async def _play(self, jobs: list[Job]) -> None:
        needs = max(self._needs_for(job.plan) for job in jobs)
        failures = 0
        while jobs := [job for job in jobs if not job.future.done()]:
            allowed = set(self._workers.fit(needs))
            if not allowed:
                await asyncio.sleep(POLL_SECONDS)
                continue
            answer = await self._attempt(jobs, allowed)
            if isinstance(answer, BatchReport):
                self._finish(jobs, answer)
            elif answer:
                failures += 1
                if failures == _ATTEMPTS:
                    message = f"A match failed {_ATTEMPTS} times, by no bot's fault: {answer}"
                    for job in jobs:
                        job.finish(MachineTrouble(message))

    async def _attempt(self, jobs: list[Job], allowed: set[str]) -> BatchReport | str | None:
        """The report; or what went wrong; or None, if one of the jobs was cancelled.

        Dask moves a task from a dead worker to another that was fit when it was sent.
        """
        if self._client is None:
            raise RuntimeError("The pool is closed.")
        workers = self._workers
        try:
            task = self._client.submit(
                worker.play,
                workers.ticket,
                msgspec.msgpack.encode([job.plan for job in jobs]),
                key=f"match-{uuid.uuid4().hex}",
                workers=list(allowed),
                priority=jobs[0].priority,
            )
            result = asyncio.ensure_future(task)
            while True:
                finished, _ = await asyncio.wait([result], timeout=POLL_SECONDS)
                if finished:
                    break
                cancelled = any(job.future.done() for job in jobs)
                if cancelled or allowed.isdisjoint(workers.fit(0)) or task.key in workers.stuck:
                    result.cancel()
                    task.release()
                    return None if cancelled else "its workers went away, or were paused."
            report: BatchReport = _decode(result.result())
        except KilledWorker:
            return "its workers died."
        except Exception as error:
            await asyncio.sleep(2 * POLL_SECONDS)  # if the scheduler is lost, the watch will say so
            return f"{type(error).__name__}: {error}"
        if report.problem and report.address in workers.fit(0):
            workers.leave_out(report.address, report.problem)
        return report.problem or report

    def _finish(self, jobs: list[Job], report: BatchReport) -> None:
        self._matches_played += len(jobs)
        self._seconds_played += report.seconds
        name = self._workers.names.get(report.address, report.address)
        for job, outcome in zip(jobs, report.outcomes, strict=True):
            job.finish(replace(outcome, record=replace(outcome.record, worker=name)))

    async def _close(self) -> None:
        client = self._client
        self._client = None
        if client:
            for task in asyncio.all_tasks() - {asyncio.current_task()}:
                task.cancel()
            with suppress(Exception):
                await client.close()
