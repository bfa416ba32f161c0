"""From an empty folder to a zip: new, check, match, pack and play."""

import re
import shlex
import subprocess
import sys
import zipfile

import pytest
from harness import BOTS, ROOT, bot_source

from swoop import Move, Rules, play_match
from swoop.testing import position

SHORT = "rules: {target: 60}\nlimits: {turn_ms: 200, bank_ms: 0}"
PARTNERS = ("sample:greedy", "sample:random")


def scores(output):
    """Each seat's total, from a scoresheet."""
    rows = re.findall(r"(?m)^ +\d \S+ +(\d) +(\d+) ", output.rpartition("Place Bot")[2])
    assert rows
    return tuple(int(total) for _, total in sorted(rows))


@pytest.mark.slow
def test_a_new_bot_passes_its_tests_and_is_packed_with_the_organisers_hash(arena):
    assert "arena check 'my bot'" in arena("new", "my bot").stdout
    tests = [sys.executable, "-m", "pytest", "-q", "my bot"]
    assert b"2 passed" in subprocess.run(tests, cwd=arena.folder, capture_output=True).stdout
    packed = arena("pack", ".", cwd=arena.folder / "my bot").stdout
    for words in ("PASS", "Thinking", "Memory", "Stalled"):
        assert words in packed
    names = zipfile.ZipFile(arena.folder / "my bot.zip").namelist()
    assert names == ["bot.py", "bot.yaml", "test_bot.py"]
    assert packed.split()[-1][:12] in arena("submit", "my bot.zip").stdout


def test_new_overwrites_nothing(arena):
    mine = arena.write("ada/bot.py", "mine")
    assert "already exists" in arena("new", "ada", status=2).stderr
    assert mine.read_text() == "mine"


def test_a_bot_that_fails_is_not_packed(arena):
    arena("pack", BOTS / "faulty/raises.py", status=1)
    assert not list(arena.folder.glob("*.zip"))


@pytest.mark.parametrize(
    ("source", "lesson"),
    [
        ("x = 1", "class MyBot(Bot)"),
        (bot_source(top="class Other(Bot): pass"), "more than one bot: Other and Tested"),
        (bot_source("return None"), "end in a `return`"),
        (bot_source(top="import nonesuch"), "`packages`, and numpy and scipy"),
        (bot_source("open('notes', 'w')"), "may not write files"),
        (bot_source("input()"), "Nobody is at a bot's keyboard"),
        (bot_source("breakpoint()"), "--debug"),
        (bot_source("while True: pass"), "ran out of time"),
    ],
    ids=["no bot", "two", "None", "import", "write", "input", "breakpoint", "spin"],
)
def test_first_mistakes_teach(arena, source, lesson):
    arena.write("ada.py", source)
    arena.write("short.yaml", SHORT)
    output = arena("check", "ada.py", "--event", "short.yaml", "--matches", 1, status=1).stdout
    assert "FAIL" in output
    assert lesson in output.partition("To see it again")[0]


@pytest.mark.slow
def test_a_failure_gives_a_position_that_pastes_and_a_command_that_repeats_it(arena):
    arena.write("my bot.py", bot_source("if self.turn == 5: return Move.play(3, 9)"))
    arena.write("short.yaml", "rules: {preset: open, target: 60, swoop_ranks: [2, joker]}")
    output = arena("check", "my bot.py", "--event", "short.yaml", status=1).stdout
    assert "333333333 is illegal: you have" in output
    test, scope = output.partition("for a test:\n")[2].partition("\n\n")[0], {}
    exec("\n".join(line.strip() for line in test.splitlines()), scope)
    assert scope["view"].rules == Rules.preset("open", target=60, swoop_ranks=(2, 14))
    again = arena(*shlex.split(output.splitlines()[-1])[1:]).stdout
    assert f"position: {scope['view']}" in again


