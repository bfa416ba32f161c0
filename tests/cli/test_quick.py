"""`arena compare --quick`."""

import json
import re

import pytest
from classes import zipped
from harness import ROOT, bot_source
from pages import blocks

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


AWKWARD = {
    "a set of strings": ("return Move.parse(next(iter({str(m) for m in view.legal})))", ""),
    "a set of moves": ("return next(iter(set(view.legal)))", ""),
    "a global": ("TURNS.append(1); return view.legal[len(TURNS) % len(view.legal)]", "TURNS = []"),
    "random": ("return random.choice(view.legal)", "import random"),
    "numpy, imported late": (
        "import numpy; return view.legal[numpy.random.randint(len(view.legal))]",
        "",
    ),
    "a scratch file": (
        "NOTE.touch(); return view.legal[-WAS_THERE]",
        "import pathlib, tempfile\n"
        "NOTE = pathlib.Path(tempfile.gettempdir(), 'note'); WAS_THERE = NOTE.exists()",
    ),
}


@pytest.mark.parametrize(("choose", "top"), AWKWARD.values(), ids=AWKWARD)
@pytest.mark.slow
def test_a_bot_that_keeps_or_draws_things_gets_the_usual_answer(arena, choose, top):
    arena.write("ada.py", bot_source(f"print(self.turn)\n{choose}", top))
    arena.write("short.yaml", "rules: {target: 1}\nbots: submitted")
    words = ("ada.py", "sample:greedy", "--reference", "ada.py", "--table-size", 3, *SHORT)
    answers = []
    for flags in ([], ["--quick"]):
        done = arena("compare", *words, *flags)
        answers.append((done.stdout, arena("logs", "ada", "--event", "compare").stdout))
    assert answers[0] == answers[1] and "usual way" not in done.stderr
    assert "no sandbox" in arena("results", "compare").stdout


def test_a_fault_counts_and_is_shown(arena):
    arena.write("raises.py", bot_source("1 / 0"))
    done = arena("compare", "raises.py", "sample:greedy", "--quick", *SHORT)
    assert "ZeroDivisionError" in done.stdout and "no sandbox" in done.stderr


def test_a_bot_that_the_sandbox_stops_is_played_the_usual_way(arena):
    arena.write("ada.py", bot_source("os.listdir('/home')", "import os"))
    done = arena("compare", "ada.py", "sample:greedy", "--quick", *SHORT)
    assert "ada plays otherwise" in done.stderr and "PermissionError" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    "act", ["os._exit(1)", "while True: pass", "sum(range(10**12))", "open('kept', 'w').close()"]
)
def test_a_bot_that_hangs_or_ends_the_process_late_gets_the_usual_answer(arena, act):
    """Not in the match that is played both ways, whose first seat it has."""
    arena.write(
        "ada.py", bot_source(f"if self.seat == 2 and self.turn == 2:\n  {act}", "import os")
    )
    arena.write(
        "short.yaml", "rules: {target: 1}\nlimits: {turn_ms: 200, bank_ms: 0, start_ms: 2000}"
    )
    done = arena("compare", "ada.py", "sample:greedy", "--quick", *SHORT)
    assert done.stderr.count("the usual way") == 1 and "ada had" in done.stdout
    assert done.stdout == arena("compare", "ada.py", "sample:greedy", *SHORT).stdout


def test_with_no_sandbox_no_python_is_started_for_each_seat(arena):
    arena.write("ada.py", bot_source("print(os.getpid())", "import os"))
    arena("compare", "ada.py", "sample:greedy", "--no-sandbox", *SHORT)
    said = arena("logs", "ada", "--event", "compare").stdout
    assert said.count("== match") == 16 and len(set(re.findall(r"(?m) (\d{2,})$", said))) == 1


def test_a_strangers_code_needs_leave(arena):
    mark = arena.folder / "ran"
    source = (ROOT / "sample_bots/greedy.py").read_text() + f"open({str(mark)!r}, 'w').close()"
    (arena.folder / "theirs.zip").write_bytes(zipped({"bot.py": source}))
    words = ("compare", "theirs.zip", "sample:greedy", "--quick", *SHORT)
    assert "--no-sandbox" in arena(*words, status=2).stderr and not mark.exists()
    arena(*words, "--no-sandbox")
    assert mark.exists()


def test_a_bot_with_a_command_keeps_its_process_and_its_sandbox(arena):
    arena.write("other/bot.yaml", "command: [python3, main.py]\ntransport: stdio")
    [main] = [code for language, code in blocks("docs/protocol.md") if language == "python"]
    peek = "import os\ntry: os.listdir('/home')\nexcept OSError: print('confined')\n"
    arena.write("other/main.py", peek + main)
    arena.write("short.yaml", "rules: {target: 1}\nbots: submitted")
    assert "usual way" not in arena("compare", "other", "sample:greedy", "--quick", *SHORT).stderr
    assert "confined" in arena("logs", "other", "--event", "compare").stdout
