"""Places for jobs that a stranger's build or bot may make slow: checks, and tries."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Generic

from arena.competition.worker.queue import JobQueue
from arena.store.jobs import Job, R

EXPRESS_SECONDS = 10
_ALONE = 2  # among jobs that gave no answer so often, so that the innocent get through


class TooSlow(Exception):
    """For an express place."""


class Places(Generic[R]):
    """The threads that do one kind of job share one.

    Most places are patient: a job there may take as long as its limits allow. When slow builds
    and slow bots fill those, the express places go on. A job that is too slow for one of them goes
    back to wait for a patient place.
    """

    def __init__(self, queue: JobQueue, kind: type[R], patient: int, express: int) -> None:
        self._queue = queue
        self._kind = kind
        self._patient_places = patient
        self.count = patient + express
        self._lock = threading.Lock()
        self.patient = set[int]()  # these two are jobs' ids
        self._too_slow = set[int]()

    def take(self) -> Job[R] | None:
        def may_begin(job: Job[R], under_way: list[Job[R]]) -> bool:
            has_suspect = any(one.attempts > _ALONE for one in under_way)
            if has_suspect and job.attempts >= _ALONE:
                return False
            return has_patient_place or job.id not in self._too_slow

        with self._lock:
            has_patient_place = len(self.patient) < self._patient_places
            job = self._queue.take(self._kind, may_begin)
            if job and has_patient_place:
                self.patient.add(job.id)
                self._too_slow.discard(job.id)
            return job

    @contextmanager
    def working_on(self, job: Job[R], what: str) -> Iterator[float]:
        """As the queue's. It gives the seconds after which the work is to raise TooSlow."""
        with self._queue.working_on(job, what):
            try:
                yield float("inf") if job.id in self.patient else EXPRESS_SECONDS
            except TooSlow:
                self._too_slow.add(job.id)
                self._queue.put_back(job)
            finally:
                self.patient.discard(job.id)
