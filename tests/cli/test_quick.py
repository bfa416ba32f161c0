"""`arena compare --quick`."""

import json

import pytest
from classes import zipped
from harness import ROOT, bot_source

SHORT = ("--event", "short.yaml", "--max-matches", 16, "--seed", 1, "-j", 1)
FROM_FILES = """
from swoop import Bot

class Mine(Bot):
    def choose(self, view):
        import tactics

        print("x" * 1000)
        assert tactics.NAME == open("name.txt").read()
        return (view.plays or view.legal)[tactics.WHICH]
"""


@pytest.fixture(autouse=True)
def short(arena):
    arena.write("short.yaml", "rules: {target: 60}\nbots: submitted")


def compare(arena, *words):
    return json.loads(arena("compare", *words, *SHORT, "--format", "json", "--why").stdout)


def test_it_plays_the_same_matches_with_each_bots_own_modules_and_files(arena):
    for name, which in (("new", -1), ("old", 0)):
        arena.write(f"{name}/bot.py", FROM_FILES)
        arena.write(f"{name}/tactics.py", f"NAME = {name!r}\nWHICH = {which}")
        (arena.folder / name / "name.txt").write_text(name)
    words = ("new", "old", "--reference", "sample:random")
    quick = compare(arena, *words, "--quick")
    assert quick == compare(arena, *words)
    assert quick["margin"] != 0 and quick["faults"] == {"new": 0, "old": 0}


def test_a_fault_counts_and_is_shown(arena):
    arena.write("raises.py", bot_source("1 / 0"))
    done = arena("compare", "raises.py", "sample:greedy", "--quick", *SHORT)
    assert "ZeroDivisionError" in done.stdout and "no sandbox and no clock" in done.stderr


@pytest.mark.slow
def test_a_bot_that_ends_the_process_is_told_the_way_out(arena):
    arena.write("quits.py", bot_source("os._exit(1)", "import os"))
    done = arena("compare", "quits.py", "sample:greedy", "--quick", *SHORT, status=1)
    assert "Leave out --quick" in done.stderr


def test_a_strangers_code_needs_leave(arena):
    mark = arena.folder / "ran"
    source = (ROOT / "sample_bots/greedy.py").read_text() + f"open({str(mark)!r}, 'w').close()"
    (arena.folder / "theirs.zip").write_bytes(zipped({"bot.py": source}))
    words = ("compare", "theirs.zip", "sample:greedy", "--quick", *SHORT)
    assert "--no-sandbox" in arena(*words, status=2).stderr and not mark.exists()
    arena(*words, "--no-sandbox")
    assert mark.exists()


def test_a_bot_with_a_command_is_refused(arena):
    arena.write("other/bot.yaml", "command: [python3, main.py]")
    arena.write("other/main.py", "")
    done = arena("compare", "other", "sample:greedy", "--quick", status=2)
    assert "Leave out --quick" in done.stderr
