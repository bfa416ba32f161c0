"""Swiss events, gauntlets, dry runs, comparisons, and the ways to rate what was played."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from harness import BOTS, ROOT, Shell, bot_source, play_of

pytestmark = pytest.mark.slow
EXAMPLES = ROOT / "tournaments"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("examples"))
    for form in ("round-robin", "gauntlet", "swiss"):
        assert f": {form}, " in arena("run", EXAMPLES / f"{form}.yaml").stdout
    return arena


@pytest.fixture
def copied(played, arena):
    shutil.copytree(played.home, arena.home)
    return arena


def elos(rows):
    return {row["bot"]: row["elo"] for row in rows}


def rated(arena, *words):
    (arena.folder / "r.csv").write_text(arena("export", *words, "--format", "csv").stdout)
    return json.loads(arena("rate", "r.csv", "--format", "json").stdout)["standings"]


def test_the_challenger_is_in_every_match(played):
    assert all("greedy" in record["seats"] for record in played.records("gauntlet"))


def test_swiss_points_stand_beside_elo(played):
    assert "Swiss" in played("results").stdout
    points = [row["points"] for row in played.standings("--sort", "points")]
    assert points == sorted(points, reverse=True)
    assert sum(points) == pytest.approx(4 * 7 / 2)
    assert "Only a Swiss" in played("results", "gauntlet", "--sort", "points", status=2).stderr


def test_a_swiss_event_resumes_in_the_middle_of_a_round(played, copied):
    with closing(sqlite3.connect(copied.home / "arena.db")) as database, database:
        database.executescript("""
            DELETE FROM records WHERE event = 3 AND (match = 9 OR match > 11);
            DELETE FROM matches WHERE event = 3 AND (number = 9 OR number > 11);
            DELETE FROM tables WHERE event = 3 AND round > 2;
        """)
    assert "10 of 28 matches" in copied("results").stdout
    copied("resume")
    assert play_of(copied.records()) == play_of(played.records())
    assert "all agree" in copied("verify").stdout


def test_results_read_no_moves(played, copied):
    with closing(sqlite3.connect(copied.home / "arena.db")) as database, database:
        database.execute("UPDATE records SET record = x'00'")
    assert copied("results").stdout == played("results").stdout
    assert "damaged" in copied("export", status=2).stderr


def test_a_disqualification_re_rates_every_view_and_can_be_undone(played, copied):
    copied("disqualify", "greedy")
    after = elos(copied.standings())
    assert "greedy" not in after and len(after) == 6
    assert after == pytest.approx(elos(rated(copied))) == elos(copied.standings("--all"))
    assert "Disqualified" in copied("results").stdout
    assert copied.records() == played.records()
    copied("disqualify", "greedy", "--undo")
    assert copied.standings() == played.standings()


def test_an_anchor_fixes_the_scale(played):
    assert elos(played.standings("--anchor", "sample:random"))["random"] == 1500


def test_all_rates_each_version_across_the_events_with_the_same_rules(arena):
    for name, source, target in (("a", "", 30), ("b", "# mended", 30), ("c", "", 40)):
        arena.write("ada.py", bot_source(top=source))
        bots = "bots: [ada.py, sample:greedy, sample:random]"
        arena.write(f"{name}.yaml", f"cycles: 1\nrules: {{target: {target}}}\n{bots}")
        arena("run", f"{name}.yaml")
    rows = arena.standings("b", "--all")
    found = sorted((row["bot"].partition("#")[0], row["matches"]) for row in rows)
    assert found == [("ada", 3), ("ada", 3), ("greedy", 6), ("random", 6)]
    shown = " ".join(arena("results", "b", "--all").stdout.split())
    assert "other rules: c." in shown and "Too few tables" in shown


def test_what_the_data_cannot_say_is_said_in_words(arena):
    games = ["ab", "ac", "bc", "cb", "xy", "yx"] * 5
    rows = [f"{n},{bot},{place}" for n, game in enumerate(games) for place, bot in enumerate(game)]
    arena.write("r.csv", "\n".join(["match,bot,place", *rows]))
    shown = " ".join(arena("rate", "r.csv").stdout.split())
    for words in ("no upper bound: a.", "disconnected: 2 groups", "cannot be told apart"):
        assert words in shown


def test_a_dry_run_counts_and_stores_nothing(arena):
    shown = arena("run", EXAMPLES / "swiss.yaml", "--dry-run").stdout
    assert "7 bots, 4 rounds, 8 tables, 28 matches" in shown and "About " in shown
    assert not arena.home.exists()
    arena.write("e.yaml", f"bots: [{BOTS}/faulty/raises.py, sample:greedy, sample:random]")
    assert "raises: error fault" in arena("run", "e.yaml", "--dry-run", status=1).stderr


@pytest.mark.parametrize(
    ("new", "old", "cap", "verdict"),
    [
        ("greedy", "random", 4000, "better"),
        ("random", "greedy", 4000, "worse"),
        ("greedy", "greedy", 18, "undecided"),
        pytest.param("random", "random", 4000, "same", marks=pytest.mark.slow),
    ],
)
def test_compare(arena, new, old, cap, verdict):
    arena.write("short.yaml", "rules: {target: 100}")
    flags = ("--event", "short.yaml", "--table-size", 3, "--max-matches", cap, "--seed", 1)
    shown = arena("compare", f"sample:{new}", f"sample:{old}", *flags, "--format", "json").stdout
    found = json.loads(shown)
    assert found["verdict"] == verdict and found["matches"] == 6 * found["tables"] <= cap
    sign = {"better": 1, "worse": -1}.get(verdict, 0)
    assert sign * found["elo"] > 200 if sign else abs(found["elo"]) + abs(found["margin"]) < 1e-6
    assert json.loads(arena("events", "--format", "json").stdout)["events"] == []
    assert "must be named: compare" in arena("results", status=2).stderr
    assert len(arena.records("compare")) == found["matches"]
