"""How the worker takes a job, and what happens when one goes wrong or is cut short."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from arena.competition.worker.duty import Tools
from arena.store.jobs import Job, Jobs, R, Request
from arena.store.removal import discard_checks

_FIRST_WAIT = 5  # seconds after trouble; each further one is twice as long
_LONGEST_WAIT = 600
_SUSPECT = 3  # a job that was cut short so often may be what kills the worker, so it waits too
_SET_ASIDE = 8  # and after so many, its author's later ones go ahead of it


class _Patience(NamedTuple):
    attempts: float  # after which it fails. One that never does waits, and keeps its time
    words: str | None  # for whoever asked


_PATIENCE = {
    "upload": _Patience(
        math.inf,
        "The server could not check it yet, and the organiser has been told. That is not your "
        "bot's fault. It keeps its time of arrival, and will be tried again. You may also send "
        "another.",
    ),
    "try": _Patience(
        1, "The server could not play it. That is not your bot's fault, so try it again."
    ),
    "review": _Patience(
        1, "The server could not review it. That is not your bot's fault, so ask again."
    ),
    "challenge": _Patience(3, "The server could not play it, and the organiser has been told."),
    "run": _Patience(math.inf, "The server met trouble, and will try again."),
    "paper": _Patience(1, "The worker could not make it. The overview says why."),
}


class JobQueue:
    """Every thread of a worker shares one. An author has one job of a kind under way at a time."""

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._database = tools.open_database()
        self._lock = threading.Lock()
        self._under_way = dict[int, Job[Request]]()  # by id
        self._kinds_taken = set[type[Request]]()

    def take(
        self, kind: type[R], may_begin: Callable[[Job[R], list[Job[R]]], bool] | None = None
    ) -> Job[R] | None:
        """The oldest of the author whose last turn was longest ago. End it with `release`.

        `may_begin` is given one that is ready, and those under way.
        """
        jobs = Jobs(self._database, kind)
        with self._lock:
            if not self._kinds_taken:  # after the last worker, whose jobs may have left files
                discard_checks(self._database)
            for job in jobs.pending():
                was_cut_short = job.state == "working" and job.id not in self._under_way
                # A worker that dies before a suspect's wait is over has some other trouble.
                waits_afresh = kind not in self._kinds_taken and job.attempts >= _SUSPECT
                if was_cut_short or waits_afresh:
                    self._retry(job, is_known_trouble=False)
            self._kinds_taken.add(kind)
            pending = jobs.in_turn()
            under_way = [job for job in pending if job.id in self._under_way]
            passed = {job.author for job in under_way if job.author}
            for job in pending:
                if job.state != "waiting" or job.author in passed:
                    continue
                is_due = self._database.clock() >= job.not_before
                if is_due and (not may_begin or may_begin(job, under_way)):
                    jobs.begin(job)
                    self._under_way[job.id] = job
                    return job
                if job.author and not job.reason:  # one that is set aside holds up no other
                    passed.add(job.author)
            return None

    def release(self, job: Job[R]) -> None:
        with self._lock:
            self._under_way.pop(job.id, None)

    def put_back(self, job: Job[R]) -> None:
        """It is to wait again, through no fault of anyone's."""
        with self._lock:
            Jobs(self._database, type(job.request)).put_back(job, job.attempts, job.reason)
            self._under_way.pop(job.id, None)

    def met_trouble(self, job: Job[R], what: str, error: Exception) -> None:
        """That is not its author's fault. Nothing is said of one that was erased, files and all."""
        with self._lock:
            self._under_way.pop(job.id, None)
            stored = Jobs(self._database, type(job.request)).again(job)
            if stored and stored.is_pending:
                self._tools.tell_admins(what, error)
                self._retry(stored, is_known_trouble=True)

    @contextmanager
    def working_on(self, job: Job[R], what: str) -> Iterator[None]:
        """Whatever goes wrong, it ends this job alone. `what` then says so to the admins."""
        try:
            yield
        except Exception as error:
            self.met_trouble(job, what, error)
        finally:
            self.release(job)

    def _retry(self, job: Job[R], is_known_trouble: bool) -> None:
        jobs = Jobs(self._database, type(job.request))
        attempts, words = _PATIENCE[job.request.kind]
        if job.attempts >= attempts:
            jobs.fail(job, words)
        elif attempts == math.inf and is_known_trouble:
            wait = min(_LONGEST_WAIT, _FIRST_WAIT * 2 ** min(job.attempts - 1, 10))
            jobs.put_back(job, job.attempts, words, wait)
        elif attempts == math.inf and job.attempts >= _SUSPECT:
            wait = min(_LONGEST_WAIT, 2 ** min(job.attempts - _SUSPECT, 10))
            reason = words if job.attempts >= _SET_ASIDE else job.reason
            jobs.put_back(job, job.attempts, reason, wait)
        else:
            jobs.put_back(job, job.attempts, job.reason)
