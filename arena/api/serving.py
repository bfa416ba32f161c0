"""A competition while it is served, and a person's table on their own machine."""

import dataclasses
import logging
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple

from arena.api.event_handle import EventHandle
from arena.api.resources import Resources
from arena.competition.access import Access
from arena.competition.invitations import first_link
from arena.competition.ladder_setup import set_up_ladder
from arena.competition.milestone_setup import set_up_milestones
from arena.competition.viewing import was_erased
from arena.competition.worker.duty import Tools
from arena.competition.worker.process import Orders, WorkerProcess, join_web_process, run_duties
from arena.competition.worker.report import Reporter
from arena.course.feedback import Feedback, feedback
from arena.errors import ArenaError, Conflict, Invalid, NotFound, printable
from arena.events.spec import EventSpec
from arena.human_play.lobby import SAMPLES, Lobby, Offer, Who
from arena.human_play.table import PersonsTable
from arena.pools.runner import Runner
from arena.records import Entrant
from arena.site.served import write_results, zip_feedback
from arena.store.accounts import Accounts, CredentialKind
from arena.store.database import Database
from arena.store.events import find_ladder, list_events
from arena.store.home import SITES, locked
from arena.store.ladder import Ladder
from arena.store.match_log import MatchLog
from arena.store.server import change_server, server_state

__all__ = ["SAMPLES", "Competition", "LocalTable", "Offer", "PersonsTable"]

StartWorker = Callable[[Orders, Reporter], AbstractContextManager[object]]
_IDLE = 60  # seconds without a match, after which one of the worker's referees ends


class LocalTable(NamedTuple):
    """The server's page for playing, with no ladder and no store."""

    lobby: Lobby
    offer: Offer


class Competition:
    """Any thread may use it."""

    def __init__(
        self, resources: Resources, spec: EventSpec, url: str, reporter: Reporter, runner: Runner
    ) -> None:
        """`runner` is for people's tables."""
        self.spec = spec
        self.url = url
        self.clock = resources.clock
        self._resources = resources
        self._reporter = reporter
        self._idle = SimpleQueue[Database]()
        self.lobby = Lobby(runner, spec.conditions(), has_gone=self._has_gone)

    @contextmanager
    def access(self, kind: CredentialKind, secret: str) -> Iterator[Access]:
        """One request, by whoever holds this secret, if anyone does."""
        with self._database() as database:
            account = Accounts(database).holder(kind, secret) if secret else None
            yield Access(database, self.spec, self._reporter.report, account)

    def first_link(self) -> str | None:
        with self._database() as database:
            return first_link(database)

    def _has_gone(self, who: Who, entries: Sequence[Entrant]) -> bool:
        with self._database() as database:
            return was_erased(database, who if isinstance(who, int) else None, entries)

    @contextmanager
    def _database(self) -> Iterator[Database]:
        try:
            database = self._idle.get_nowait()
        except Empty:
            database = self._resources.open_database()
        try:
            yield database
        finally:
            self._idle.put(database)


# In the web process


@contextmanager
def worker_process(orders: Orders, reporter: Reporter) -> Iterator[None]:
    with closing(WorkerProcess(__name__, orders, reporter)) as worker:
        worker.wait_until_ready()
        yield


@contextmanager
def open_competition(
    resources: Resources, spec: EventSpec, url: str, start_worker: StartWorker = worker_process
) -> Iterator[Competition]:
    try:
        runner = resources.runner(resources.copies, spec.private)
    except Invalid as error:  # with no remedy: a server never runs without the sandbox
        raise Invalid(str(error)) from None
    database = resources.writer
    busy = Conflict(f"Another server is using {resources.home}. Stop it, or use another home.")
    with ExitStack() as stack:
        stack.enter_context(locked(resources.home, "server", busy))
        with closing(resources.pool):  # from here on, only the worker plays
            set_up_milestones(spec, database, resources.notice)
            set_up_ladder(spec, runner, database, resources.notice)
        for event in list_events(database, Ladder):
            stack.enter_context(event.locked())
        if server_state(database).names != spec.names:  # the worker writes them again
            shutil.rmtree(resources.home / SITES, ignore_errors=True)
        change_server(database, url=url, names=spec.names)

        if spec.file:  # the worker has another working folder
            spec = dataclasses.replace(spec, file=spec.file.resolve())
        orders = Orders(resources.home.resolve(), spec, resources.jobs, resources.cluster_address)
        reporter = Reporter()
        stack.enter_context(start_worker(orders, reporter))

        runner = runner.providing(find_ladder(database).settings.environment, resources.notice)
        competition = Competition(resources, spec, url, reporter, runner)
        stack.callback(competition.lobby.close)
        yield competition


# In the worker


def main() -> None:
    logging.disable()  # Dask logs tracebacks for what the worker reports in a line
    orders, reporter = join_web_process()
    try:
        resources = Resources(
            orders.home, jobs=orders.jobs, cluster=orders.cluster, notice=_log, idle_seconds=_IDLE
        )
        run_duties(worker_tools(resources, orders.spec, reporter))
    except ArenaError as error:
        sys.exit(printable(str(error)))


def worker_tools(resources: Resources, spec: EventSpec, reporter: Reporter) -> Tools:
    def write(event: MatchLog, folder: Path) -> None:
        publication = EventHandle(resources, event).publication(event.as_public(), None)
        write_results(publication, _feedback(event), spec.name, folder)

    private = [resources.home, *spec.private]
    runner = Runner(resources.pool, resources.copies, sandbox=True, private=private)
    environment = find_ladder(resources.writer).settings.environment
    return Tools(
        spec=spec,
        open_database=resources.open_database,
        runner=runner.providing(environment, resources.notice),
        cluster=resources.cluster,
        write_results=write,
        zip_feedback=lambda event: zip_feedback(feedback(event)),
        reporter=reporter,
        notice=resources.notice,
    )


def _feedback(event: MatchLog) -> Iterator[Feedback]:
    with suppress(NotFound):  # an event of house bots alone has no class
        yield from feedback(event)


def _log(message: str) -> None:
    with suppress(OSError):
        print(printable(message), file=sys.stderr, flush=True)
