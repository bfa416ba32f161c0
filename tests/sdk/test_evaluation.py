"""Measuring in Python."""

import pickle
import random
import subprocess
import sys
from functools import partial

import pytest
from harness import bot_source, write
from mystery import effect

from swoop import Bot, Game, evaluate, play_match
from swoop.samples import load_sample

RIVALS = ["sample:greedy", "sample:random", "sample:lowest"]


class Knob(Bot):
    seen = frozenset()

    def __init__(self, at=0):
        self.at, self.helper = at, load_sample("sample:greedy")()
        Knob.seen |= {(self.seat, self.players, self.helper.players)}

    def choose(self, view):
        return view.legal[self.at] if random.random() < 0.5 else self.helper.choose(view)


def test_the_answer_is_the_same_for_any_jobs_and_the_callers_generator_is_kept():
    Knob.seen = frozenset()  # other tests make one too
    random.seed(1)
    state = random.getstate()
    result = evaluate(partial(Knob, -1), RIVALS, tables=6, seed=1, jobs=1)
    assert random.getstate() == state and result.deals == 6 * 8
    assert Knob.seen == {(seat, 4, 3) for seat in range(4)}
    assert result == evaluate(lambda: Knob(-1), RIVALS, tables=6, seed=1, jobs=2)
    assert result != evaluate(Knob, RIVALS, tables=6, seed=1, jobs=1)


def test_a_bot_is_level_with_itself_and_greedy_beats_random():
    against_itself = evaluate("sample:greedy", ["sample:greedy"] * 2, tables=5, jobs=1)
    assert against_itself.margin == pytest.approx(0)
    assert evaluate("sample:greedy", ["sample:random"] * 3, tables=10, seed=1, jobs=1).low > 10


@pytest.mark.parametrize(
    ("bot", "opponents", "words"),
    [
        (Knob(), RIVALS, "with no"),
        ("greedy", RIVALS, "sample:greedy"),
        (Knob, "sample:greedy", "give a list"),
        (Knob, RIVALS[:1], "3 to 8 players"),
        (dict, RIVALS, "not a Bot"),
    ],
)
def test_a_mistake_is_named(bot, opponents, words):
    with pytest.raises((TypeError, ValueError), match=words):
        evaluate(bot, opponents, tables=2, jobs=1)


@pytest.mark.slow
def test_a_script_needs_no_guard_and_gets_its_bots_error(tmp_path):
    script = "from swoop import *\nclass Mine(Bot):\n def choose(self, view): return 1 / 0\n"
    (tmp_path / "try.py").write_text(script + "evaluate(Mine, ['sample:random'] * 2, jobs=2)")
    done = subprocess.run([sys.executable, "try.py"], cwd=tmp_path, capture_output=True, timeout=60)
    assert b"in choose" in done.stderr and b"ZeroDivisionError: division by zero" in done.stderr
    assert b"At table 1 of evaluate(..., seed='" in done.stderr and b"position: pile" in done.stderr


@pytest.mark.slow
def test_workers_play_the_bot_as_the_caller_has_changed_it(arena):
    arena.write("settings.py", "AT = 0")
    choose = "return view.legal[self.at + settings.AT + OWN] if LOCK else None"
    arena.write("ada/bot.py", bot_source(choose, "import settings; OWN, LOCK = 0, True"))
    script = """
        import threading, settings
        from ada import bot
        from swoop import evaluate

        def show():
            for jobs in (1, 2):
                print(evaluate(bot.Tested, ["sample:greedy"] * 2, tables=4, seed=1, jobs=jobs))

        bot.Tested.at = 0
        show()
        bot.Tested.at, bot.OWN, settings.AT = -6, 2, 3
        show()
        bot.LOCK = threading.Lock()
        show()
    """
    words = [sys.executable, arena.write("try.py", script)]
    done = subprocess.run(words, cwd=arena.folder, capture_output=True, text=True, timeout=100)
    first, same, changed, *others = done.stdout.splitlines()
    assert first == same != changed and others == [changed] * 3
    assert done.stderr.count("goes on with one job, after") == 1 and "lock" in done.stderr


@pytest.mark.slow
def test_the_mean_of_the_mystery_cards_adds_no_bias_and_saves_deals():
    def ignoring(deal, spare):
        return [sum(map(deal.rules.points, deal.hand(seat))) for seat in range(4)]

    change, error, saving = effect(250)
    assert abs(change) < 2.5 * error and saving > 1
    change, error, _ = effect(100, ("sample:lowest", *["sample:counter"] * 3), ignoring)
    assert abs(change) > 2.5 * error


def test_games_pickle_and_a_deal_gives_views():
    game = Game(4, seed=1)
    for _ in range(30):
        game.step(game.legal[0])
    twin, deal = pickle.loads(pickle.dumps((game, game.deal.copy())))
    for seat in range(4):
        assert str(deal.view(seat)) == str(game.view(seat))
        assert deal.view(seat).legal == game.view(seat).legal
    assert deal.view(-1) == deal.view(3)
    while not game.over:
        move = game.legal[-1]
        assert twin.step(move) == game.step(move)
    assert twin.totals == game.totals and play_match(RIVALS, seed=1).over


@pytest.mark.parametrize("progress", [True, False])
def test_a_notebook_gets_a_bar_that_changes_no_result(progress, monkeypatch, capsys):
    expected = evaluate("sample:random", RIVALS, tables=2, seed=1, jobs=1)
    monkeypatch.setitem(sys.modules, "ipykernel", None)
    monkeypatch.setenv("TERM", "xterm-color")  # as ipykernel sets it
    found = evaluate("sample:random", RIVALS, tables=2, seed=1, jobs=1, progress=progress)
    out, err = capsys.readouterr()
    assert (found, out, "2 tables" in err) == (expected, "", progress)


def test_a_path_plays_as_its_class_does_with_its_own_modules_files_and_values(tmp_path):
    choose = "import tactics; return view.legal[tactics.AT * self.params['at'] % len(view.legal)]"
    for name, at in (("new", 1), ("old", 0)):
        write(tmp_path / name / "bot.py", bot_source(choose))
        write(tmp_path / name / "tactics.py", "AT = int(open('at.txt').read())")
        write(tmp_path / name / "at.txt", str(at))
        write(tmp_path / name / "bot.yaml", "params: {at: -1}")
    new, old = tmp_path / "new", tmp_path / "old"
    measure = partial(evaluate, tables=4, seed=1, jobs=1)

    class First(Bot):
        def choose(self, view):
            return view.legal[0]

    class Last(Bot):
        def choose(self, view):
            return view.legal[-1]

    expected = measure(Last, [First] * 2)
    assert measure(new, [str(old)] * 2) == expected and expected.margin != 0
    assert measure(new, [f"{new},at=0"] * 2) == expected
    write(new / "bot.yaml", "params: {at: 0}")
    assert measure(new, [old] * 2).margin == pytest.approx(0)
    with pytest.raises(ValueError, match='no parameter "ta"'):
        measure(f"{new},ta=1", [old] * 2)
