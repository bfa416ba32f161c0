"""The one way to check an entry, however it was handed in: freeze it, build it, and play it."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.build import built
from arena.bots.check import PARTNERS, Checked, CheckMatch, check_matches, check_plan
from arena.bots.entry import Entry
from arena.bots.layout import refuse_several_archives
from arena.bots.requirements import unmet_requirements
from arena.bots.resolve import Resolver
from arena.errors import CheckFailed
from arena.pools.runner import Runner
from arena.records import Conditions, Entrant, Extent, Notice, Outcome
from arena.store.frozen import FrozenCopies

_LOOK = 0.25  # seconds


class Begun(NamedTuple):
    match: CheckMatch
    outcome: Future[Outcome]


class EntryChecker:
    """It freezes entries among the runner's copies, which are temporary ones."""

    def __init__(
        self, runner: Runner, conditions: Conditions, stored: FrozenCopies, notice: Notice
    ) -> None:
        """An entry whose build is among the `stored` copies is not built again."""
        self.partners = [Resolver(runner.copies).resolve(word).entrant for word in PARTNERS]
        self._runner = runner
        self._conditions = conditions
        self._stored = stored
        self._notice = notice

    def warnings(self, entry: Entry) -> list[str]:
        return [*entry.remarks, *unmet_requirements(entry.files, self._runner.packages)]

    def prepare(
        self, name: str, entry: Entry, path: Path | None = None, deadline: float = math.inf
    ) -> Entrant:
        """Raises if it cannot play. `path` is where it lies, which no rival may read.

        A build that is not over by the `deadline`, on the monotonic clock, raises TimeoutError.
        """
        runner = self._runner
        refuse_several_archives(entry.files)
        runner.copies.add(entry.program.hash, entry.files)
        seconds = max(0.0, deadline - time.monotonic())
        try:
            program = built(name, entry.program, runner, self._stored, self._notice, seconds)
        except CheckFailed:
            if time.monotonic() >= deadline:
                raise TimeoutError from None
            raise
        entrant = Entrant(name, program)
        runner.require_runnable([entrant], [path] if path else [])
        return entrant

    def begin_matches(self, entrant: Entrant) -> Iterator[Begun]:
        """A whole match in the first seat, and a deal in each other. Each begins as it is taken."""
        [whole] = check_matches(1, self._conditions)
        yield self._begin(entrant, whole, "match")
        for seat in range(1, len(whole.partners) + 1):
            yield self._begin(entrant, CheckMatch(seat + 1, seat, whole.partners), "first deal")

    def _begin(self, entrant: Entrant, match: CheckMatch, extent: Extent) -> Begun:
        plan = check_plan(entrant, match, self.partners, self._conditions)
        return Begun(match, self._runner.submit(replace(plan, extent=extent)))


def first_failure(
    matches: Iterable[Begun], meanwhile: Callable[[], None] = lambda: None
) -> Checked | None:
    """The first in which the entry had a fault. `meanwhile` may raise, to give up waiting."""
    for match, future in matches:
        try:
            checked = Checked(match, _outcome(future, meanwhile))
        finally:
            future.cancel()
        if checked.fault:
            return checked
    return None


def _outcome(future: Future[Outcome], meanwhile: Callable[[], None]) -> Outcome:
    while not future.done():
        with suppress(TimeoutError):
            return future.result(_LOOK)
        meanwhile()
    return future.result()
