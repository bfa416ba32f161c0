"""`arena new --search`: each compiled engine is held to the referee's, and each bot plays well."""

import json
import random
import shutil
import subprocess
import sys
from collections import Counter

import msgspec
import pytest
import strategies
from harness import ROOT, Shell
from hypothesis import given

from arena.results.steps import step_of
from swoop import Game, Moved, Rank
from swoop.game import next_turn
from swoop.inference import read_clues
from swoop.messages import Hello, Limits

pytestmark = pytest.mark.slow
# With checks of bounds and of overflow.
BUILDS = {
    "cpp": (
        "cpp",
        "g++ -std=c++17 -Wall -Wextra -Werror -fsanitize=undefined -fno-sanitize-recover",
    ),
    "rust": ("rs", "rustc --edition 2021 -D warnings"),
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("starts"))
    for language in ("python", *BUILDS):
        arena("new", language, "--language", language, "--search")
    return arena


@pytest.fixture(scope="module", params=BUILDS)
def engine(request, home):
    """Runs one of its two programs on some lines."""
    suffix, compiler = BUILDS[request.param]
    folder = shutil.copytree(home.folder / request.param, home.folder / f"{request.param}-built")
    shutil.copy(ROOT / f"tests/engines/guesses.{suffix}", folder)
    for name in ("test", "guesses"):
        subprocess.run([*compiler.split(), "-o", name, f"{name}.{suffix}"], cwd=folder, check=True)

    def run(name, lines):
        text = b"".join(msgspec.json.encode(line) + b"\n" for line in lines).decode()
        return subprocess.run([folder / name], input=text, capture_output=True, text=True)

    return run


def test_every_rule_case_and_that_a_wrong_one_is_caught(engine):
    lines = (ROOT / "tests/cases/steps.jsonl").read_text().splitlines()
    cases = list(map(json.loads, lines))
    assert engine("test", cases).stdout == f"{len(cases)} steps agree.\n"
    case = next(case for case in cases if case["points"])
    after = case["after"] | {"quiet": 77}
    for wrong in ({"legal": case["legal"] * 2}, {"after": after}, {"points": [1, 2, 3]}):
        assert engine("test", [case | wrong]).returncode != 0


@given(strategies.rules, strategies.players, strategies.seeds)
def test_random_play_under_random_options(engine, rules, players, seed):
    game, rng, steps = Game(players, rules, seed=seed), random.Random(seed), []
    while not game.over and len(steps) < 400:
        move = rng.choice(game.legal)
        steps.append(step_of(game.deal, move))
        game.step(move)
    done = engine("test", steps)
    assert done.stdout == f"{len(steps)} steps agree.\n", done.stdout + done.stderr


@given(strategies.rules, strategies.players, strategies.seeds)
def test_a_guess_agrees_with_all_that_the_seat_has_seen(engine, rules, players, seed):
    game, rng = Game(players, rules, seed=seed), random.Random(seed)
    requests, views = [Hello(0, 1, 1, players, rules, Limits(), 0)], []
    while not game.over and len(views) < 60:
        if game.to_move == 1:
            views.append(game.view())
            requests.append(next_turn(game, len(views), 0))
        game.step(rng.choice(game.legal))
    done = engine("guesses", requests)
    assert not done.stderr
    for view, line in zip(views, done.stdout.splitlines(), strict=True):
        to_move, quiet, legal, *seats = json.loads(line)
        assert (to_move, quiet, legal) == (1, view.quiet, len(view.legal))
        used = Counter(view.pile)
        for event in view.history:
            used.update(event.cleared if isinstance(event, Moved) else ())
        for number, clues in enumerate(read_clues(view)):
            left, possible, *cards = seats[number]
            hand, under = (
                Counter(dict(zip(Rank, cards, strict=False))),
                list(filter(None, cards[14:])),
            )
            seat = view.seats[number]
            assert (hand.total(), len(under)) == (seat.hand_size, seat.mystery)
            assert left == seat.hand_size + seat.mystery + len(seat.face_up)
            if number == 1:
                assert hand == Counter(view.hand)
            else:
                assert hand >= Counter(clues.known)
                if hand != Counter(clues.known):
                    assert possible == sum(1 << rank for rank in clues.possible)
            used += hand + Counter(under) + Counter(seat.face_up)
        assert used <= Counter(rules.pack(players))


@pytest.mark.parametrize("preset", ["classic", "open"])
def test_each_passes_and_the_compiled_ones_play_alike(home, preset):
    for language in ("python", *BUILDS):
        assert "PASS" in home("check", language, "--rules", preset, "--matches", 1).stdout
        assert not home.records("check")[0]["faults"]
        if language == "cpp":
            in_cpp = home.records("check")[0]["deals"]
    assert home.records("check")[0]["deals"] == in_cpp


def test_the_python_ones_own_tests_pass(home):
    subprocess.run([sys.executable, "-m", "pytest", "-q", "python"], cwd=home.folder, check=True)


def test_a_language_with_no_engine_is_told_of_the_steps(home):
    assert "--steps" in home("new", "go", "--language", "go", "--search", status=2).stderr
