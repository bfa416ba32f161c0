"""Referee processes on this machine, one a core, fed with plans and replaced if they die."""

import os
import subprocess
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Protocol

import msgspec

from arena.errors import MachineTrouble
from arena.records import Outcome, Plan
from arena.sandbox.python import python_command

ATTEMPTS = 3


class Referees(Protocol):
    """Somewhere that matches are played."""

    @property
    def size(self) -> int:
        """How many at once."""

    def play(self, plans: Iterable[Plan]) -> Iterator[Outcome]:
        """Each plan's outcome, once, as it ends. Plans are drawn only as they are needed."""

    def close(self) -> None:
        """Stop at once, and leave no process behind."""


class _Worker:
    def __init__(self, shelf: Path) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                python_command("arena.referee.worker", str(theirs.fileno()), str(shelf)),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd="/",
                env={key: value for key, value in os.environ.items() if key != "PYTHONPATH"},
                start_new_session=True,  # Ctrl-C is the scheduler's to handle
            )

    def give(self, plan: Plan) -> None:
        self.plan = plan
        with suppress(ConnectionError):  # `take` will find it dead
            self.connection.send_bytes(msgspec.msgpack.encode(plan))

    def take(self) -> Outcome | str:
        """The outcome of its plan; or else what went wrong, and it is now closed."""
        try:
            answer: Outcome | str = _decode(self.connection.recv_bytes())
        except (EOFError, OSError):
            return f"a referee process died: {self.close()}"
        if isinstance(answer, str):
            self.close()
        return answer

    def close(self) -> str:
        """End it, and give its last words."""
        self._process.kill()
        self.connection.close()
        lines = self._process.communicate()[1].decode(errors="replace").splitlines()
        return lines[-1] if lines else "it was killed"


_decode = msgspec.msgpack.Decoder(Outcome | str).decode


class LocalReferees:
    def __init__(self, shelf: Path, jobs: int) -> None:
        self._shelf, self.size = shelf.resolve(), jobs
        self._idle: list[_Worker] = []
        self._busy: dict[Connection, _Worker] = {}

    def play(
        self, plans: Iterable[Plan], wanted: Callable[[], bool] = lambda: True
    ) -> Iterator[Outcome]:
        """`wanted` is asked twice a second during a long match, and can call it off."""
        waiting, again = iter(plans), deque[Plan]()
        failures = Counter[Plan]()

        def hand_out() -> None:
            while len(self._busy) < self.size:
                plan = again.popleft() if again else next(waiting, None)
                if plan is None:
                    return
                worker = self._idle.pop() if self._idle else self._hire()
                self._busy[worker.connection] = worker
                worker.give(plan)

        hand_out()
        while self._busy:
            while not (ready := wait(self._busy, 0.5)):
                if not wanted():
                    raise MachineTrouble("The match was called off.")
            assert isinstance(ready[0], Connection)
            worker = self._busy.pop(ready[0])
            answer = worker.take()
            if isinstance(answer, str):
                failures[worker.plan] += 1
                if failures[worker.plan] == ATTEMPTS:
                    raise MachineTrouble(
                        f"A match failed {ATTEMPTS} times, by no bot's fault: {answer}."
                    )
                again.append(worker.plan)
                hand_out()
            else:
                self._idle.append(worker)
                hand_out()  # first, so that no core idles while the outcome is stored
                yield answer

    def close(self) -> None:
        for worker in [*self._idle, *self._busy.values()]:
            worker.close()
        self._idle.clear()
        self._busy.clear()

    def _hire(self) -> _Worker:
        try:
            return _Worker(self._shelf)
        except OSError as error:
            raise MachineTrouble(
                f"A referee cannot start: {error.strerror}. Lower --jobs."
            ) from None
