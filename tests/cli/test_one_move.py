"""One move of a stored match: `replay --at`, `--ask` and `--debug`; and `export --steps`."""

import json
import subprocess

import pytest
from classes import zipped
from harness import Shell, bot_source
from rule_cases import cases, check_step

# Its move goes by all that it has seen, so a position alone could not give it.
COUNTS = """
from swoop import Bot

class Counts(Bot):
    seen = 0

    def observe(self, event):
        self.seen += 1

    def choose(self, view):
        print("seen", self.seen, self.params)
        return view.legal[(self.seen + self.rng.randrange(2)) % len(view.legal)]
"""
REPLAY = ("replay", 1, "--event", "match")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """With the place of a move of ada's in the second deal, that move, and its number of moves."""
    arena = Shell(tmp_path_factory.mktemp("played"))
    arena.write("ada/bot.py", COUNTS)
    arena.write("ada/bot.yaml", "params: {n: 1}")
    arena.write("short.yaml", "rules: {target: 250}\nbots: submitted")
    arena("match", "sample:greedy", "ada", "sample:counter", "--seed", 3, "--event", "short.yaml")
    first, second, *_ = arena.records("match")[0]["deals"]
    own = [number for number, move in enumerate(second["moves"], 1) if move["seat"] == 1]
    arena.at, arena.others = f"2:{own[2]}", f"2:{next(n for n in range(1, 50) if n not in own)}"
    arena.turn = sum(move["seat"] == 1 for move in first["moves"]) + 3
    return arena


def test_a_transcript_and_the_requests_go_by_the_same_move(played):
    whole = played(*REPLAY).stdout
    heading, position, printed, move, *_ = played(*REPLAY, "--at", played.at).stdout.split("\n")[2:]
    assert heading == "Deal 2" and move.split()[:2] == [played.at[2:], "ada"]
    assert f"{printed}\n{move}" in whole.partition("Deal 2")[2]
    lines = played(*REPLAY, "--seat", "ada", "--at", played.at, "--requests").stdout.splitlines()
    assert json.loads(lines[-1])["id"] == played.turn == len(lines) - 1

    asked = played(*REPLAY, "--seat", "ada", "--at", played.at, "--ask", "ada").stdout.split("\n")
    chosen = asked[2].removeprefix("ada chooses ")
    assert asked[:2] == [position.strip(), printed.strip()]
    assert asked[3:] == [f"In the match, ada made the move {chosen}", ""]


def test_another_bot_is_asked_with_its_own_values_and_its_faults_are_shown(played):
    ask = (*REPLAY, "--at", played.at, "--ask")
    assert "{'n': 2}" in played(*ask, "ada,n=2").stdout
    assert "would have changed" in played(*ask, "sample:greedy").stdout
    played.write("late.py", bot_source(f"assert self.turn < {played.turn}"))
    assert "AssertionError" in played(*ask, "late.py", status=1).stdout
    played.write("illegal.py", bot_source("return Move.parse('KKKKKKKKK')"))
    assert "That is a fault" in played(*ask, "illegal.py", status=1).stdout
    played.write("early.py", bot_source("exit()"))
    assert "early failed at deal 1, move" in played(*ask, "early.py", status=1).stderr


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("--at", "0:1"), "count from 1"),
        (("--at", "99:1"), "has only"),
        (("--at", "1:999", "--seat", 0, "--requests"), "Deal 1 has only"),
        (("--ask", "ada"), "give --at"),
        (("--at", "1:1", "--seat", "ada", "--ask", "ada"), "did not make deal 1, move 1. Try 1:"),
    ],
)
def test_a_mistake_names_the_way_out(played, words, said):
    assert said in played(*REPLAY, *words, status=2).stderr


@pytest.mark.slow
def test_debug_stops_in_that_choose_and_only_for_ones_own_code(played):
    ask = (*REPLAY, "--at", played.at, "--debug", "--ask")
    usual = played(*ask[:-2], "--ask", "ada").stdout.splitlines()
    said = played(*ask, "ada", input="p 'stopped', self.seen\nc\n").stdout
    assert f"('stopped', {usual[1].split()[3]})" in said and said.count("seen ") == 1
    assert "ada/bot.py" in said and usual[2] in said
    assert "Stopped in the debugger" in played(*ask, "ada", input="q\n", status=130).stderr
    (played.folder / "theirs.zip").write_bytes(zipped({"bot.py": COUNTS}))
    assert "--no-sandbox" in played(*ask, "theirs.zip", status=2).stderr
    assert "chooses" in played(*ask, "theirs.zip", "--no-sandbox", input="c\n").stdout


@pytest.mark.slow
@pytest.mark.parametrize("language", ["cpp", "rust", "go"])
def test_the_commands_for_another_language_stop_there(played, language):
    played("new", language, "--language", language)
    said = played(*REPLAY, "--at", played.at, "--ask", language, "--debug").stdout
    script = "\n".join(line for line in said.splitlines() if line.startswith("  "))
    done = subprocess.run(
        ["sh", "-ec", f"{script} -ex 'info breakpoints' -ex continue -batch"],
        cwd=played.folder,
        capture_output=True,
        text=True,
    )
    assert f"already hit {played.turn} times" in done.stdout, done.stdout + done.stderr
    assert done.stdout.count("Breakpoint 1,") == 1 and "exited normally" in done.stdout


def test_each_step_of_an_export_is_a_rule_case(played):
    steps = played.records("match", "--steps")
    assert len(steps) == sum(len(deal["moves"]) for deal in played.records("match")[0]["deals"])
    assert steps[0].keys() == cases("steps.jsonl")[0].keys() - {"case"} and steps[-1]["points"]
    for step in steps:
        check_step(step)
