"""What the use cases are handed: a home's store, a pool, and runners that join the two."""

import getpass
import tempfile
import time
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

from arena.api.home_store import HomeStore
from arena.errors import printable
from arena.folders import remove_when_free
from arena.pools.cluster import Cluster
from arena.pools.local import LocalPool
from arena.pools.runner import Runner
from arena.records import Entrant, Notice, Settings
from arena.referee.machine_checks import choose_sandbox
from arena.store.actions import Actions, Actor
from arena.store.database import Clock
from arena.store.frozen import FrozenCopies
from arena.store.home import BOTS


class Resources(HomeStore):
    """Nothing is opened or started until it is needed."""

    def __init__(
        self,
        home: Path,
        *,
        jobs: int | None,
        cluster: str | None,
        notice: Notice,
        wants_sandbox: bool = True,
        clock: Clock = time.time,
        idle_seconds: float | None = None,
        why: str | None = None,
    ) -> None:
        """A referee ends after `idle_seconds` without a match. `why` is for the log."""
        super().__init__(home, notice, clock)
        self._why = why
        self.jobs = jobs
        self.cluster_address = cluster
        self.wants_sandbox = wants_sandbox
        self.cluster = None if cluster is None else Cluster(cluster, jobs, notice)
        self.pool = LocalPool(None if cluster else jobs, idle_seconds)
        self._is_confined = dict[bool, bool]()  # by whether the code is the user's own

    def close(self) -> None:
        with self.to_close:  # last, so that no match outlives its files
            self.pool.close()
            if self.cluster:
                self.cluster.close()

    @property
    def actor(self) -> Actor:
        return Actor(f"the command line ({_user()})", self._why)

    def log(
        self, what: str, bot: str | None = None, details: str | None = None, why: str | None = None
    ) -> None:
        """Record an action, which may concern a bot and so its author."""
        actor = self.actor._replace(why=why or self._why)
        Actions(self.writer).add_of_bot(actor, what, bot, details)

    @property
    def copies(self) -> FrozenCopies:
        return FrozenCopies(self.home / BOTS, durable=True)

    @cached_property
    def temporary_copies(self) -> FrozenCopies:
        return self.new_copies()

    def new_copies(self) -> FrozenCopies:
        """They go when it is closed."""
        folder = tempfile.mkdtemp(prefix="arena-")
        self.to_close.callback(remove_when_free, folder)
        return FrozenCopies(Path(folder))

    def runner(
        self, copies: FrozenCopies, private: Iterable[Path] = (), own_code: bool = False
    ) -> Runner:
        """`own_code` may run where there is no sandbox."""
        if own_code not in self._is_confined:  # so that its notice is given once
            self._is_confined[own_code] = choose_sandbox(self.wants_sandbox, own_code, self.notice)
        return Runner(self.pool, copies, self._is_confined[own_code], [self.home, *private])

    def on_cluster(
        self,
        runner: Runner,
        entrants: Iterable[Entrant],
        settings: Settings,
        disqualified: Collection[str] = (),
    ) -> Runner:
        """Bots are first started here even for a cluster, so that no worker can fail one."""
        if not self.cluster:
            return runner
        return self.cluster.runner_like(runner, entrants, settings, disqualified)


def _user() -> str:
    try:
        return printable(getpass.getuser())
    except (KeyError, OSError, ImportError):  # as in a container, whose user may have no name
        return "unknown"
