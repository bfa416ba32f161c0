"""Two servers with the same clients: one inside the test, and a real `arena serve` on loopback."""

import atexit
import csv
import os
import re
import signal
import sqlite3
import subprocess
import textwrap
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import cache

import httpx
from anyio.from_thread import start_blocking_portal
from harness import bot_source, wait_until
from in_process import BorrowedPool
from starlette.testclient import TestClient

from arena.api.resources import Resources
from arena.api.serving import open_competition, worker_tools
from arena.competition.worker.duty import take_step
from arena.competition.worker.ladder_matches import LadderMatches
from arena.competition.worker.ladder_ratings import LadderRatings
from arena.competition.worker.old_logs import OldLogs
from arena.competition.worker.papers import Papers
from arena.competition.worker.queue import JobQueue
from arena.competition.worker.review_moves import ReviewMoves
from arena.competition.worker.run_results import RunResults
from arena.competition.worker.runs import Runs
from arena.competition.worker.try_matches import TryMatches, places_for_tries
from arena.competition.worker.upload_checks import UploadChecks, places_for_checks
from arena.events.event_file import read_event_file
from arena.server.app import make_app
from swoop import Rules
from swoop.dealer import deal_cards, table_secret

PASSWORD = "correct horse"
QUICK = "rules: {target: 1}\ntransport: stdio\n"  # a match of one deal


# The first hand in each of the check's matches, which is the same for everyone.
CHECK_HANDS = [
    tuple(map(int, deal_cards(table_secret(f"check-{seat + 1}", 1), 0, 4, Rules())[seat].hand))
    for seat in range(4)
]


def after_the_check(choose, top=""):
    """A bot that passes its check, and runs `choose` only in other matches."""
    first = f"if self.turn == 1: self.is_checked = view.hand not in {CHECK_HANDS}"
    return bot_source(f"{first}\nif self.is_checked:\n{textwrap.indent(choose, '    ')}", top)


def forfeiter():
    return after_the_check("os._exit(1)", "import os")


class Clock:
    """The real time, and as much more as a test has skipped."""

    skipped = 0.0

    def __call__(self):
        return time.time() + self.skipped

    def skip(self, seconds):
        self.skipped += seconds

    def after(self, seconds):
        """For an event file."""
        return f"{datetime.fromtimestamp(self() + seconds, UTC):%Y-%m-%d %H:%M:%S} UTC"


def assert_no_orphans(home):
    """No row refers to one that is not there."""
    with closing(sqlite3.connect(f"{(home / 'arena.db').as_uri()}?mode=ro", uri=True)) as database:
        orphans = database.execute("PRAGMA foreign_key_check").fetchall()
    assert not orphans, f"rows that refer to nothing: {orphans}"


class _AnyServer:
    """Each kind has `client`, and `until`, which lets the worker go on until a condition holds."""

    def __enter__(self):
        return self.start()

    def configure(self, text):
        self.arena.write("term.yaml", text)

    def restart(self, text):
        assert not self.stop()
        self.configure(text)
        return self.start()

    def link(self, *words):
        [row] = csv.DictReader(self.arena("invite", *words).stdout.splitlines())
        return row["link"]

    def member(self, *words):
        """Signed in by an invitation, and with a token too."""
        client = self.client()
        link = httpx.URL(self.link(*words)).path
        assert client.send_form(link, link, password=PASSWORD).status_code == 303
        return client.with_new_token()

    def client_like(self, earlier):
        """Signed in as a client was to the server whose home this one's is a copy of."""
        client = self.client(earlier.token)
        client.cookies = earlier.cookies
        return client

    def signed_up(self, name):
        client = self.client()
        answer = client.send_form("/signup", login=name, name=name, password=PASSWORD)
        assert answer.status_code == 303, answer.text
        return client.with_new_token()

    def rows(self, client=None):
        found = (client or self.visitor).api("standings")["standings"]
        return {row["bot"]: row for row in found}

    def wait_for_tables(self, bot, tables=1, client=None, version=None):
        def row():
            found = self.rows(client).get(bot)
            if found and found["tables"] >= tables and version in (None, found["version"]):
                return found
            return None

        return self.until(row)


@cache
def _event_loop():
    """One for every request, as a server has. TestClient would start one for each."""
    lasting = ExitStack()
    atexit.register(lasting.close)
    return lasting.enter_context(start_blocking_portal())


