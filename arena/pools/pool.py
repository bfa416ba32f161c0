"""What every pool offers, and the queue that they share."""

import heapq
import threading
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from itertools import count
from typing import NamedTuple, Protocol

from arena.records import Outcome, Plan


class Pool(Protocol):
    """Somewhere that matches are played. Any thread may use it, at any time."""

    @property
    def size(self) -> int:
        """How many matches it plays at once."""

    @property
    def capacity(self) -> int:
        """How many it should be given at once, so that it never waits for work."""

    def submit(self, plan: Plan, priority: int = 0) -> Future[Outcome]:
        """A higher priority starts sooner. Cancelling the future ends even a match in play."""

    def is_in_slow_lane(self, future: Future[Outcome]) -> bool: ...

    def close(self) -> None:
        """Cancel everything, and leave no process behind."""


class Job(NamedTuple):
    """Its future is never marked as running, since it could then not be cancelled."""

    order: tuple[int, int]  # in the queue: minus its priority, and then when it came
    plan: Plan
    future: Future[Outcome]

    @property
    def priority(self) -> int:
        return -self.order[0]

    def finish(self, result: Outcome | BaseException) -> None:
        with suppress(InvalidStateError):  # it was cancelled meanwhile
            if isinstance(result, Outcome):
                self.future.set_result(result)
            else:
                self.future.set_exception(result)


class JobQueue:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: list[Job] = []
        self._unsettled: dict[Future[Outcome], Job] = {}
        self._numbers = count()
        self._error: BaseException | None = None
        self.closed = False

    def __len__(self) -> int:
        """The jobs that are waiting or being played."""
        return len(self._unsettled)

    def __contains__(self, future: Future[Outcome]) -> bool:
        return future in self._unsettled

    def put(self, plan: Plan, priority: int) -> Future[Outcome]:
        future = Future[Outcome]()
        future.add_done_callback(_tell_waiters_if_cancelled)
        return self.add(Job((-priority, next(self._numbers)), plan, future))

    def add(self, job: Job) -> Future[Outcome]:
        with self._changed:
            if not self.closed:
                self._unsettled[job.future] = job
                heapq.heappush(self._waiting, job)
                self._changed.notify()
        job.future.add_done_callback(self._forget)
        if self.closed:
            self._end(job)
        return job.future

    def take(self, seconds: float | None = 0) -> Job | None:
        """The most urgent job; None if none comes in time, or the queue is closed."""
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self.closed, seconds)
                if self.closed or not self._waiting:
                    return None
                job = heapq.heappop(self._waiting)
            if not job.future.done():  # unlocked, so that a stuck future cannot hold up `close`
                return job

    def close(self, error: BaseException | None = None) -> None:
        """Every job, now and later, fails with `error`, or else is cancelled."""
        with self._changed:
            self.closed = True
            self._error = self._error or error
            jobs = list(self._unsettled.values())
            self._changed.notify_all()
        for job in jobs:
            self._end(job)

    def _end(self, job: Job) -> None:
        if self._error:
            job.finish(self._error)
        else:
            job.future.cancel()

    def _forget(self, future: Future[Outcome]) -> None:
        with self._changed:
            self._unsettled.pop(future, None)


def _tell_waiters_if_cancelled(future: Future[Outcome]) -> None:
    """Or `concurrent.futures.wait` would miss it."""
    if future.cancelled():
        future.set_running_or_notify_cancel()
