"""The server's speed, each beside its peer in this run. It needs wrk. Some eight minutes."""

import random
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median, quantiles

from harness import Shell, bot_source, stored, wait_until
from msgspec.structs import replace
from processes import children, peak_mb
from servers import Server

from arena.competition.invitations import issue_token
from arena.competition.ladder_setup import enter_active_versions
from arena.records import Drawn, SeatSummary, Summary, Table, Usage
from arena.store.database import Database, to_json
from arena.store.frozen import content_hash
from arena.store.ladder import RatingPoint, ladder_event
from arena.store.registry import Registry

HOUSE = "bots: [sample:greedy, sample:counter, sample:random, sample:lowest]\n"
P95 = 'done = function(_, latency) print("p95 " .. latency:percentile(95)) end'


@contextmanager
def fresh():
    with tempfile.TemporaryDirectory() as folder:
        yield Shell(Path(folder))


def last_match(server):
    return next(iter(server.visitor.api("matches", limit=1)["matches"]), {"match": 0})["match"]


def rate(count, seconds=20):
    """Once it is under way."""
    wait_until(lambda: count() >= 20)
    began, first = time.monotonic(), count()
    time.sleep(seconds)
    return (count() - first) / (time.monotonic() - began)


def ladder_beside_run():
    with fresh() as arena, Server(arena, HOUSE) as server:
        served = rate(lambda: last_match(server))
    with fresh() as arena, arena.start("run", arena.write("e.yaml", HOUSE + "cycles: 9999")) as run:
        plain = rate(lambda: stored(arena))
        run.terminate()
    return served, plain


def fill(arena, matches, versions, authors=50):
    """A made-up past: summaries with no records. Each author's last version is new, so it plays."""
    rng = random.Random(1)
    with closing(Database(arena.home, write=True)) as database, database.transaction():
        registry, ladder = Registry(database), ladder_event(database)
        for number in range(versions + authors):
            files = {"bot.py": bot_source(top=f"'{number}'").encode()}
            registry.copies.add(content := content_hash(files), files)
            program = replace(ladder.entrants()[0].program, hash=content)
            registry.add(f"author {number % authors}", program, "", "")
        enter_active_versions(database)
        last, played, names = (
            ladder.last_table(),
            ladder.last_match(),
            [e.name for e in ladder.entrants()],
        )
        for number in range(1, matches // 4 + 1):
            version = 1 + (number - 1) * 4 * (versions // authors) // matches
            seated = {n: version * n.startswith("author") for n in rng.sample(names, 4)}
            drawn = Drawn("", tuple(seated.values()), ladder.settings.limits)
            table = Table(
                number + (last.number if last else 0), 1, played + 1, tuple(seated), 1, drawn
            )
            ladder.add_tables([table], played := played + 4)
            for match in range(table.first_match, played + 1):
                seats = [
                    SeatSummary(name, place, 100 * place, 0, False, 9, 3, Usage(), seated[name])
                    for name, place in zip(seated, rng.sample(range(1, 5), 4), strict=True)
                ]
                summary = to_json(Summary(match, table.number, 1, 9, 0, tuple(seats)))
                database.insert(
                    "matches",
                    event=ladder.id,
                    number=match,
                    table_number=table.number,
                    summary=summary,
                )
                for seat, one in enumerate(seats):
                    facts = {"name": one.name, "seat": seat, "version": one.version, "faults": 0}
                    database.insert("seats", event=ladder.id, match=match, **facts)
            if number % 100 == 0:
                ladder.add_history(
                    played, dict.fromkeys(names, RatingPoint(0, version, 9, 1500, 1450, 1550))
                )


def p95(server, path):
    script = server.arena.write("p95.lua", P95)
    words = ["wrk", "-t1", "-c50", "-d5s", "--timeout", "20s", "-s", script, server.url + path]
    said = subprocess.check_output(words, text=True)
    assert "Non-2xx" not in said and "Socket errors" not in said, said
    return int(re.search(r"p95 (\d+)", said)[1]) / 1000


def pages(matches, versions):
    """The ms of a static file, the leaderboard and a bot's page; and the server's MB."""
    with fresh() as arena, Server(arena, HOUSE) as server:
        server.stop()
        fill(arena, matches, versions)
        before = last_match(server.start())
        server.wait_for_tables("author 7")
        paths = ("/static/site.css", "/", "/bot?name=author+7")
        times = zip(*([p95(server, path) for path in paths] for _ in range(3)), strict=True)
        assert last_match(server) > before
        pid = server.process.pid
        return *map(median, times), peak_mb(pid) + peak_mb(children(pid)[0])


def rush(authors=200):
    with fresh() as arena, Server(arena, HOUSE) as server:
        with closing(Database(arena.home, write=True)) as database:
            tokens = [issue_token(f"a{n}", database, lambda _: None) for n in range(authors)]
        began, waits, client = time.monotonic(), [], server.client()

        def one(number):
            time.sleep(max(0, began + 50 * number / authors - time.monotonic()))
            headers, sent = {"Authorization": f"Bearer {tokens[number]}"}, time.monotonic()
            files = {"file": ("bot.py", bot_source(top=f"'{number}'"))}
            id = client.post("/api/v1/submissions", files=files, headers=headers).json()["id"]
            path = f"/api/v1/submissions/{id}"
            while (status := client.get(path, headers=headers).json()["status"]) in (
                "queued",
                "checking",
            ):
                assert time.monotonic() < began + 900
                time.sleep(1)
            return status, time.monotonic() - sent

        with ThreadPoolExecutor(authors) as threads:
            futures = [threads.submit(one, number) for number in range(authors)]
            while not all(future.done() for future in futures):
                waits.append(server.visitor.get("/").raise_for_status().elapsed.total_seconds())
                time.sleep(0.2)
        statuses, seconds = zip(*(future.result() for future in futures), strict=True)
        return statuses.count("accepted"), max(seconds), 1000 * quantiles(waits, n=20)[-1]


def main():
    pairs = [ladder_beside_run() for _ in range(3)]
    print(
        "Ladder / run, matches a second:",
        *(f"{a:.1f}/{b:.1f} = {a / b:.2f};" for a, b in pairs),
        flush=True,
    )
    for size in ((10_000, 100), (100_000, 1000)):
        print(
            size,
            "static {:.0f} ms, board {:.0f}, bot {:.0f}; {:.0f} MB".format(*pages(*size)),
            flush=True,
        )
    print("{} accepted, the last in {:.0f} s; the board's p95 was {:.0f} ms".format(*rush()))


if __name__ == "__main__":
    main()
