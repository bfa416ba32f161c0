"""`arena review`, on bots whose habits are known."""

import json
import re
import subprocess
import sys

import pytest
from flawed import flawed
from harness import bot_source
from terminal import terminal_running

from arena.results.review.pasting import with_advice
from arena.results.review.words import move_in_words
from swoop import Move
from swoop.testing import position

pytestmark = pytest.mark.slow


def review(arena, *words):
    return json.loads(arena("review", *words, "--seed", 1, "--format", "json").stdout)


def test_a_planted_habit_comes_first_and_its_positions_can_be_read(arena):
    found = review(arena, arena.write("ada.py", flawed("holds-back")), "--deals", 60)
    first = found["habits"][0]
    assert (found["deals"], first["name"]) == (60, "holds-back") and first["low"] > 0
    for example in first["examples"]:
        legal = position(example["position"]).legal
        assert {Move.parse(example["played"]), Move.parse(example["better"])} <= set(legal)


def test_the_starters_advice_gains_when_it_is_pasted_in(arena):
    arena("new", "ada")
    advice = review(arena, "ada")["advice"][0]
    assert 0 < advice["low"] < advice["gain"] < advice["high"] and advice["deals"] >= 400
    source = (arena.folder / "ada/bot.py").read_text()
    arena.write("advised.py", with_advice(source, advice["code"]))
    words = ("--reference", "sample:counter", "--quick", "--seed", 2)
    assert "advised is better than ada" in arena("compare", "advised.py", "ada", *words).stdout


def test_a_bot_in_another_language_gets_advice_in_words(arena):
    arena("new", "ada", "--language", "javascript")
    shown = " ".join(arena("review", "ada", "--seed", 1, "--deals", 60).stdout.split())
    assert shown.startswith("When ") and "We tried that in your bot: it gains" in shown
    assert "`choose`" not in shown and "not advice" in shown


def test_with_nothing_that_gains_it_says_so(arena):
    shown = arena("review", arena.write("ada.py", flawed(None)), "--seed", 1, "--deals", 30).stdout
    assert shown.startswith("There is no advice")


def test_a_stored_event_gives_the_same_answer_for_a_seed_on_any_cores(arena):
    bots = "[sample:greedy, sample:lowest, sample:random]"
    text = f"rules: {{preset: open, target: 100}}\ncycles: 8\nseed: x\nbots: {bots}"
    arena("run", arena.write("cup.yaml", text))
    one, two = (review(arena, "lowest", "--event", "cup", "--jobs", jobs) for jobs in (1, 2))
    assert one == two and one["low"] > 0


def test_the_referees_moves_are_not_judged(arena):
    arena.write("quits.py", bot_source("os._exit(1)", "import os"))
    assert "no move of its own" in arena("review", "quits.py", "--deals", 2, status=1).stderr


def test_its_faults_are_mentioned_with_the_command_that_shows_them(arena):
    slips = "if self.turn == 3: 1 / 0"
    arena.write("slips.py", bot_source(slips))
    said = arena("review", "slips.py", "--deals", 1).stderr
    assert "1 fault," in said
    assert "ZeroDivisionError" in arena(*said.splitlines()[-1].split(": arena ")[1].split()).stdout
    assert "fault" not in arena("review", "sample:lowest", "--deals", 1).stderr


def test_without_numba_it_says_how_to_get_it(arena):
    script = "import sys; sys.modules['numba'] = None; from arena.cli import main; main()"
    words = [sys.executable, "-c", script, "review", "sample:greedy"]
    done = subprocess.run(words, cwd=arena.folder, capture_output=True, text=True)
    assert done.returncode == 2 and "pip install --prefer-binary numba" in done.stderr


def test_costly_moves_are_marked_where_they_were_made(arena):
    found = review(arena, "sample:lowest", "--deals", 20)
    example = found["habits"][0]["examples"][0]
    transcript = arena("replay", example["match"], "--event", "review").stdout
    lines = transcript.split(f"Deal {example['deal'] + 1}\n")[1].splitlines()
    at = next(n for n, line in enumerate(lines) if line.startswith(f"{example['move'] + 1:4}  "))
    better, played = move_in_words(example["better"]), move_in_words(example["played"])
    assert "lowest" in lines[at] and f"It was better to {better} than to {played}" in lines[at + 1]
    with terminal_running(arena, "replay", example["match"], "--event", "review") as terminal:
        terminal.shows("c costly move")
        terminal.press("c")
        screen = terminal.shows("It was better to")
    legal = position(re.search("position: (.*)", screen)[1]).legal
    assert any(f"better to {move_in_words(str(move))} than" in screen for move in legal)
    arena("site", "review", "--out", "site")
    assert "It was better to" in (arena.folder / f"site/replays/{example['match']}.js").read_text()


@pytest.mark.parametrize("rivals", [2, 7])
def test_a_bot_with_a_command_is_reviewed_at_any_table(arena, rivals):
    arena("new", "ada", "--language", "javascript")
    found = review(
        arena, "ada", "--deals", 4, "--rules", "open", *["--against=sample:greedy"] * rivals
    )
    assert found["deals"] == 4


def test_the_same_cards_in_the_same_seat_count_once(arena):
    arena.write("short.yaml", "rules: {target: 1}\nbots: submitted")
    words = ("sample:lowest", "sample:greedy", "--event", "short.yaml", "--max-matches", 16)
    arena("compare", *words, "--quick")
    assert review(arena, "lowest", "--event", "compare")["deals"] == 8
