"""The release's store, opened by an arena whose schema has moved on."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from harness import ROOT, read_only

from arena.api.application import Application
from arena.errors import Damaged, MachineTrouble
from arena.events.spec import BotSpec, EventSpec
from arena.store.database import Database
from arena.store.schema import MIGRATIONS
from swoop import Rules

LATER = (
    "ALTER TABLE events ADD COLUMN motto TEXT NOT NULL DEFAULT 'play; win'",
    "CREATE TABLE prizes (name TEXT)  -- one; or more",
)


@pytest.fixture
def home(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/releases/e775a02/home.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path / ".arena"


@pytest.fixture
def migrations():
    before = MIGRATIONS[:]
    yield MIGRATIONS
    MIGRATIONS[:] = before


def dump(home):
    with closing(sqlite3.connect(home / "arena.db")) as database:
        return [*database.execute("PRAGMA user_version"), *database.iterdump()]


def contents(home, tables):
    with closing(Database(home)) as database:
        return {name: sorted(database.rows(f"SELECT * FROM {name}"), key=repr) for name in tables}


def test_a_migration_keeps_everything_and_may_hold_semicolons(home, migrations):
    with Application(home) as arena:
        before = arena.event("league").verify()
    migrations.append(LATER)
    with Application(home) as arena:
        assert arena.event("league").verify() == before
    assert dump(home)[0] == (len(migrations),)
    assert {row[-1] for row in contents(home, ["events"])["events"]} == {"play; win"}


def test_a_migration_that_fails_half_way_changes_nothing(home, migrations):
    before = dump(home)
    migrations.append((*LATER, "ALTER TABLE absent ADD COLUMN x"))
    with pytest.raises(MachineTrouble, match="no such table: absent"):
        Database(home)
    assert dump(home) == before


def test_an_old_store_in_a_read_only_folder_reads_as_it_would_once_migrated(home, migrations):
    migrations.append(LATER)
    tables = ("events", "entrants", "tables", "matches", "records", "submissions", "prizes")
    before = (home / "arena.db").read_bytes()
    with read_only(home):
        viewed = contents(home, tables)
        with Application(home) as arena:
            assert arena.event("league").verify().agreeing == 24
    assert (home / "arena.db").read_bytes() == before
    assert viewed == contents(home, tables)
    assert (home / "arena.db").read_bytes() != before


def test_a_column_that_someone_added_is_no_damage(home):
    with closing(sqlite3.connect(home / "arena.db")) as database:
        for (table,) in database.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table'"
        ).fetchall():
            database.execute(f"ALTER TABLE {table} ADD COLUMN remark TEXT")
    bots = tuple(map(BotSpec, ["ada", "sample:greedy", "sample:random"]))
    with Application(home) as arena:
        assert all(entry.stored for entry in arena.submit(["sample:lowest"]))
        event = arena.create(EventSpec(bots=bots, rounds=1, rules=Rules(target=1)))
        assert [progress.played for progress in event.play()] == [0, 1, 2, 3]
        assert len(arena.versions()) == 5


def bytes_read():
    return int(Path("/proc/thread-self/io").read_text().split()[1])


def test_opening_a_store_does_not_read_its_matches(home):
    with closing(sqlite3.connect(home / "arena.db")) as database, database:
        database.execute("UPDATE records SET record = zeroblob(400000)")
    before = bytes_read()
    with closing(Database(home, write=True)) as database:
        opening = bytes_read() - before
        database.rows("PRAGMA quick_check")
    assert opening < 500_000 and bytes_read() - before > 10_000_000


def test_a_damaged_old_store_is_not_migrated(home, migrations):
    migrations.append(LATER)
    data = (home / "arena.db").read_bytes()
    (home / "arena.db").write_bytes(data := data[:4096] + bytes(4096) + data[8192:])
    with pytest.raises(Damaged):
        Database(home)
    assert (home / "arena.db").read_bytes() == data
