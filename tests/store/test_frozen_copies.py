"""No match that a changed copy played comes back from a referee."""

import os
import shutil
import time
from contextlib import contextmanager

import pytest
from harness import bot_source, printed, table_in, wait_until
from msgspec.structs import replace
from processes import descendants, working_folder

from arena.errors import MachineTrouble
from arena.store import frozen
from arena.store.frozen import FrozenCopies, content_hash

SOURCE = bot_source("print('old')")


def rewrite(path, text):
    """As quietly as can be: in place, at the same size, and with the old times."""
    before = path.stat()
    path.chmod(0o700)
    path.write_text(text)
    path.chmod(0o500)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def to_link(path):
    path.symlink_to(path.rename(path.parents[1] / "elsewhere"))


CHANGES = {
    "deleted": os.unlink,
    "folder gone": lambda path: shutil.rmtree(path.parent),
    "rewritten": lambda path: rewrite(path, SOURCE.replace("old", "new")),
    "a file added": lambda path: path.with_name("more.py").touch(),
    "made a link": to_link,
}


@pytest.fixture
def table(tmp_path_factory):
    with table_in(tmp_path_factory.mktemp("copies")) as table:
        yield table


def play(table, plan):
    return table.runner.pool.submit(plan).result(60)


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.slow
def test_a_change_between_matches_is_the_machines_trouble(table, bot, change):
    plan = table.plan(bot(SOURCE))
    copy = table.copies.folder / plan.seats[0].program.hash
    assert "old" in printed(play(table, plan))
    CHANGES[change](copy / "bot.py")
    with pytest.raises(MachineTrouble, match=f"frozen copy of tested, {copy}"):
        play(table, plan)
    if change == "rewritten":
        assert "new" in printed(play(table, replace(plan, watch_copies=False)))


# A confined bot can tell the test where it is by its working folder, and can see any file appear.
PAUSE = """
    import os, time
    SOURCE = os.path.abspath("bot.py")
    def pause(gate):
        os.chdir(gate)
        while not os.path.exists("open"):
            time.sleep(0.01)
"""


@contextmanager
def paused_at(gate):
    wait_until(lambda: gate in map(working_folder, descendants(os.getpid())))
    yield
    (gate / "open").touch()


@pytest.mark.slow
@pytest.mark.parametrize(("watched", "seen"), [(False, "#new\n"), (True, "#old\n")])
def test_a_change_that_is_undone_in_mid_match_voids_that_match(table, bot, tmp_path, watched, seen):
    before_reading, after_reading = tmp_path / "before", tmp_path / "after"
    before_reading.mkdir()
    after_reading.mkdir()
    read_itself = f"""
        if self.turn == 1:
            pause({str(before_reading)!r})
            print(open(SOURCE).read()[-4:])
            pause({str(after_reading)!r})
    """
    source = bot_source(read_itself, PAUSE) + "#old"
    plan = table.plan(bot(source), turn_ms=60_000)
    path = table.copies.folder / plan.seats[0].program.hash / "bot.py"

    future = table.runner.pool.submit(replace(plan, watch_copies=watched))
    with paused_at(before_reading):
        rewrite(path, source.replace("#old", "#new"))
    with paused_at(after_reading):
        rewrite(path, source)
    assert printed(future.result(60)) == seen


def test_an_untouched_copy_is_not_read_again(tmp_path, monkeypatch):
    copies, files = frozen.FrozenCopies(tmp_path), {"bot.py": b"", "data/weights": bytes(99)}
    copies.add(content := frozen.content_hash(files), files)
    assert copies.holds(content)
    monkeypatch.setattr(frozen, "_chunks", lambda _: 1 / 0)
    assert copies.holds(content)
    time.sleep(0.02)  # a tick of the kernel's clock
    os.utime(tmp_path / content / "data/weights")
    with pytest.raises(ZeroDivisionError):
        copies.holds(content)


def test_a_copy_is_whole_though_an_erasure_takes_its_draft(tmp_path):
    copies = FrozenCopies(tmp_path)
    taken = []

    class Interrupted(dict):
        def items(self):
            for number, item in enumerate(super().items()):
                if number == 1 and not taken:
                    taken.extend(copies.drafts())
                    copies.discard(taken[0])
                yield item

    files = {"bot.py": b"first", "more/data": b"second"}
    copies.add(content_hash(files), Interrupted(files))
    assert taken and copies.read(content_hash(files)) == files
