"""An upgrade runs on the only copy of a term's grades, so it does all or nothing."""

import resource
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from harness import ROOT, Shell, read_only

from arena.api.application import Application
from arena.errors import Damaged
from arena.events.spec import BotSpec, EventSpec
from arena.store.database import Database
from arena.store.schema import VERSION
from swoop import Rules

RELEASES = ROOT / "tests/releases"
HOMES = sorted(RELEASES.glob("*/*home.zip"))
SERVED = RELEASES / "6754e08/served-home.zip"
each_home = pytest.mark.parametrize("path", HOMES, ids=lambda one: f"{one.parent.name}-{one.stem}")
# It opens a home, and kills itself at the statement of that number, if there is one.
OPEN = """
import os, signal, sqlite3, sys
from pathlib import Path
from arena.errors import ArenaError
from arena.store.database import Database

connect, left = sqlite3.connect, int(sys.argv[2])

def count(statement):
    global left
    if (left := left - 1) == 0:
        os.kill(os.getpid(), signal.SIGKILL)

def traced(*arguments, **keywords):
    connection = connect(*arguments, **keywords)
    connection.set_trace_callback(count)
    return connection

sqlite3.connect = traced
try:
    Database(Path(sys.argv[1]), write=True).close()
except ArenaError as error:
    sys.exit(str(error))
print(-left)
"""


def unpacked(path, folder):
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder)
    return folder / ".arena"


@pytest.fixture
def home(tmp_path):
    return unpacked(RELEASES / "e775a02/home.zip", tmp_path)


def rows(home, query):
    with closing(sqlite3.connect(home / "arena.db")) as database:
        return database.execute(query).fetchall()


def dump(home):
    with closing(sqlite3.connect(home / "arena.db")) as database:
        return [*database.execute("PRAGMA user_version"), *database.iterdump()]


