"""logs, verify and rerun."""

import hashlib
import json
import shutil
import sqlite3
import zlib
from contextlib import closing

import pytest
from harness import Shell, bot_source

from swoop import Rules
from swoop.positions import read_position

CLUMSY = """
    print("turn", self.turn)
    if self.turn == 4:
        raise KeyError("\\x1b[31m[bold]oops")
"""


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("cup"))
    arena.write("clumsy.py", bot_source(CLUMSY))
    arena.write("broken.py", "print('starting')\nimport no_such_package")
    bots = "bots: [clumsy.py, broken.py, sample:greedy, sample:random]"
    arena.write("e.yaml", f"cycles: 1\nseed: the same cards in every run\n{bots}")
    arena.ran = arena("run", "e.yaml")
    return arena


def test_a_fault_is_shown_with_its_match_position_and_traceback(cup):
    shown = cup("logs", "clumsy", "--match", 2).stdout
    assert shown.startswith("== match 2, seat ")
    assert "clumsy: error fault at deal 1, move " in shown
    assert 'File "bot.py", line 10, in choose' in shown
    assert "[bold]oops" in shown and "\x1b" not in shown
    assert "  turn 4\n" in shown
    position = shown.partition("position: ")[2].splitlines()[0]
    assert read_position(position, Rules()).legal
    assert cup("logs", "clumsy", "--faults").stdout.count("== match") == 4
    assert "no faults" in cup("logs", "sample:greedy").stderr
    assert 'Did you mean "clumsy"' in cup("logs", "clumsey", status=2).stderr


def test_a_bot_that_cannot_start_is_reported_once_and_never_started_again(cup):
    assert cup.ran.stderr.count("broken cannot start") == 1
    shown = cup("logs", "broken").stdout
    assert shown.count("ModuleNotFoundError") == shown.count("starting") == 1
    for record in cup.records():
        seat = record["seats"].index("broken")
        assert (record["forfeits"], record["faults"][0]["kind"]) == ([seat], "startup")
    with closing(sqlite3.connect(cup.home / "arena.db")) as database:
        assert database.execute("SELECT count(*) FROM logs").fetchone() == (4,)  # clumsy's alone


def test_anyone_can_work_out_the_digest_from_the_export(cup):
    keys = ("match", "table", "round", "rules", "seats", "hashes", "deals", "totals", "places")
    digest = hashlib.sha256()
    for record in cup.records():
        fixed = {key: record[key] for key in keys}
        digest.update(json.dumps(fixed, sort_keys=True, separators=(",", ":")).encode() + b"\n")
    assert cup("verify").stdout.splitlines() == [
        "e: 4 matches checked, and all agree.",
        f"sha256:{digest.hexdigest()}",
    ]


def swap_first_move(record):
    deal = record["deals"][1]
    deal["moves"] = deal["moves"][:2] + "done " + deal["moves"].partition(" ")[2]


@pytest.mark.parametrize(
    ("forge", "words"),
    [
        (lambda record: record["places"].reverse(), "its places are not"),
        (lambda record: record["totals"].reverse(), "its totals are not"),
        (lambda record: record["seats"].reverse(), "its seats are not"),
        (lambda record: record["rules"].update(target=5), "its rules are not"),
        (lambda record: record["deals"][1]["cards"].reverse(), "the cards of deal 2 are not"),
        (lambda record: record["deals"][0]["points"].reverse(), "the score of deal 1"),
        (lambda record: record["deals"].pop(), "its totals are not"),
        (lambda record: record["deals"][0].update(moves="x"), "the moves of deal 1 cannot"),
        (lambda record: record["faults"].pop(), "the summary that the standings use differs"),
        (lambda record: record.pop("deals"), "its record is missing or damaged"),
        (swap_first_move, "deal 2, move 1"),
    ],
)
def test_verify_names_a_forged_match(cup, arena, forge, words):
    shutil.copytree(cup.home, arena.home)
    with closing(sqlite3.connect(arena.home / "arena.db")) as database, database:
        [blob] = database.execute("SELECT record FROM records WHERE match = 3").fetchone()
        forge(record := json.loads(zlib.decompress(blob)))
        blob = zlib.compress(json.dumps(record).encode())
        database.execute("UPDATE records SET record = ? WHERE match = 3", [blob])
    [line] = arena("verify", status=1).stdout.splitlines()
    assert line.startswith(f"match 3: {words}")


def test_a_rerun_stores_nothing_and_agrees(cup):
    before = (cup.home / "arena.db").read_bytes()
    assert "identical" in cup("rerun", 3).stdout
    assert (cup.home / "arena.db").read_bytes() == before
    assert "has no match 5" in cup("rerun", 5, status=2).stderr


@pytest.mark.slow
def test_a_rerun_shows_the_first_move_that_differs(arena):
    choose = "return random.SystemRandom().choice(view.legal)"
    arena.write("fickle.py", bot_source(choose, "import random"))
    arena.write("e.yaml", "cycles: 1\nbots: [fickle.py, sample:greedy, sample:random]")
    arena("run", "e.yaml")
    first, _, old, new = arena("rerun", 1, status=1).stdout.splitlines()
    assert first.startswith("The first difference is at deal") and first.endswith("by fickle.")
    assert old.split()[1] != new.split()[1]
