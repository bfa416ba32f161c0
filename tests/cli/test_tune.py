"""`arena tune`, and the search under it."""

import json
import random
import signal
from statistics import fmean

import pytest
from harness import bot_source, wait_until

from arena.scheduling.spsa import Spsa
from swoop.params import Param

MANIFEST = """\
# Mine.
params:
  best: {value: 0.3, min: 0, max: 1}   # how often it plays well
  idle: {value: 5, min: 0, max: 10, integer: true}
  width: 3
"""
SOMETIMES_WELL = """
if self.rng.random() > self.params["best"]:
    return view.legal[0]
"""
SHORT = ("--event", "short.yaml", "--seed", 1, "--quick")


@pytest.fixture
def ada(arena):
    arena.write("short.yaml", "rules: {target: 100}\nbots: submitted")
    arena.write("ada/bot.py", bot_source(SOMETIMES_WELL))
    return arena.write("ada/bot.yaml", MANIFEST)


def tuned(arena, *words):
    return json.loads(arena("tune", *words, "--format", "json").stdout)


def search(params, worth, seed, tables=250):
    """Over a function with noise, in place of matches."""
    spsa, rng = Spsa(params, tables, seed), random.Random(seed)
    for _ in range(tables):
        pairs = [spsa.next_pair(), spsa.next_pair()]
        spsa.learn(pairs, [worth(p.plus) - worth(p.minus) + rng.gauss(0, 1) for p in pairs])
    return spsa


def test_the_search_finds_a_peak_and_says_which_parameter_does_nothing():
    params = {
        "far": Param(0.0, 0, 100),
        "there": Param(-2.0, -3, -1),
        "switch": Param(0, 0, 1, integer=True),
        "idle": Param(5.0, 0, 10),
    }

    def worth(values):
        return values["switch"] - ((values["far"] - 70) / 30) ** 2 - 9 * (values["there"] + 2) ** 2

    found = [search(params, worth, seed) for seed in range(20)]
    assert fmean(abs(one.answer()["far"] - 70) for one in found) < 5
    assert all(one.answer()["switch"] == 1 for one in found)
    idle = [one.without_effect() for one in found]
    assert idle.count(["idle"]) >= 17


def test_it_writes_values_that_are_better_and_changes_nothing_else(arena, ada):
    done = arena("tune", "ada", "--matches", 160, "--write", *SHORT)
    assert "better than the start" in done.stdout and "Wrote them" in done.stderr
    [best, idle] = [line for line in done.stdout.splitlines() if " to 1" in line][:2]
    assert "no difference" in idle and "no difference" not in best
    values = [line.split()[5] for line in (best, idle)]
    assert float(values[0]) > 0.6
    assert ada.read_text() == MANIFEST.replace("0.3", values[0]).replace(": 5", f": {values[1]}")
    assert "tuned" in arena("replay", 1, "--event", "tune").stdout


@pytest.mark.slow
def test_a_seed_gives_the_same_values_on_any_number_of_cores(arena, ada):
    words = ("ada,width=4", "--param", "best", "--against", "sample:greedy", "--matches", 24)
    arena.write("short.yaml", "rules: {target: 1}\ntable_size: 3\nbots: submitted")
    answer = tuned(arena, *words, *SHORT, "-j", 2)
    assert answer == tuned(arena, *words, *SHORT, "-j", 1)
    assert answer["params"] | {"best": 0} == {"best": 0, "idle": 5, "width": 4}
    assert answer["matches"] == 24 and answer["params"]["best"] != 0.3


def test_values_that_change_nothing_are_not_written(arena, ada):
    arena.write("short.yaml", "rules: {target: 1}\nbots: submitted")
    done = arena("tune", "ada", "--param", "idle", "--matches", 16, "--write", *SHORT)
    assert "No difference that matters" in done.stdout and "is as it was" in done.stderr
    assert ada.read_text() == MANIFEST


@pytest.mark.slow
def test_a_fault_counts_against_its_values_and_can_be_seen_again(arena, ada):
    arena.write("ada/bot.py", bot_source("assert self.params['idle'] <= 5 or self.turn > 1"))
    arena.write("short.yaml", "rules: {target: 1}\nbots: submitted")
    done = arena("tune", "ada", "--param", "idle", "--matches", 80, "--format", "json", *SHORT)
    answer = json.loads(done.stdout)
    assert answer["params"]["idle"] < 5 and 0 < answer["faulty_tries"] < 40
    again = done.stderr.partition("To see it again:")[2].split("\n")[1].split()[1:]
    assert "AssertionError" in done.stderr and "AssertionError" in arena(*again).stdout


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["sample:greedy"], "nothing to tune"),
        (["ada", "--param", "width"], "give it a `min` and a `max`"),
        (["ada", "--param", "bset"], 'Try "best"'),
        (["ada/bot.py", "--write"], "not a folder with a bot.yaml"),
    ],
)
def test_a_mistake_is_refused_before_any_match(arena, ada, words, said):
    assert said in arena("tune", *words, status=2).stderr


@pytest.mark.slow
def test_ctrl_c_gives_what_it_has(arena, ada):
    marks = arena.folder / "marks"
    counting = f"if self.turn == 1: open({str(marks)!r}, 'a').write('.')"
    arena.write("ada/bot.py", bot_source(counting + SOMETIMES_WELL))
    words = ("tune", "ada", "--matches", 100_000, "--write", "--no-sandbox", "--format", "json")
    with arena.start(*words) as run:
        wait_until(lambda: marks.exists() and marks.stat().st_size > 1500)
        run.send_signal(signal.SIGINT)
        out, errors = run.communicate(timeout=30)
    answer = json.loads(out)
    assert run.returncode == 130 and answer["verdict"] == "undecided" and answer["margin"] is None
    assert answer["params"]["best"] > 0.3 and "are ada,best=" in errors
    assert ada.read_text() == MANIFEST
