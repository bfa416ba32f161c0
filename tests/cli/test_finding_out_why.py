"""An author's own matches are kept, and explain themselves."""

import json
import shlex

import pytest
from harness import bot_source
from terminal import terminal_running

from arena import Arena, ArenaError
from swoop import read_decisions

pytestmark = pytest.mark.slow
RARE = bot_source("print('turn', self.turn)\nassert self.turn != 30 or self.seat != 1, 'rare'")


def test_they_can_be_replayed_and_are_never_the_latest(arena):
    arena.write("ada.py", bot_source("print('turn', self.turn)"))
    with Arena(arena.home) as home:
        bots = [arena.folder / "ada.py", "sample:greedy", "sample:random"]
        event = home.run({"name": "cup", "bots": bots, "cycles": 1})
        assert event.standings() == arena.standings() and list(event.records()) == arena.records()
        with pytest.raises(ArenaError, match=r'^unknown key "cycle"'):
            home.run({"cycle": 1})
    for too_late in (event.standings, home.event):
        with pytest.raises(ArenaError, match="is closed"):
            too_late()
    for matches in (1, 2):
        said = arena("check", "ada.py", "--matches", matches).stderr
    assert "ada | turn 2" in arena(*shlex.split(said.partition("it: arena")[2])).stdout
    assert "turn 2" in arena("logs", "ada", "--event", "check").stdout
    assert arena("results").stdout.startswith("cup") and "check" not in arena("events").stdout
    assert arena("results", "--all").stdout.startswith("1 event")
    assert not arena("backup", "all.zip").stderr


def test_compare_says_why_and_how_to_see_a_fault_again(arena):
    arena.write("ada.py", RARE)
    arena.write("short.yaml", "rules: {target: 150}")
    words = ["compare", "ada.py", "sample:counter", "--why", "--seed", "1", "--max-matches", "32"]
    words += ["--event", "short.yaml"]
    said = arena(*words).stdout
    assert "AssertionError: rare" in said and "where they parted" in said
    again = shlex.split(said.partition("To see it again:")[2].split("\n")[1])[1:]
    position = next(line for line in said.splitlines() if line.startswith("  position:"))
    assert position in arena(*again).stdout
    found = json.loads(arena(*words, "--format", "json").stdout)
    records, why = arena.records("compare"), found["why"]
    ours, theirs = (sum(why["points"][bot].values()) for bot in ("ada", "counter"))
    taken = [one["totals"][one["seats"].index("ada")] / len(one["deals"]) for one in records]
    assert ours == pytest.approx(sum(taken) / len(taken))
    assert theirs - ours == pytest.approx(found["margin"]) != 0

    (export := arena.folder / "m.jsonl").write_text(arena("export", "compare").stdout, "utf-16")
    decisions = list(read_decisions(export, bot="ada"))
    assert all(move == (view.plays or view.legal)[-1] for view, move in decisions)
    turns = sum(r["thinking"][r["seats"].index("ada")]["turns"] - len(r["faults"]) for r in records)
    assert len(decisions) == turns and decisions == list(read_decisions(records, "ada"))
    worst = why["worst"][0]
    assert (worst["position"], worst["new_move"]) in {(str(v), str(m)) for v, m in decisions}
    with pytest.raises(ValueError, match="no bot 'ad'"):
        list(read_decisions(export, "ad"))
    with pytest.raises(ValueError, match="has no matches"):
        list(read_decisions(arena.write("empty.jsonl", "")))


def test_forfeits_have_their_share_of_the_margin(arena):
    arena.write("ada.py", bot_source("1 / 0"))
    words = shlex.split("compare ada.py sample:random --why --seed 1 --max-matches 16")
    found = json.loads(arena(*words, "--format", "json").stdout)
    ours, theirs = (found["why"]["points"][bot] for bot in ("ada", "random"))
    assert ours["forfeits"] > theirs["forfeits"] == 0
    assert sum(theirs.values()) - sum(ours.values()) == pytest.approx(found["margin"])


def test_a_compiled_bot_compiles_nothing_in_a_match(arena):
    source = """
        import sys; print("warm", "swoop.fast" in sys.modules)
        from swoop import fast
        @fast.njit
        def first(state): return fast.choose(state, fast.WEIGHTS)
        first(fast.new_state(3))
        print("compiled", len(first.stats.cache_misses))
    """
    arena.write(
        "own/bot.py", bot_source("return fast.to_move(first(fast.from_view(view)))", source)
    )
    words = ("match", "own", "sample:greedy", "sample:random", "--prints")
    done = arena(*words)
    assert "compiled 1" in done.stdout and "again in every match" in done.stderr
    arena.write("own/bot.yaml", "build: [python, bot.py]")
    said = (done := arena(*words)).stdout
    assert "warm True" in said and "compiled 0" in said and "FAULT" not in said
    assert "again in every match" not in done.stderr


def test_debug_stops_at_an_exception_on_a_terminal_and_keeps_files(arena):
    arena.write(
        "ada/bot.py",
        bot_source("open('notes', 'w').close(); secret = 6 * 7\nassert self.turn != 2"),
    )
    words = ("match", "ada", "sample:greedy", "sample:random", "--debug")
    with terminal_running(arena, *words) as terminal:
        terminal.shows("(Pdb)")
        terminal.press("p secret + 1000", "Enter")
        terminal.shows("1042")
        terminal.press("c", "Enter")
        terminal.shows("status 0")
    assert (arena.folder / "ada/notes").exists()
    arena("match", arena.write("bea.py", RARE), *words[2:4], "--seed", 1)
    with terminal_running(arena, "replay", 1, "--event", "match") as terminal:
        assert "position: pile - |" in terminal.shows("bea | turn 1")