def test_a_bot_is_tested_in_three_lines():
    view = position("pile K99 | 499Q+3/2")
    assert Move.parse("99") in view.legal
    assert position(str(view)) == view


RESTLESS = """
    import random, helper
    from swoop import *

    class Restless(Bot):
        def choose(self, view):
            import numpy
            helper.turns += 1
            word = next(iter({f"{helper.turns}{letter}" for letter in "abcdefgh"}))
            pick = random.getrandbits(9) + numpy.random.randint(9) + self.rng.getrandbits(9)
            return view.legal[(pick + ord(word[-1]) + len(open("data").read())) % len(view.legal)]
"""


@pytest.mark.slow
def test_debug_plays_the_same_match_whatever_the_bots_share(arena):
    for name in ("one", "three"):
        arena.write(f"{name}/bot.py", RESTLESS)
        arena.write(f"{name}/helper.py", f"turns = {len(name)}")
        arena.write(f"{name}/data", name)
    arena.write("short.yaml", "rules: {target: 150}")
    words = ("match", "one", "three", "one", "--seed", 1, "--moves", "--event", "short.yaml")
    confined = arena(*words).stdout
    assert "FAULT" not in confined
    assert arena(*words, "--debug").stdout == confined


def test_the_sdk_plays_the_same_match_as_the_arena(arena):
    kinds = []
    for name in ("random", "counter", "greedy"):
        scope = {}
        exec((ROOT / f"sample_bots/{name}.py").read_text(), scope)
        kinds.append(next(v for v in reversed(scope.values()) if hasattr(v, "choose")))
    output = arena("match", "sample:random", "sample:counter", "sample:greedy", "--seed", 7).stdout
    assert scores(output) == play_match(kinds, seed=7).totals


@pytest.mark.slow
def test_a_breakpoint_stops_in_the_authors_own_file(arena):
    path = arena.write("ada.py", bot_source("if self.turn == 2: breakpoint()"))
    words = ("match", "ada.py", *PARTNERS, "--debug")
    output = arena(*words, input="p self.turn * 21\nc\n").stdout
    assert f"> {path}(" in output
    assert "42" in output
    assert "fault" not in output
    assert "Stopped in the debugger" in arena(*words, input="q\n", status=130).stderr


@pytest.mark.slow
def test_debug_keeps_a_zip_in_the_sandbox(arena):
    canary = arena.folder / "canary"
    with zipfile.ZipFile(arena.folder / "ada.zip", "w") as archive:
        archive.writestr("bot.py", bot_source(top=f"open({str(canary)!r}, 'w').close()"))
    arena("match", "ada.zip", *PARTNERS, "--debug")
    assert not canary.exists()
    arena("match", "ada.zip", *PARTNERS, "--debug", "--no-sandbox")
    assert canary.exists()


def test_prints_come_before_their_move_and_stay_text(arena):
    arena.write("ada.py", bot_source("print('\\x1b[2J[red]', self.turn)"))
    lines = arena("match", "ada.py", *PARTNERS, "--seed", 1, "--prints").stdout.splitlines()
    at = lines.index("      ada | \\x1b[2J[red] 3")
    assert [" ada " in line and "|" not in line for line in lines[4 : at + 2]].count(True) == 3
    assert " ada " in lines[at + 1]


@pytest.mark.parametrize("preset", ["classic", "open"])
@pytest.mark.slow
def test_a_person_plays_to_500(arena, preset):
    tries = "KKKKKKKKK\nzz\n?\n" + "\n".join([*"KQJ98765432AT*", "f", "p", "d", ""]) * 1500
    output = arena.process("play", "--rules", preset, "--seed", 1, input=tries).stdout
    for words in ("╭──╮", "is illegal: you have", "'zz' is not a move", "greedy played", "Deal 2"):
        assert words in output
    assert max(scores(output)) >= 500
    assert "fault" not in output


@pytest.mark.slow
def test_a_person_may_leave(arena):
    assert "You left" in arena.process("play", input="").stdout