class SteppedServer(_AnyServer):
    """The whole server in this process, but for its sockets and its worker's threads.

    The test takes the worker's steps, and moves the clock. Bots are real, and sandboxed.
    """

    url = "http://testserver"
    expects_trouble = False

    def __init__(self, arena, text=QUICK):
        self.arena = arena
        self.clock = Clock()
        self.notices = []
        self._running = ExitStack()
        self.configure(text)

    def __exit__(self, *_):
        self.stop()
        assert_no_orphans(self.arena.home)

    def start(self):
        spec = read_event_file(self.arena.folder / "term.yaml", self.notices.append)
        self.competition = self._running.enter_context(
            open_competition(
                self._resources(), spec, spec.server.url or self.url, self._start_worker
            )
        )
        self.app = make_app(self.competition)
        self.visitor = self.client()
        return self

    def stop(self):
        self._running.close()

    def client(self, token=None):
        async def app(scope, receive, send):  # which outlasts a restart
            await self.app(scope, receive, send)

        client = _InProcessClient(app, follow_redirects=False)
        client.portal = _event_loop()
        return client.of(self, token)

    def step(self, *duties):
        for duty in duties or (self.checks, self.matches, self.ratings, *self.milestones):
            if duty is self.matches:
                duty._next_look = 0  # so that it sees at once what the test has changed
            take_step(duty, self.tools)

    def until(self, condition, *duties):
        deadline = time.monotonic() + 60
        while not (found := condition()):
            assert time.monotonic() < deadline, ("the condition never came true", self.notices)
            self.step(*duties)
            assert self.expects_trouble or not self.reporter.report.trouble, self.notices
        return found

    def until_checked(self, condition):
        return self.until(condition, self.checks)

    def _resources(self):
        resources = Resources(
            self.arena.home, jobs=1, cluster=None, notice=self.notices.append, clock=self.clock
        )
        resources.pool = BorrowedPool(1)
        return self._running.enter_context(closing(resources))

    def _start_worker(self, orders, reporter):
        self.reporter = reporter
        self.tools = worker_tools(self._resources(), orders.spec, reporter)
        self.database = self.tools.open_database()
        self.queue = JobQueue(self.tools)
        self.places = places_for_checks(self.tools, self.queue)
        self.checks = UploadChecks(self.tools, self.places)
        self.matches = LadderMatches(self.tools, self.queue)
        self.ratings = LadderRatings(self.tools)
        self.runs = Runs(self.tools, self.queue)
        self.results = RunResults(self.tools)
        self.milestones = (self.runs, self.results)
        self.try_places = places_for_tries(self.queue)
        self.tries = TryMatches(self.tools, self.try_places)
        self.reviews = ReviewMoves(self.tools, self.queue)
        self.old_logs = OldLogs(self.tools)
        self.step(self.ratings)
        return self._making_gradebooks(Papers(self.tools, self.queue))

    @contextmanager
    def _making_gradebooks(self, duty):
        """In a thread, since a request waits for it."""

        def repeat():
            while not stopped.wait(0.05):
                take_step(duty, self.tools)

        stopped = threading.Event()
        thread = threading.Thread(target=repeat)
        thread.start()
        try:
            yield
        finally:
            stopped.set()
            thread.join()


class Server(_AnyServer):
    def __init__(self, arena, text=QUICK, *flags):
        self.arena = arena
        self.flags = flags
        self.port = 0
        self.process = None
        self.configure(text)

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)
        assert "Traceback" not in self.errors(), self.errors()
        assert_no_orphans(self.arena.home)

    def start(self, wait=True, **options):
        with (self.arena.folder / "errors").open("a") as errors:
            words = ("serve", "term.yaml", "--port", self.port, *self.flags)
            self.process = self.arena.start(*words, stderr=errors, **options)
        if wait:
            line = self.process.stdout.readline()
            assert line, self.errors()
            self.url, port = re.search(r"(http://[\d.]+:(\d+))", line).groups()
            self.port = int(port)
            self.visitor = self.client()
            assert self.visitor.get("/healthz").status_code == 200
        return self

    def stop(self, number=signal.SIGTERM):
        if self.process.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.process.pid, number)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(10)
        self.process.stdout.close()
        assert self.process.returncode is not None, "it did not stop"
        return self.process.returncode

    def errors(self):
        return (self.arena.folder / "errors").read_text()

    def client(self, token=None):
        return Client(base_url=self.url, timeout=60, trust_env=False).of(self, token)

    def until(self, condition):
        return wait_until(condition, 120)

    until_checked = until


class _AnyClient:
    def of(self, server, token):
        self.server = server
        return self.with_token(token) if token else self

    def with_token(self, token):
        self.token = token
        self.headers["Authorization"] = f"Bearer {token}"
        return self

    def with_new_token(self):
        page = self.send_form("/account/tokens", label="tests").text
        return self.with_token(re.search(r'id="token">(.+?)<', page)[1])

    def api(self, path, **query):
        answer = self.get(f"/api/v1/{path}", params=query)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def csrf(self, page="/login"):
        return re.search(r'name="csrf" value="([\w.]+)"', self.get(page).text)[1]

    def send_form(self, path, page="/login", files=None, **fields):
        return self.post(path, data={"csrf": self.csrf(page), **fields}, files=files)

    def hidden_fields(self, page, action):
        """The hidden fields of the form that is sent to `action`, as a browser would have them."""
        form = self.get(page).text.partition(f'action="{action}"')[2].partition("</form>")[0]
        return dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', form))

    def upload(self, source=None, name="bot.py"):
        return self.post("/api/v1/submissions", files={"file": (name, source or bot_source())})

    def verdict(self, id):
        def given():
            found = self.api(f"submissions/{id}")
            return found["status"] in ("accepted", "refused") and found

        return self.server.until_checked(given)

    def submit(self, source=None, name="bot.py"):
        answer = self.upload(source, name)
        assert answer.status_code == 202, answer.text
        return self.verdict(answer.json()["id"])


class Client(_AnyClient, httpx.Client):
    pass


class _InProcessClient(_AnyClient, TestClient):
    pass
