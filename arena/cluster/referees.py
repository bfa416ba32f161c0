"""`Referees` on a Dask cluster. Dask places the matches; this only keeps a few in flight."""

import asyncio
import logging
import threading
import uuid
import warnings
from collections.abc import Callable, Coroutine, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

import msgspec
from distributed import Client, KilledWorker
from distributed.comm.addressing import get_address_host_port
from msgspec.structs import replace

from arena.cluster import outpost
from arena.cluster.crew import LOOK, Crew
from arena.cluster.outpost import Report
from arena.errors import BadInput, MachineTrouble
from arena.records import Outcome, Plan

T = TypeVar("T")
_CONNECT = 10  # seconds to reach the scheduler
_MUSTER = 5  # seconds for the other workers to be examined, once the first is fit
_ATTEMPTS = 5
# Dask's work on a task is large beside a match between instant bots, so short ones go in batches.
_SHORT, _BATCH = 0.3, 6  # seconds; matches
_decode = msgspec.msgpack.Decoder(Report).decode


def check_address(address: str) -> None:
    try:
        get_address_host_port(address)
    except (ValueError, NotImplementedError, ImportError):
        raise BadInput(
            f'"{address}" is not the address of a Dask scheduler. Write it like tcp://HOST:8786.'
        ) from None


class ClusterReferees:
    """Dask's client lives in an event loop on a thread of its own, so Ctrl-C never lands in it."""

    _client: Client | None = None
    _crew: Crew

    def __init__(
        self,
        address: str,
        shelf: Path,
        needs: outpost.Needs,
        jobs: int | None,
        notice: Callable[[str], None],
    ) -> None:
        """Returns once a worker is fit to play."""
        logging.disable()  # Dask logs tracebacks for what we report in a line
        warnings.filterwarnings("ignore", module="distributed")
        self._ticket, self._jobs = needs.ticket, jobs
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        try:
            self._crew = Crew(self._run(self._connect(address)).result(), shelf, needs, notice)
            self._watch: Future[Any] = self._run(self._crew.watch())
            self._first_of({self._run(self._muster())}, None)
        except BaseException:
            self.close()
            raise

    @property
    def size(self) -> int:
        threads = max(1, sum(self._crew.fit.values()))
        return min(threads, self._jobs or threads)

    def play(self, plans: Iterable[Plan]) -> Iterator[Outcome]:
        waiting, flying = iter(plans), set[Future[Report]]()
        played, seconds = 0, 0.0

        def hand_out() -> None:
            most = 2 * self.size  # a task playing on each thread, and one waiting
            count = _BATCH if seconds < _SHORT * played else 1
            while len(flying) < min(most, self._jobs or most):
                if not (batch := list(islice(waiting, count))):
                    return
                flying.add(self._run(self._play(batch)))

        hand_out()
        while flying:
            done = self._first_of(flying, LOOK)
            flying -= done
            hand_out()  # first, so that no worker idles while the outcomes are stored
            for report in (task.result() for task in done):
                played, seconds = played + len(report.outcomes), seconds + report.seconds
                worker = self._crew.names.get(report.address, report.address)
                for outcome in report.outcomes:
                    yield replace(outcome, record=replace(outcome.record, worker=worker))

    def close(self) -> None:
        with suppress(TimeoutError):
            self._run(self._close()).result(timeout=2)

    def _run(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def _first_of(self, futures: set[Future[T]], seconds: float | None) -> set[Future[T]]:
        done = wait({*futures, self._watch}, seconds, FIRST_COMPLETED).done
        if done == {self._watch}:
            self._watch.result()  # which raises, saying why the run cannot go on
        return done & futures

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

    async def _muster(self) -> None:
        while not self._crew.fit:
            await asyncio.sleep(0.02)
        until = monotonic() + _MUSTER
        while self._crew.examining and monotonic() < until:
            await asyncio.sleep(0.02)

    async def _play(self, plans: list[Plan]) -> Report:
        for _ in range(_ATTEMPTS):
            while not self._crew.fit:
                await asyncio.sleep(LOOK)
            if isinstance(answer := await self._attempt(plans), Report):
                return answer
        raise MachineTrouble(f"A match failed {_ATTEMPTS} times, by no bot's fault: {answer}")

    async def _attempt(self, plans: list[Plan]) -> Report | str:
        """Dask moves a task from a dead worker to another that was fit when it was sent."""
        assert self._client
        crew, allowed = self._crew, set(self._crew.fit)
        try:
            task = self._client.submit(
                outpost.play,
                self._ticket,
                msgspec.msgpack.encode(plans),
                key=f"match-{uuid.uuid4().hex}",
                workers=list(allowed),
            )
            result = asyncio.ensure_future(task)
            while not (await asyncio.wait([result], timeout=LOOK))[0]:
                if allowed.isdisjoint(crew.fit) or task.key in crew.stuck:
                    result.cancel()
                    task.release()
                    return "its workers went away, or were paused."
            report: Report = _decode(result.result())
        except KilledWorker:
            return "its workers died."
        except Exception as error:
            await asyncio.sleep(2 * LOOK)  # if the scheduler is lost, the crew will say so
            return f"{type(error).__name__}: {error}"
        if report.problem and report.address in crew.fit:
            crew.leave_out(report.address, report.problem)
        return report.problem or report

    async def _close(self) -> None:
        client, self._client = self._client, None
        if client:
            for task in asyncio.all_tasks() - {asyncio.current_task()}:
                task.cancel()
            with suppress(Exception):
                await client.close()
