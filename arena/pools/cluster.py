"""Reach a Dask cluster. Only this imports `pools.dask`, which needs the extra `cluster`."""

import threading
from collections.abc import Callable, Collection, Iterable
from contextlib import ExitStack, closing
from dataclasses import replace

from arena.errors import Invalid
from arena.pools.runner import Runner
from arena.records import Entrant, Notice, Settings


class Cluster:
    def __init__(self, address: str, jobs: int | None, notice: Notice) -> None:
        """It checks the address, but connects only when it is first needed."""
        try:
            from arena.pools.dask.pool import DaskPool, check_address
        except ModuleNotFoundError as error:
            raise Invalid(
                f"A cluster needs Dask, and {error.name} is not installed. "
                "In Swoop Arena's checkout, run: pip install '.[cluster]'"
            ) from None
        check_address(address)
        self._open_pool: Callable[[], DaskPool] = lambda: DaskPool(address, jobs, notice)
        self._resources = ExitStack()
        self._pool: DaskPool | None = None
        self._lock = threading.Lock()

    def runner_like(
        self,
        local: Runner,
        entrants: Iterable[Entrant],
        settings: Settings,
        disqualified: Collection[str] = (),
    ) -> Runner:
        """Returns once a worker has started each bot that started here and is not disqualified.

        If the scheduler was lost, it connects again.
        """
        from arena.pools.dask.worker import Needs

        starters = tuple(entrant for entrant in entrants if entrant.broken is None)
        names = frozenset(entrant.name for entrant in starters).difference(disqualified)
        with self._lock:
            if self._pool is None or self._pool.is_lost:
                self._pool = self._resources.enter_context(closing(self._open_pool()))
        self._pool.prepare(Needs(starters, names, settings, local.sandbox), local.copies)
        return replace(local, pool=self._pool)

    def close(self) -> None:
        self._resources.close()
