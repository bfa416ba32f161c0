"""Ways to run the real product from a test."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import textwrap
import threading
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import pytest
from in_process import run_in_process

from arena.bots.resolve import Resolver
from arena.pools.local import LocalPool
from arena.pools.runner import Runner
from arena.records import Plan
from arena.store.frozen import FrozenCopies
from swoop import Rules
from swoop.messages import Limits

ROOT = Path(__file__).parents[2]
BOTS = ROOT / "tests" / "bots"
ARENA = str(Path(sys.executable).with_name("arena"))
SHORT = Rules(target=1)  # a match of one deal
SCRIPT, FORMULA, SECRET = "<script>alert(1)</script>", "=1+1", "the gala's own long secret"
GALA = f"""
    format: swiss
    table_size: 3
    rounds: 3
    seed: {SECRET}
    rules: {{target: 150, stall_moves: 12}}
    bots:
      - sample:greedy
      - sample:lowest
      - sample:random
      - {{name: "{SCRIPT}", bot: slip.py}}
      - {{name: "{FORMULA}", bot: "sample:lowest"}}
      - {{name: Zoë, bot: "sample:counter"}}
"""
_UNWANTED = {"ARENA_HOME", "COLUMNS", "LINES", "FORCE_COLOR", "NO_COLOR", "PYTHONDONTWRITEBYTECODE"}
# Any other variable may be one that Python or a library reads only once.
_READ_AFRESH = re.compile(r"ARENA_HOME|COLUMNS|XDG_CACHE_HOME|PIP_\w+")
# The first restarts Python, and the second turns logging off.
_TAKE_OVER_THE_PROCESS = {"--debug", "--cluster"}


class Shell:
    """The `arena` command, in a folder of its own.

    A call runs the command in this process, which saves a second of imports. Its referees and bots
    are real processes all the same. `process` and `start` run the installed command.
    """

    def __init__(self, folder):
        self.command = [ARENA]
        self.folder = folder
        self.home = folder / ".arena"
        self.env = {key: value for key, value in os.environ.items() if key not in _UNWANTED}
        self._first_env = dict(self.env)

    def __call__(self, *words, status=0, **options):
        if self._needs_a_process(words, options):
            return self.process(*words, status=status, **options)
        options = {"cwd": self.folder, "env": self.env} | options
        return _checked(run_in_process([*map(str, words)], **options), status)

    def process(self, *words, status=0, **options):
        """It takes the options of `subprocess.run`."""
        options = {"cwd": self.folder, "env": self.env, "timeout": 300} | options
        done = subprocess.run(
            [*self.command, *map(str, words)], capture_output=True, text=True, **options
        )
        return _checked(done, status)

    def _needs_a_process(self, words, options):
        env = options.get("env", self.env)
        changed = {name for name, _ in env.items() ^ self._first_env.items()}
        return (
            self.command != [ARENA]
            or not options.keys() <= {"cwd", "env", "input"}
            or not all(map(_READ_AFRESH.fullmatch, changed))
            or not _TAKE_OVER_THE_PROCESS.isdisjoint(words)
            or threading.current_thread() is not threading.main_thread()
        )

    def start(self, *words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        options = {"cwd": self.folder, "env": self.env, **pipes} | options
        return subprocess.Popen(
            [*self.command, *map(str, words)], start_new_session=True, **options
        )

    def write(self, name, text):
        return write(self.folder / name, text)

    def records(self, *words):
        return [json.loads(line) for line in self("export", *words).stdout.splitlines()]

    def standings(self, *words):
        return json.loads(self("results", *words, "--format", "json").stdout)["standings"]


def _checked(done, status):
    assert done.returncode == status, done.stdout + done.stderr
    assert "/arena/" not in done.stderr.partition("Traceback")[2], done.stderr
    return done


class Table:
    """A real referee process, with a bot under test in seat 0 and two sample bots."""

    def __init__(self, folder):
        self.copies = FrozenCopies(folder)
        self.runner = Runner(LocalPool(1), self.copies, sandbox=True)

    def plan(self, *bots, rules=SHORT, sandbox=True, **limits):
        words = [*map(str, bots), *["sample:greedy"] * (3 - len(bots))]
        seats = tuple(Resolver(self.copies).resolve(word).entrant for word in words)
        plan = Plan(secret=b"test", rules=rules, limits=Limits(**limits), seats=seats)
        return replace(self.runner, sandbox=sandbox).complete(plan)

    def play(self, *bots, **settings):
        return self.runner.pool.submit(self.plan(*bots, **settings)).result()

    def close(self):
        self.runner.pool.close()


def table_in(folder):
    return closing(Table(folder))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"))
    return path


def bot_source(choose="pass", top=""):
    """A bot that runs `choose` on each turn, counted by `self.turn`, and then moves."""
    return (
        f"from swoop import *\n{textwrap.dedent(top)}\n"
        "class Tested(Bot):\n"
        "    turn = 0\n"
        "    def choose(self, view):\n"
        "        self.turn += 1\n"
        f"{textwrap.indent(textwrap.dedent(choose), ' ' * 8)}\n"
        "        return (view.plays or view.legal)[-1]\n"
    )


def kinds(outcome):
    return [fault.kind for fault in outcome.record.faults]


def printed(outcome, seat=0):
    return "".join(chunk.text for chunk in outcome.logs[seat])


def play_of(records):
    """The parts of exported records that the seed fixes."""
    keys = ("match", "table", "round", "seats", "deals", "totals", "places", "faults", "forfeits")
    return [{key: record[key] for key in keys} for record in records]


def stored(arena):
    with suppress(sqlite3.Error):
        path = f"file:{arena.home}/arena.db?mode=ro"
        with closing(sqlite3.connect(path, uri=True)) as database:
            return database.execute("SELECT count(*) FROM matches").fetchone()[0]
    return 0


def wait_until(condition, seconds=60):
    """A costly condition is tried less often, to leave the cores to what it waits for."""
    deadline = time.monotonic() + seconds
    while True:
        began = time.monotonic()
        if result := condition():
            return result
        assert began < deadline, "the condition never came true"
        time.sleep(min(0.2, 0.02 + 4 * (time.monotonic() - began)))


@contextmanager
def mounted(folder, *words):
    """Only root may mount, so a test that does is skipped for anyone else."""
    if os.geteuid():
        pytest.skip("it needs root, to mount")
    folder.mkdir(exist_ok=True)
    subprocess.run(["mount", *map(str, words), folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def read_only(folder):
    """File modes would not stop root."""
    return mounted(folder, "--bind", "-o", "ro", folder)
