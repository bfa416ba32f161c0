"""The server's speed, each figure beside its peer in this run. It needs wrk. Some twenty minutes.

Name some of PARTS to run only those.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from classes import zipped
from harness import Shell, bot_source, stored, wait_until
from ladders import coverage, term
from made_up_term import Term
from processes import children, peak_mb
from servers import PASSWORD, Server, after_the_check

from arena.competition.invitations import issue_token
from arena.competition.ladder_setup import set_up_ladder
from arena.course.renaming import rename_bot
from arena.events.event_file import read_event_file
from arena.pools.local import LocalPool
from arena.pools.runner import Runner
from arena.results.standings import of_ladder
from arena.results.standings.tally import Tally
from arena.store.actions import Actor
from arena.store.authors import Authors
from arena.store.database import Database
from arena.store.events import find_ladder
from arena.store.registry import Registry

HOUSE = "bots: [sample:greedy, sample:counter, sample:random, sample:lowest]\n"
P95 = 'done = function(_, latency) print("p95 " .. latency:percentile(95)) end'
SIZES = ((30, 600, 24_000), (300, 6000, 240_000))  # authors, versions and matches
THINKING = {
    "sleeps": "time.sleep(0.8)",
    "computes": "end = time.process_time() + 0.8\nwhile time.process_time() < end: pass",
}
SLEEPY_BUILD = zipped({"bot.py": bot_source(), "bot.yaml": "build: [sleep, '200']"})


@contextmanager
def fresh():
    with tempfile.TemporaryDirectory() as folder:
        yield Shell(Path(folder))


def last_match(server):
    matches = server.visitor.api("matches", limit=1)["matches"]
    return matches[0]["match"] if matches else 0


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


# The ladder beside `arena run`


def rate(count, seconds=20):
    """Once it is under way."""
    wait_until(lambda: count() >= 20)
    began = time.monotonic()
    first = count()
    time.sleep(seconds)
    return (count() - first) / (time.monotonic() - began)


def throughput():
    for _ in range(3):
        with fresh() as arena, Server(arena, HOUSE) as server:
            served = rate(lambda: last_match(server))
        with fresh() as arena:
            event = arena.write("e.yaml", HOUSE + "cycles: 9999")
            with arena.start("run", event) as run:
                plain = rate(lambda: stored(arena))
                run.terminate()
        print(f"Ladder / run, matches a second: {served:.1f} / {plain:.1f} = {served / plain:.2f}")


# A large class beside a tenth of it


def scale():
    for size in SIZES:
        print("{} authors, {:,} versions, {:,} matches".format(*size))
        made_up = Term(*size)
        with fresh() as arena:
            server = Server(arena, HOUSE + "server: {signup: open}")
            set_up(arena)
            made_up.store(arena.home)
            refits(arena, made_up)
            started = timed(server.start)
            try:
                print(f"  It serves after {started:.0f} s")
                under_load(server)
                single_requests(server)
            finally:
                server.stop()
    with sparse_from(0):
        held = coverage(term(seed) for seed in range(200))
    print(f"Over 200 small terms, the sparse fit's ranges held the truth {held:.1%} of the time")


def set_up(arena):
    with closing(Database(arena.home, write=True)) as database, closing(LocalPool(1)) as pool:
        runner = Runner(pool, Registry(database).copies, sandbox=True)
        set_up_ladder(read_event_file(arena.folder / "term.yaml"), runner, database, print)


@contextmanager
def sparse_from(versions):
    usual = of_ladder.MOST_RANGES
    of_ladder.MOST_RANGES = versions
    yield
    of_ladder.MOST_RANGES = usual


def refits(arena, made_up):
    tally = Tally()
    for summary in made_up.summaries:
        of_ladder.add_match(tally, summary)
    with closing(Database(arena.home)) as database:
        house = find_ladder(database).house_bots()
        versions = Registry(database).versions()

    def refit():
        return of_ladder.ladder_ratings("ladder", tally, house, versions, ())

    with sparse_from(0):
        sparse = refit()
        sparse_seconds = median(timed(refit) for _ in range(3))
    began = time.perf_counter()
    with sparse_from(10**6):
        dense = refit()
    dense_seconds = time.perf_counter() - began
    print(f"  A refit: sparse {sparse_seconds:.2f} s, dense {dense_seconds:.2f} s")
    apart = max(abs(row.elo - dense.by_label[key].elo) for key, row in sparse.by_label.items())
    widths = [
        (row.elo_high - row.elo_low) / (other.elo_high - other.elo_low)
        for row, other in zip(sparse.standings.rows, dense.standings.rows, strict=True)
        if row.version and None not in (row.elo_low, row.elo_high)
    ]
    print(f"  At most {apart:.1g} Elo apart; ranges {min(widths):.3f} to {max(widths):.3f} as wide")
    rows = [row for row in sparse.standings.rows if row.version and row.elo_low and row.elo_high]
    held = sum(row.elo_low <= made_up.truth(row.bot) <= row.elo_high for row in rows)
    print(f"  {held} of {len(rows)} ranges held the truth")


def p95(server, path):
    script = server.arena.write("p95.lua", P95)
    words = ["wrk", "-t1", "-c50", "-d5s", "--timeout", "20s", "-s", script, server.url + path]
    said = subprocess.check_output(words, text=True)
    assert "Non-2xx" not in said and "Socket errors" not in said, said
    return int(re.search(r"p95 (\d+)", said)[1]) / 1000


def under_load(server):
    """While the ladder plays, and refits."""
    before = last_match(server)
    paths = ("/static/site.css", "/", "/bot?name=author+7")
    rounds = [[p95(server, path) for path in paths] for _ in range(3)]
    static, board, bot = map(median, zip(*rounds, strict=True))
    print(f"  p95 at 50 connections: static {static:.0f} ms, board {board:.0f}, bot {bot:.0f}")
    assert last_match(server) > before
    web = server.process.pid
    print(f"  Peak memory: web {peak_mb(web):.0f} MB, worker {peak_mb(children(web)[0]):.0f} MB")


def single_requests(server):
    """With the worker stopped, so that nothing else runs. A static file shows any drift."""
    author = server.member("author7")
    upload = author.upload().json()["id"]
    author.verdict(upload)
    [worker] = children(server.process.pid)
    with closing(Database(server.arena.home, write=True)) as database, database.transaction():
        os.kill(worker, signal.SIGSTOP)  # now, while it cannot be writing
    time.sleep(1)
    visitor = server.client()
    form = {"csrf": visitor.csrf(), "password": PASSWORD}
    numbers = iter(range(1000))

    def sign_up():
        name = f"new{next(numbers)}"
        cookie = {"cookie": f"arena_session={visitor.cookies['arena_session']}"}
        answer = stranger.post("/signup", data=form | {"login": name}, headers=cookie)
        assert answer.status_code == 303, answer.text

    stranger = server.client()
    requests = {
        "static": lambda: author.get("/static/site.css"),
        "a verdict": lambda: author.api(f"submissions/{upload}"),
        "the logs": lambda: author.get("/logs?bot=author+7").raise_for_status(),
        "my bot": lambda: author.get("/me").raise_for_status(),
        "a sign-up": sign_up,
    }
    rounds = [[timed(request) for request in requests.values()] for _ in range(25)]
    medians = zip(requests, map(median, zip(*rounds, strict=True)), strict=True)
    print("  One request:", *(f"{name} {1000 * took:.1f} ms;" for name, took in medians))
    os.kill(worker, signal.SIGCONT)


# One author against the rest, on one job and one core


@contextmanager
def on_one_core():
    with fresh() as arena:
        server = Server(arena, HOUSE, "--jobs", 1)
        core = max(os.sched_getaffinity(0))
        server.start(preexec_fn=lambda: os.sched_setaffinity(0, {core}))
        try:
            for number in range(8):
                server.member(f"honest{number}").submit(bot_source(top=f"'{number}'"))
            yield server
        finally:
            server.stop()


def half_minutes(server, seconds):
    """The matches stored in each half-minute, a second apart."""
    counts = []
    for _ in range(seconds + 1):
        counts.append(last_match(server))
        time.sleep(1)
    return [later - earlier for earlier, later in zip(counts, counts[30:], strict=False)]


def slow_bot():
    for how, thinking in THINKING.items():
        with on_one_core() as server:
            [usual] = half_minutes(server, 30)
            server.member("slow").upload(bot_source(thinking, "import time"))
            in_check = min(half_minutes(server, 40))
            server.arena("erase", "slow", "--yes")
            server.member("later").submit(after_the_check(thinking, "import time"))
            on_ladder = min(half_minutes(server, 50))
        print(
            f"A bot that {how} for 0.8 s a move: of {usual} matches a half-minute, the others kept "
            f"at least {in_check / usual:.0%} during its check, and {on_ladder / usual:.0%} after"
        )


def verdicts():
    with on_one_core() as server:
        honest = server.member("honest")

        def verdict_times(mark):
            sources = (bot_source(top=f"'{mark} {number}'") for number in range(5))
            return [timed(lambda source=source: honest.submit(source)) for source in sources]

        alone = verdict_times("alone")
        for number in range(3):
            server.member(f"sleepy{number}").upload(SLEEPY_BUILD, "bot.zip")
        server.member("slow").upload(bot_source(THINKING["computes"], "import time"))
        behind = verdict_times("behind")
    print(
        f"A verdict alone: {median(alone):.1f} s. Behind three sleeping builds and a slow bot: "
        f"{median(behind) / median(alone):.1f} times that; the worst of five, "
        f"{max(behind) / median(alone):.1f}"
    )


# A deadline


def rush(authors=200):
    with fresh() as arena, Server(arena, HOUSE) as server:
        with closing(Database(arena.home, write=True)) as database:
            tokens = [
                issue_token(f"a{n}", database, Actor(""), lambda _: None) for n in range(authors)
            ]
        began = time.monotonic()
        client = server.client()

        def upload_and_wait(number):
            time.sleep(max(0, began + 50 * number / authors - time.monotonic()))
            headers = {"Authorization": f"Bearer {tokens[number]}"}
            sent = time.monotonic()
            files = {"file": ("bot.py", bot_source(top=f"'{number}'"))}
            found = client.post("/api/v1/submissions", files=files, headers=headers).json()
            while found["status"] in ("queued", "checking"):
                assert time.monotonic() < began + 900
                time.sleep(1)
                found = client.get(f"/api/v1/submissions/{found['id']}", headers=headers).json()
            return found["status"], time.monotonic() - sent

        waits = []
        with ThreadPoolExecutor(authors) as threads:
            futures = [threads.submit(upload_and_wait, number) for number in range(authors)]
            while not all(future.done() for future in futures):
                waits.append(server.visitor.get("/").raise_for_status().elapsed.total_seconds())
                time.sleep(0.2)
        statuses, seconds = zip(*(future.result() for future in futures), strict=True)
    print(
        f"{statuses.count('accepted')} accepted, the last in {max(seconds):.0f} s; "
        f"the board's p95 was {1000 * quantiles(waits, n=20)[-1]:.0f} ms"
    )


def organiser():
    """Its pages, with a milestone that has passed. The ladder plays meanwhile."""
    due = "[{name: m1, deadline: 2001-01-01 12:00 UTC}, {name: m2, deadline: 2999-01-01 12:00 UTC}]"
    for authors, versions, _ in SIZES:
        with fresh() as arena:
            server = Server(arena, HOUSE + f"server: {{milestones: {due}}}", "--jobs", 1)
            set_up(arena)
            Term(authors, versions, 4 * versions).store(arena.home)
            with server:
                admin = server.member("--admin")
                print(f"{authors} authors:", end="")
                for path in (
                    "/static/site.css",
                    "/admin",
                    "/admin/people",
                    "/admin/person?person=7",
                ):
                    times = [timed(lambda: admin.get(path).raise_for_status()) for _ in range(15)]  # noqa: B023
                    print(f" {path} {1000 * median(times):.0f} ms;", end="")
                print()


def tries():
    """On a busy ladder, beside an upload's check."""

    def ask(client, number):
        files = {"file": ("bot.py", bot_source(top=f"'{number}'"))}
        return client.post("/api/v1/tries", files=files).json()["id"]

    def has_ended(client, id):
        return client.api(f"tries/{id}")["status"] == "done"

    def first_figures(client, number):
        began = time.perf_counter()
        id = ask(client, number)
        wait_until(lambda: client.api(f"tries/{id}")["margin"] is not None)
        took = time.perf_counter() - began
        wait_until(lambda: has_ended(client, id))
        return took

    with fresh() as arena, Server(arena, HOUSE) as server:
        ada, *students = (server.member(f"student{number}") for number in range(31))
        sources = (bot_source(top=f"'upload {number}'") for number in range(99))
        pairs = [
            (first_figures(ada, n), timed(lambda: ada.submit(next(sources)))) for n in range(3)
        ]
        first, check = map(median, zip(*pairs, strict=True))
        print(f"First figures / a check: {first:.2f} s / {check:.2f} s = {first / check:.2f}")
        began = time.perf_counter()
        ids = [ask(student, number) for number, student in enumerate(students)]
        meanwhile = median(timed(lambda: ada.submit(next(sources))) for _ in range(5))
        print(f"A check behind 30 tries / alone: {meanwhile:.2f} s = {meanwhile / check:.2f}")
        for student, id in zip(students, ids, strict=True):
            wait_until(partial(has_ended, student, id))
        deals = [one.api(f"tries/{id}")["deals"] for one, id in zip(students, ids, strict=True)]
        took = time.perf_counter() - began
        print(f"All 30 ended within {took:.0f} s, with {min(deals)} to {max(deals)} deals")


def renaming():
    """One bot of 30, whose ladder has played 4,000 matches, or ten times as many."""
    seconds = []
    for matches in (4_000, 40_000):
        with fresh() as arena:
            arena.write("term.yaml", HOUSE)
            set_up(arena)
            Term(30, 60, matches).store(arena.home)
            with closing(Database(arena.home, write=True)) as database:
                renames = (
                    partial(rename_bot, Authors(database).find(1).bot, f"name {number}", database)
                    for number in range(21)
                )
                seconds.append(median(map(timed, renames)))
    few, many = (1000 * one for one in seconds)
    print(f"Renaming a bot, 10x the matches: {many:.1f} ms / {few:.1f} ms = {many / few:.2f}")


PARTS = (throughput, scale, organiser, renaming, tries, slow_bot, verdicts, rush)

if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    for part in PARTS:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
