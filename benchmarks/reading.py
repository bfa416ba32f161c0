"""What it costs to read, rate and pair, at one size and at ten times that."""

import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from runs import ARENA
from tabulate import tabulate

from arena.counting.classes import RunClass
from arena.counting.facts import Run
from arena.events.formats.format import SoFar
from arena.events.formats.swiss import Swiss
from arena.events.plans import number_tables
from arena.records import Entrant, Program, Protection, SeatSummary, Settings, Stage, Summary, Usage
from arena.store.database import Database, to_json
from arena.store.events import SCHEDULED, add_event
from arena.store.frozen import FrozenCopies, content_hash
from arena.store.runs import add_run

RNG = random.Random(1)
# A child's peak memory starts from its parent's, so a small process starts each command.
MEASURE = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
if status:
    sys.exit(f"{sys.argv[1:]} failed")
print(usage.ru_maxrss / 1024)
"""


def command(*words):
    """Its seconds, and its peak megabytes."""
    began = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", MEASURE, ARENA, *map(str, words)])
    return time.perf_counter() - began, float(peak)


def summaries_of(table):
    for turn in range(len(table.seating)):
        places = RNG.sample(range(1, len(table.seating) + 1), len(table.seating))
        seats = tuple(
            SeatSummary(name, place, 100 * place, 0, False, 9, 3, Usage(200, 0.1, 1.0, 20.0))
            for name, place in zip(table.seating, places, strict=True)
        )
        yield Summary(table.first_match + turn, table.number, table.round, 9, 0, seats)


def made_up_event(home, bots, rounds):
    """Summaries only, so its site has no replays."""
    names = [f"bot {number}" for number in range(bots)]
    settings = Settings(stages=(Stage(format="swiss", table_size=4, rounds=rounds),))
    shuffles = (RNG.sample(names, bots) for _ in range(rounds))
    seatings = ([tuple(order[at : at + 4]) for at in range(0, bots, 4)] for order in shuffles)
    with closing(Database(home, write=True)) as database:
        entrants = {Entrant(name, Program("0" * 64)): () for name in names}
        event = add_event(database, "large", SCHEDULED, "seed", settings, entrants)
        add_run(database, event.id, RunClass(Run(last_hand_in=0), [], []), None)
        event.add_tables(number_tables(seatings, settings, None), bots * rounds)
        with database.transaction():
            database.insert("protections", event=1, protection=to_json(Protection("made up")))
            for table in event.tables():
                for summary in summaries_of(table):
                    database.insert(
                        "matches", event=1, number=summary.match, summary=to_json(summary)
                    )


def views(folder, rounds):
    home = folder / f"home-{rounds}"
    made_up_event(home, 1000, rounds)
    yield command("--home", home, "results")
    yield command("--home", home, "results", "--head-to-head")
    yield command("--home", home, "site", "--replays", "none", "--out", folder / f"site-{rounds}")


def rating(folder, megabytes, seats):
    """The shortest rows that 2,000 bots can have."""
    path = folder / "results.csv"
    with path.open("w") as file:
        file.write("match,bot,place\n")
        for match in range(10**7):
            if file.tell() > (megabytes * (1 << 20)) - 20_000:
                break
            rows = enumerate(RNG.sample(range(2000), seats), 1)
            file.write("".join(f"{match:x},{bot:x},{place}\n" for place, bot in rows))
    return command("rate", path, "--format", "csv")


def pairing(bots, rounds):
    """The seconds of each round."""
    names = [str(number) for number in range(bots)]
    tables = []
    played = []
    form = Swiss(Settings(stages=(Stage(table_size=4, rounds=rounds),)), "seed")
    for number in range(rounds):
        began = time.perf_counter()
        coming = form.next(SoFar(names, number, lambda n: tables[n:], lambda n: played[n:]))
        yield time.perf_counter() - began
        for table in number_tables(coming.rounds, form.settings, tables[-1] if tables else None):
            tables.append(table)
            played.extend(summaries_of(table))


def copy_check(folder, megabytes, count):
    """The milliseconds of the first check of a frozen copy, and of the one after each match."""
    files = {f"{n // 100}/{n}": os.urandom((megabytes << 20) // count) for n in range(count)}
    content = content_hash(files)
    FrozenCopies(folder).add(content, files)
    copies = FrozenCopies(folder)
    for _ in range(2):
        began = time.perf_counter()
        if not copies.holds(content):
            raise RuntimeError("The frozen copy has changed.")
        yield 1000 * (time.perf_counter() - began)


def show(headings, rows):
    print(tabulate(rows, headings, "github", floatfmt=".1f"), end="\n\n", flush=True)


def main(folder):
    names = ["results", "results --head-to-head", "site"]
    sizes = [list(views(folder, rounds)) for rounds in (20, 200)]
    for seats in (2, 64):
        names.append(f"rate, {seats} at a table")
        for figures, megabytes in zip(sizes, (1.6, 16), strict=True):
            figures.append(rating(folder, megabytes, seats))
    rows = []
    for name, (seconds, mb), (seconds_10, mb_10) in zip(names, *sizes, strict=True):
        rows.append((name, seconds, mb, seconds_10, mb_10, seconds_10 / seconds, mb_10 / mb))
    show(["", "s", "MB", "s at 10×", "MB at 10×", "Time ratio", "Memory ratio"], rows)
    rows = []
    for bots, rounds in (60, 300), (300, 300):
        ms = [1000 * seconds for seconds in pairing(bots, rounds)]
        early, late = (median(ms[end - 10 : end]) for end in (rounds // 10, rounds))
        rows.append((bots, early, late, late / early))
    show(["Bots", "ms to pair round 30", "round 300", "Ratio"], rows)
    rows = [(count, *copy_check(folder, 255, count)) for count in (2, 2000, 20_000)]
    show(["Files in 255 MB", "ms, the first check", "ms, after a match"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