def opened(home, killed_at=0, most_bytes=resource.RLIM_INFINITY):
    return subprocess.run(
        [sys.executable, "-c", OPEN, home, str(killed_at)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
        capture_output=True,
        text=True,
    )


@each_home
def test_it_gives_todays_schema_and_leaves_every_match_as_it_was(path, tmp_path):
    def matches():
        kept = {"matches": "event, number, summary", "records": "event, match, record", "logs": "*"}
        return [sorted(rows(home, f"SELECT {what} FROM {table}")) for table, what in kept.items()]

    home = unpacked(path, tmp_path / "old")
    before = matches()
    for folder in (home, tmp_path / "new"):
        Database(folder, write=True).close()
    assert matches() == before and before[0]
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert rows(home, schema) == rows(tmp_path / "new", schema)
    assert rows(home, "PRAGMA foreign_key_check") == []
    assert rows(home, "PRAGMA user_version") == [(VERSION,)]


@pytest.mark.parametrize("points", [4, pytest.param(60, marks=pytest.mark.slow)])
def test_a_kill_at_any_point_changes_nothing(points, tmp_path):
    whole = unpacked(SERVED, tmp_path / "whole")
    before = dump(whole)
    statements = int(opened(whole).stdout)
    after = dump(whole)
    home = unpacked(SERVED, tmp_path / "killed")
    for statement in range(statements // points, statements - 8, statements // points):
        assert opened(home, statement).returncode == -signal.SIGKILL
        assert dump(home) == before, statement
    for statement in range(statements - 8, statements, 1 if points > 4 else 4):  # round the commit
        home = unpacked(SERVED, tmp_path / str(statement))
        assert opened(home, statement).returncode == -signal.SIGKILL
        assert dump(home) in (before, after)
        assert opened(home).returncode == 0 and dump(home) == after != before


@pytest.mark.parametrize("step_kb", [700, pytest.param(50, marks=pytest.mark.slow)])
def test_a_full_disk_at_any_point_changes_nothing(step_kb, tmp_path):
    whole = unpacked(SERVED, tmp_path / "whole")
    before = dump(whole)
    opened(whole)
    outcomes = set()
    for kilobytes in range(40, 3700, step_kb):
        home = unpacked(SERVED, tmp_path / str(kilobytes))
        done = opened(home, most_bytes=kilobytes << 10)
        assert "Traceback" not in done.stderr
        assert dump(home) == (before if done.returncode else dump(whole)), kilobytes
        assert not done.returncode or "room" in done.stderr
        assert opened(home).returncode == 0 and dump(home) == dump(whole)
        outcomes.add(done.returncode)
    assert outcomes == {0, 1}


def test_no_page_that_an_older_server_wrote_is_left_to_be_served(tmp_path):
    home = unpacked(SERVED, tmp_path)
    assert list(home.glob("sites/*/own/*.html"))
    Database(home).close()
    assert not (home / "sites").exists()


def test_each_mark_that_changes_is_told_once_and_logged(tmp_path):
    unpacked(SERVED, tmp_path)
    arena = Shell(tmp_path)
    said = " ".join(arena("events").stderr.split())
    assert "Jon Test (id 010): In m1 (replaced), it was 5 (accepted), and is 0" in said
    assert "Noa Test (id 014): In m1 (replaced), it was 0 (no entry), and is no mark" in said
    assert "In m1," not in said and not arena("events").stderr
    logged = rows(arena.home, "SELECT whom FROM actions WHERE who = 'the upgrade'")
    assert len(logged) == said.count("it was") == 6


def test_an_old_store_in_a_read_only_folder_reads_as_it_would_once_migrated(home):
    def contents():
        with closing(Database(home)) as database:
            tables = ("events", "entrants", "tables", "matches", "records", "versions")
            return [sorted(database.rows(f"SELECT * FROM {name}"), key=repr) for name in tables]

    before = (home / "arena.db").read_bytes()
    with read_only(home):
        viewed = contents()
        with Application(home) as arena:
            assert arena.event("league").verify().agreeing == 24
    assert (home / "arena.db").read_bytes() == before
    assert viewed == contents()
    assert (home / "arena.db").read_bytes() != before


def test_a_column_that_someone_added_is_no_damage(home):
    for _ in range(2):  # before it is migrated, and after
        with closing(sqlite3.connect(home / "arena.db")) as database:
            for (table,) in rows(home, "SELECT name FROM sqlite_master WHERE type = 'table'"):
                if not table.startswith("sqlite"):
                    database.execute(f"ALTER TABLE {table} ADD COLUMN remark TEXT")
        Database(home, write=True).close()
    bots = tuple(map(BotSpec, ["ada", "sample:greedy", "sample:random"]))
    with Application(home) as arena:
        assert all(entry.stored for entry in arena.submit(["sample:lowest"]))
        event = arena.create(EventSpec(bots=bots, rounds=1, rules=Rules(target=1)))
        assert [progress.played for progress in event.play()] == [0, 1, 2, 3]
        assert len(arena.versions()) == 5


def bytes_read():
    return int(Path("/proc/thread-self/io").read_text().split()[1])


def test_opening_a_store_does_not_read_its_matches(home):
    Database(home, write=True).close()
    with closing(sqlite3.connect(home / "arena.db")) as database, database:
        database.execute("UPDATE records SET record = zeroblob(400000)")
    before = bytes_read()
    with closing(Database(home, write=True)) as database:
        opening = bytes_read() - before
        database.rows("PRAGMA quick_check")
    assert opening < 500_000 and bytes_read() - before > 10_000_000


@pytest.mark.parametrize("damage", ["a page", "a value"])
def test_a_damaged_old_store_is_not_migrated(home, damage):
    if damage == "a page":
        data = (home / "arena.db").read_bytes()
        (home / "arena.db").write_bytes(data[:4096] + bytes(4096) + data[8192:])
    else:
        with closing(sqlite3.connect(home / "arena.db")) as database, database:
            database.execute("UPDATE tables SET seating = '[\"nobody\"]' WHERE number = 2")
    data = (home / "arena.db").read_bytes()
    with pytest.raises(Damaged):
        Database(home)
    assert (home / "arena.db").read_bytes() == data


def test_every_write_but_of_matches_and_jobs_counts_as_a_change(tmp_path):
    with closing(Database(unpacked(SERVED, tmp_path), write=True)) as database:
        database.rows("PRAGMA foreign_keys = OFF")

        def is_counted(table):
            before = database.changes()
            database.rows(f"DELETE FROM {table}")
            return database.changes() > before

        facts = ("authors", "bots", "hand_ins", "extensions", "entrants", "runs", "accounts")
        assert all(map(is_counted, facts))
        assert not any(map(is_counted, ("matches", "jobs", "credentials")))
