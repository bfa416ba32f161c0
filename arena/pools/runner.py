"""One caller's use of a pool: many plans in, their outcomes out."""

import dataclasses
import os
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic

from msgspec.structs import replace

from arena.pools.pool import Pool
from arena.records import Entrant, Environment, Notice, Outcome, Pace, Plan
from arena.referee.machine_checks import require_runnable
from arena.store.frozen import FrozenCopies
from arena.store.packages import installed

_POLL_SECONDS = 0.5  # between looks at whether the pool has grown, or a plan has changed


@dataclass(frozen=True)
class Runner:
    """Plays the bots in `copies`, confined or not."""

    pool: Pool
    copies: FrozenCopies
    sandbox: bool
    private: Collection[Path] = ()  # what no bot may read: the home folder, and any event file
    priority: int = 0
    pace: Pace = field(default_factory=Pace)
    environment: Environment = field(default_factory=Environment)
    packages: Path | None = None  # where the environment's are installed

    def providing(self, environment: Environment, notice: Notice) -> "Runner":
        """A runner with this environment's packages installed. Their versions are settled."""
        packages = installed(environment.packages, notice)
        return dataclasses.replace(self, environment=environment, packages=packages)

    def require_runnable(self, entrants: Iterable[Entrant], sources: Iterable[Path] = ()) -> None:
        """Refuse bots that could not run here, or whose `sources` their rivals could read."""
        require_runnable(entrants, self.copies.folder, [*self.private, *sources], self.sandbox)

    def require_intact(self, entrants: Collection[Entrant]) -> None:
        """The same for bots that were frozen earlier, which must not have changed since."""
        for entrant in entrants:
            self.copies.require(entrant)
        self.require_runnable(entrants)

    def complete(self, plan: Plan) -> Plan:
        """The plan, with where its bots are, what they are given, and whether they are confined."""
        return replace(
            plan,
            copies=os.fsencode(self.copies.folder.resolve()),
            environment=self.environment,
            packages=os.fsencode(self.packages or ""),
            sandbox=self.sandbox,
            pace=self.pace,
            # An author's own bot, unconfined, may write in a temporary copy of its folder.
            watch_copies=self.sandbox or self.copies.durable,
        )

    def submit(self, plan: Plan) -> Future[Outcome]:
        return self.pool.submit(self.complete(plan), self.priority)

    def play_one(self, plan: Plan) -> Outcome:
        [outcome] = self.play([plan])
        return outcome

    def play(
        self, plans: Iterable[Plan | None], revise: Callable[[Plan], Plan] = lambda plan: plan
    ) -> Generator[Outcome, None, None]:
        """Each outcome, as it comes. Plans are drawn only as they are needed, and None among them
        means that the next one must wait for an outcome.

        `revise` may change a plan before it starts. It is asked again twice a second, and a change
        then starts the match afresh. Closing the generator cancels the matches that are left.
        """
        waiting = iter(plans)
        submitted: dict[Future[Outcome], Plan] = {}
        ended: SimpleQueue[Future[Outcome]] = SimpleQueue()
        next_revision = monotonic() + _POLL_SECONDS

        def start(plan: Plan) -> None:
            future = self.submit(plan)
            submitted[future] = plan
            future.add_done_callback(ended.put)

        try:
            while True:
                for plan in islice(waiting, max(0, self.pool.capacity - len(submitted))):
                    if plan is None:
                        break
                    start(revise(plan))
                if not submitted:
                    return
                done = [future for future in _take_all(ended) if future in submitted]
                # Failures come last, so that the outcomes beside them are not lost.
                for future in sorted(done, key=lambda future: future.exception() is not None):
                    del submitted[future]
                    yield future.result()
                if monotonic() >= next_revision:
                    next_revision = monotonic() + _POLL_SECONDS
                    for future, plan in list(submitted.items()):
                        revised = revise(plan)
                        if revised != plan and future.cancel():
                            del submitted[future]
                            start(revised)
        finally:
            for future in submitted:
                future.cancel()

    def play_in_order(
        self, plans: Iterable[Plan | None], revise: Callable[[Plan], Plan] = lambda plan: plan
    ) -> Generator[Outcome, None, None]:
        """The same, in the order of the plans, whose match numbers must differ."""
        due: deque[int] = deque()
        early: dict[int, Outcome] = {}

        def noted(plan: Plan | None) -> Plan | None:
            if plan:
                due.append(plan.match)
            return plan

        with closing(self.play(map(noted, plans), revise)) as outcomes:
            for outcome in outcomes:
                early[outcome.record.match] = outcome
                while due and due[0] in early:
                    yield early.pop(due.popleft())


def _take_all(ended: SimpleQueue[Future[Outcome]]) -> list[Future[Outcome]]:
    """Not `concurrent.futures.wait`, since Ctrl-C there can leave every future locked."""
    try:
        futures = [ended.get(timeout=_POLL_SECONDS)]
    except Empty:
        return []
    for _ in range(ended.qsize()):
        futures.append(ended.get())
    return futures
