"""Referee processes on this machine, each fed by a thread, and replaced if it dies.

So that one slow bot cannot hold a job for minutes, a match that outlasts its plan's pace is
begun again in the slow lane. That has referees of its own, as many as its callers need.
"""

import math
import os
import signal
import subprocess
import threading
from concurrent.futures import Future
from contextlib import suppress
from time import monotonic
from typing import IO, cast

import msgspec
from msgspec.structs import replace

from arena.errors import MachineTrouble, Remedy
from arena.pools.pool import Job, JobQueue
from arena.records import Outcome, Plan
from arena.referee.cores import usable_cores
from arena.sandbox.piped_child import GONE, PipedChild
from arena.sandbox.python import AS_A_BOT

ATTEMPTS = 3
_REFEREE = "arena.pools.referee_process"
_CLOSING_SECONDS = 1  # for the threads to end
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # on Windows, any other one kills
_decode = msgspec.msgpack.Decoder(Outcome | str | None).decode


class LocalPool:
    def __init__(self, jobs: int | None = None, idle_seconds: float | None = None) -> None:
        """Referees start as they are needed, and end after `idle_seconds` without a match."""
        self.size = jobs or usable_cores()
        self.capacity = 2 * self.size
        self._slow_lane = _Lane("slow", math.inf, idle_seconds, None)
        self._main_lane = _Lane("main", self.size, idle_seconds, self._slow_lane)

    def submit(self, plan: Plan, priority: int = 0) -> Future[Outcome]:
        is_known_to_be_slow = plan.pace.slow_after == 0
        if is_known_to_be_slow:
            return self._slow_lane.submit(_for_slow_lane(plan), priority)
        return self._main_lane.submit(plan, priority)

    def is_in_slow_lane(self, future: Future[Outcome]) -> bool:
        return future in self._slow_lane.queue

    def close(self) -> None:
        self._main_lane.close()
        self._slow_lane.close()


def _for_slow_lane(plan: Plan) -> Plan:
    return replace(plan, pace=replace(plan.pace, slow_after=math.inf))


class _Lane:
    def __init__(
        self, name: str, size: float, idle_seconds: float | None, slower: "_Lane | None"
    ) -> None:
        self.queue = JobQueue()
        self._name = name
        self._size = size
        self._idle_seconds = idle_seconds
        self._slower = slower
        self._referees: dict[threading.Thread, _Referee] = {}
        self._lock = threading.Lock()

    def submit(self, plan: Plan, priority: int) -> Future[Outcome]:
        future = self.queue.put(plan, priority)
        self._add_referee_if_needed()
        return future

    def take_over(self, job: Job) -> None:
        self.queue.add(job._replace(plan=_for_slow_lane(job.plan)))
        self._add_referee_if_needed()

    def close(self) -> None:
        """Ctrl-C can leave one of the standard library's locks held, and a thread waiting for it
        for ever. So the referees are ended without their threads, if need be."""
        self.queue.close()
        deadline = monotonic() + _CLOSING_SECONDS
        for thread, referee in list(self._referees.items()):
            thread.join(deadline - monotonic())
            referee.kill()

    def _add_referee_if_needed(self) -> None:
        with self._lock:
            if len(self._referees) < min(self._size, len(self.queue)):
                referee = _Referee(self._name)
                thread = threading.Thread(target=self._serve, args=[referee], daemon=True)
                thread.start()
                self._referees[thread] = referee

    def _serve(self, referee: "_Referee") -> None:
        while not self.queue.closed:
            if job := self.queue.take(self._idle_seconds):
                try:
                    referee.play(job)
                    if self._slower and not job.future.done():
                        self._slower.take_over(job)
                except Exception as error:
                    job.finish(error)
            else:
                referee.stop()
        referee.stop()


class _Referee:
    """One referee process. It is started again whenever it is needed."""

    def __init__(self, lane: str) -> None:
        self._lane = lane
        self._child: PipedChild | None = None
        self._playing: Future[Outcome] | None = None

    def play(self, job: Job) -> None:
        """It leaves the job unfinished if that is too slow for this lane."""
        job.future.add_done_callback(self._kill_if_cancelled)
        for _ in range(ATTEMPTS + bool(job.plan.quick)):
            answer = self._ask(job)
            if isinstance(answer, Outcome):
                job.finish(answer)
                return
            if answer is None:
                return
            self.stop()
            if job.future.done():
                return
            job = job._replace(plan=replace(job.plan, quick=b""))  # a bot may have been the cause
        raise MachineTrouble(f"A match failed {ATTEMPTS} times, by no bot's fault: {answer}.")

    def kill(self) -> None:
        """Any thread may call this. Only the thread that feeds the referee may call `stop`."""
        if child := self._child:
            child.process.kill()
            child.process.wait()

    def stop(self) -> str:
        """End it, and give the last line that it wrote. That waits until its bots have ended."""
        child = self._child
        self._child = None
        lines = []
        if child:
            child.process.kill()
            child.wait()
            with cast(IO[bytes], child.process.stderr) as errors:
                lines = errors.read().decode(errors="replace").splitlines()
        return lines[-1] if lines else "it was killed"

    def _kill_if_cancelled(self, future: Future[Outcome]) -> None:
        """Not by `Popen.kill`, whose lock Ctrl-C could leave held, so that no wait would end."""
        child = self._child
        if child and future is self._playing and child.process.returncode is None:
            with suppress(OSError):
                os.kill(child.process.pid, _KILL)

    def _ask(self, job: Job) -> Outcome | str | None:
        """The outcome, or what went wrong; or None if it was too slow."""
        child = self._child or self._start()
        self._playing = job.future
        try:
            if job.future.done():
                return "it was cancelled"
            child.send(msgspec.msgpack.encode(job.plan))
            answer: Outcome | str | None = _decode(child.receive())
        except GONE:
            return f"a referee process died: {self.stop()}"
        finally:
            self._playing = None
        return answer

    def _start(self) -> PipedChild:
        try:
            self._child = PipedChild(
                _REFEREE, self._lane, environment=os.environ | AS_A_BOT, stderr=subprocess.PIPE
            )
        except OSError as error:
            raise MachineTrouble(
                f"A referee cannot start: {error.strerror}.", Remedy.FEWER_JOBS
            ) from None
        return self._child
