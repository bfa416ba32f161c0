"""A competition while it is served."""

import dataclasses
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from queue import Empty, SimpleQueue

from arena.competition.ladder_setup import set_up_ladder
from arena.competition.open_tables import OpenTables, Opponents
from arena.competition.visit import Visit
from arena.competition.worker import Orders, Worker
from arena.errors import Conflict
from arena.pools.runner import Runner
from arena.records import EventKind, Notice
from arena.store.accounts import Accounts, Kind
from arena.store.database import Database
from arena.store.home import locked
from arena.store.ladder import ladder_events
from arena.store.server_state import change_state, server_state


class Competition:
    """Any thread may use it."""

    def __init__(
        self, orders: Orders, url: str, worker: Worker, tables: OpenTables, notice: Notice
    ) -> None:
        self.spec, self.url, self.tables = orders.spec, url, tables
        self._home, self._worker, self._notice = orders.home, worker, notice
        self._idle = SimpleQueue[Database]()

    @contextmanager
    def visit(self, kind: Kind = "session", secret: str | None = None) -> Iterator[Visit]:
        try:
            database = self._idle.get_nowait()
        except Empty:
            database = Database(self._home, write=True, notice=self._notice)
        try:
            account = Accounts(database).holder(kind, secret) if secret else None
            yield Visit(database, self.spec, self._worker.report, account)
        finally:
            self._idle.put(database)

    def opponents(self, visit: Visit) -> Opponents:
        return Opponents(visit.opponents())

    def close(self) -> None:
        self.tables.close()
        while not self._idle.empty():
            self._idle.get().close()


@contextmanager
def open_competition(
    orders: Orders, url: str, module: str, runner: Runner, database: Database, notice: Notice
) -> Iterator[Competition]:
    """`module` is the worker's. `runner` only tries the house bots, and is then closed."""
    busy = Conflict(f"Another server is using {orders.home}. Stop it, or use another home.")
    with ExitStack() as stack:
        stack.enter_context(locked(orders.home, "server", busy))
        with closing(runner.pool):
            set_up_ladder(orders.spec, runner, database, notice)
        for event in ladder_events(database).values():
            stack.enter_context(event.locked())
        if server_state(database).url != url:
            change_state(database, url=url)
        file = orders.spec.file and orders.spec.file.resolve()
        orders = orders._replace(
            home=orders.home.resolve(), spec=dataclasses.replace(orders.spec, file=file)
        )
        worker = stack.enter_context(closing(Worker(module, orders)))
        worker.wait_until_ready()
        runner = runner.providing(
            ladder_events(database)[EventKind.LADDER].settings.environment, notice
        )
        tables = OpenTables(runner, orders.spec.conditions())
        yield stack.enter_context(closing(Competition(orders, url, worker, tables, notice)))
