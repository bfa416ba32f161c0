"""Power cuts, readers that hold on, and homes on unusual disks."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, nullcontext

import pytest
from harness import Shell, bot_source, mounted, read_only, stored, wait_until

from arena.store import database as database_module
from arena.store.database import Database
from arena.store.disk import sync
from arena.store.frozen import FrozenCopies, content_hash

CUP = "cycles: 1\nrules: {target: 1}\nbots: [ada, sample:greedy, sample:random]"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("played"))
    arena.write("ada/bot.py", bot_source())
    arena.write("cup.yaml", CUP)
    arena("run", "cup.yaml")
    return arena


@pytest.fixture
def arena(played, tmp_path):
    shutil.copytree(played.folder, tmp_path, dirs_exist_ok=True)
    return Shell(tmp_path)


@contextmanager
def reading(home):
    """A reader that is suspended in the middle of a query."""
    with closing(sqlite3.connect(home / "arena.db", isolation_level=None)) as database:
        database.execute("BEGIN")
        database.execute("SELECT count(*) FROM matches").fetchall()
        yield


@pytest.fixture
def disk(tmp_path):
    image = tmp_path / "disk.img"
    subprocess.run(["mkfs.ext4", "-q", image, "32M"], check=True, capture_output=True)
    with mounted(tmp_path / "disk", "-o", "loop,commit=600", image) as folder:
        yield folder


def after_a_power_cut(disk):
    """The image of a mounted disk holds only what has been synced."""
    image, cut = disk.with_name("disk.img"), disk.with_name("cut.img")
    cut.unlink(missing_ok=True)
    wait_until(lambda: shutil.copy(image, cut).read_bytes() == image.read_bytes())  # of one moment
    return mounted(disk.with_name("cut"), "-o", "loop", cut)


@pytest.mark.slow
@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_what_was_acknowledged_survives_a_power_cut(arena, disk, journal):
    local = (
        f"import arena.cli, arena.store.database as d; d.is_local = lambda _: {journal == 'wal'}"
    )
    arena.command = [sys.executable, "-c", f"{local}; arena.cli.main()"]
    for words in (("submit", "ada", "--name", "bea"), ("run", "cup.yaml")):
        arena("--home", disk / "new/home", *words)
        with after_a_power_cut(disk) as after:
            home = ("--home", after / "new/home")
            assert "PASS" in arena(*home, "check", "bea", "--matches", 1).stdout
            assert words[0] == "submit" or "3 matches checked" in arena(*home, "verify").stdout


@pytest.mark.slow
def test_a_power_cut_loses_a_copy_that_was_not_synced(disk):
    """The control. Any process may sync every disk at any moment, so it has several tries."""

    def survives(text, durable):
        files = {"bot.py": text.encode()}
        FrozenCopies(disk, durable).add(content_hash(files), files)
        sync(disk)
        with after_a_power_cut(disk) as after:
            return FrozenCopies(after).holds(content_hash(files))

    assert survives("synced", durable=True)
    assert not all(survives(f"try {number}", durable=False) for number in range(20))


@pytest.mark.slow
def test_no_reader_holds_up_a_writer(arena):
    with reading(arena.home):
        for words in (["run", "cup.yaml"], ["submit", "ada"], ["disqualify", "ada"]):
            assert "Waiting" not in arena(*words, timeout=60).stderr
    assert stored(arena) == 6


@pytest.mark.slow
def test_on_a_network_file_system_a_run_waits_for_a_reader_and_says_why(arena):
    with mounted(arena.folder / "remote", "-t", "fuse.bindfs", arena.home) as home:
        arena("--home", home, "run", "cup.yaml")
        assert not list(home.glob("*-wal"))
        with reading(home):
            run = arena.start("--home", home, "run", "cup.yaml")
            assert "network file system" in run.stderr.readline()
            assert run.poll() is None
        run.communicate(timeout=60)
    assert (run.returncode, stored(arena)) == (0, 9)


@pytest.mark.parametrize("left", [(), ("-wal",), ("-wal", "-shm")])
@pytest.mark.slow
def test_a_read_only_home_shows_its_last_commit(arena, left):
    """`left` is what a copy that was made during a run holds, beside the database."""
    copy = arena.folder / "copy"
    with reading(arena.home) if left else nullcontext():
        arena("disqualify", "ada")
        copy.mkdir()
        subprocess.run(
            ["cp", *(f"{arena.home}/arena.db{end}" for end in ("", *left)), copy], check=True
        )
    with read_only(copy):
        assert "Disqualified" in arena("--home", copy, "results").stdout
        assert "read-only" in arena("--home", copy, "disqualify", "greedy", status=2).stderr


@pytest.mark.slow
def test_a_home_whose_path_is_not_utf8(arena):
    home = os.fsdecode(b"caf\xe9")
    assert "3 bots, 3 matches" in arena.process("--home", home, "run", "cup.yaml").stdout
    assert "identical" in arena.process("--home", home, "rerun", 1).stdout


@pytest.mark.parametrize("has_turn", [True, False], ids=["another writes", "the control"])
def test_no_checkpoint_or_commit_runs_beside_another_writers(tmp_path, has_turn):
    """Older versions of SQLite can lose pages if those two race."""

    class Waited(Exception):
        pass

    def notice(message):
        raise Waited

    with (
        closing(Database(tmp_path, write=True)) as first,
        closing(Database(tmp_path, write=True, notice=notice)) as second,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(database_module, "_TELL_AFTER", 1)
        first.insert("actions", at=1, who="", what="")
        with first._turn_to_write() if has_turn else nullcontext():  # as in a commit's checkpoint
            for act in (second.compact, lambda: second.insert("actions", at=2, who="", what="")):
                with pytest.raises(Waited) if has_turn else nullcontext():
                    act()
            assert len(second.rows("SELECT * FROM actions")) == (1 if has_turn else 2)


def test_opening_the_store_does_not_wait_for_a_writer(tmp_path):
    with closing(Database(tmp_path, write=True)) as first, first.transaction():
        first.insert("actions", at=1, who="", what="")
        with closing(Database(tmp_path, write=True, notice=pytest.fail)) as second:
            assert second.rows("SELECT * FROM actions") == []
