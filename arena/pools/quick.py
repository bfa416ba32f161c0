"""A pool that has Python bots played in their referee's own process, for as long as that works."""

import os
from concurrent.futures import Future

from msgspec.structs import replace

from arena.pools.pool import Pool
from arena.records import Notice, Outcome, Plan
from arena.store.frozen import FrozenCopies

_AHEAD = 4  # times as many plans, since a match may be shorter than its caller's commit


class QuickPool:
    def __init__(self, pool: Pool, copies: FrozenCopies, notice: Notice) -> None:
        """Only the bots in `copies` are. Those are for it alone, as its bots could write there."""
        self.size = pool.size
        self.capacity = _AHEAD * pool.capacity
        self.is_in_slow_lane = pool.is_in_slow_lane
        self.close = pool.close
        self._pool = pool
        self._folder = os.fsencode(copies.folder.resolve())
        self._notice = notice

    def submit(self, plan: Plan, priority: int = 0) -> Future[Outcome]:
        future = self._pool.submit(replace(plan, quick=self._folder), priority)
        future.add_done_callback(self._stop_if_it_was_not_quick)
        return future

    def _stop_if_it_was_not_quick(self, future: Future[Outcome]) -> None:
        if future.cancelled() or future.exception() or future.result().was_quick:
            return
        if self._folder:
            self._folder = b""
            self._notice(
                "A bot ran out of time, wrote in its own folder or ended its process, so the "
                "matches are played the usual way."
            )
