"""Stages, playing on, and the top of an earlier event, with real bots."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from harness import ROOT, Shell, bot_source, play_of

from arena.api.application import Application
from arena.errors import Invalid
from arena.events.defaults import with_defaults
from arena.events.event_file import read_event_file
from arena.events.schedule import outline

BOTS = """
bots:
  - sample:greedy
  - {name: twin, bot: "sample:greedy"}
  - sample:counter
  - sample:lowest
  - sample:random
  - {name: "<b>low</b>", bot: "sample:lowest"}
  - {name: chance, bot: "sample:random"}
rules: {target: 1}
transport: stdio
seed: a long and well kept secret
"""
STAGES = """stages:
  - {name: heats, format: swiss, rounds: 2}
  - {name: cup, keep: 6, format: knockout}
  - {name: final, keep: 3, cycles: 4, carry: false}
"""
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("stages"))
    arena.write("cup.yaml", STAGES + BOTS)
    arena.ran = arena("run", "cup.yaml")
    return arena


@pytest.fixture
def copy(played, arena):
    shutil.copytree(played.folder, arena.folder, dirs_exist_ok=True)
    return arena


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stages:\n- {rounds: 2}", "line 2: rounds is not for a round-robin stage"),
        (
            "stages:\n- {cycles: 2}\n- {keep: 8}",
            "line 3: this keeps 8 bots, but the stage before has 7",
        ),
        ("stages:\n- {keep: 4}", "line 2: `keep` says how many play in this stage"),
        ("stages:\n- {}\n- {keep: 4}\n- {keep: 5}", "line 4: this keeps 5 bots"),
        ("stages:\n- {}\n- {keep: 2}", "line 3: keep must be a whole number from 3"),
        ("stages:\n- {}\n- {keep: 4, table_size: 5}", "line 3: a table of 5 needs 5 bots"),
        ("stages:\n- {name: a}\n- {name: a}", 'line 3: an earlier stage is called "a"'),
        ("stages:\n- {format: gauntlet}", "line 2: a gauntlet needs a line"),
        ("stages:\n- {}\n- {format: gauntlet, challenger: x}", 'line 3: "x" is not among'),
        ("stages: []", "line 1: stages must list"),
        ("format: swiss\nstages: [{}]", "line 1: format does not go with `stages`"),
        ("format: knockout\nrounds: 2", "line 2: rounds is not for a knockout event. Use cycles"),
    ],
)
def test_a_plan_that_cannot_work_is_refused_with_its_line(arena, text, message):
    with Application(arena.home) as home, pytest.raises(Invalid, match=message):
        home.create(read_event_file(arena.write("bad.yaml", text + BOTS)))


@slow
def test_every_view_knows_the_stages(played):
    rows, records = played.standings(), played.records()
    assert [row["stage"] for row in rows] == [3, 3, 3, 2, 2, 2, 1]
    assert [row["reached"] for row in rows[2:5]] == ["final", "cup, last table", "cup, round 1"]
    assert [row["score"] for row in rows[:3]] == sorted(
        (r["score"] for r in rows[:3]), reverse=True
    )
    assert {row["bot"] for row in rows[:3]} == set(records[-1]["seats"])
    assert [one["stage"] for one in records] == [1] * 14 + [2] * 20 + [3] * 12
    assert "cup (2/3), round 2/2" in played.ran.stderr
    assert "got further ranks higher" in played.ran.stdout
    listed = json.loads(played("matches", "--stage", "final", "--format", "json").stdout)["matches"]
    assert [one["match"] for one in listed] == list(range(35, 47))
    assert played("export", "--format", "csv").stdout.splitlines()[-1].endswith(",3")
    played("site", "--out", "site")
    page = (played.folder / "site/stages.html").read_text()
    assert "Last table" in page and "<b>low" not in page and "&lt;b&gt;low" in page
    played("site", "--out", "anon", "--anonymise")
    assert "greedy" not in (played.folder / "anon/stages.html").read_text()


@slow
def test_score_is_the_plain_fit_where_elo_would_give_another_order(arena):
    stages = "stages: [{format: swiss, rounds: 2}, {keep: 4, cycles: 2}]"
    samples = ["greedy", "counter", "random", "lowest"] * 6
    bots = ", ".join(f'{{name: b{at}, bot: "sample:{one}"}}' for at, one in enumerate(samples))
    text = f"{stages}\nbots: [{bots}]\nrules: {{target: 1}}\ntransport: stdio\nseed: a"
    assert "no allowance" in arena("run", arena.write("cup.yaml", text)).stdout.replace("\n", " ")
    rows = arena.standings()
    for stage in (1, 2):
        group = [row for row in rows if row["stage"] == stage]
        elos, scores = [row["elo"] for row in group], [row.get("score") for row in group]
        if elos == sorted(elos, reverse=True):
            assert not any(scores)
        else:
            assert scores == sorted(scores, reverse=True)
    assert any("score" in row for row in rows)


@slow
def test_a_dry_run_lists_each_stage(played):
    found = json.loads(played("run", "cup.yaml", "--dry-run", "--format", "json").stdout)
    assert [(one["bots"], one["matches"]) for one in found["stages"]] == [(7, 14), (6, 20), (3, 12)]
    assert found["seconds"] == pytest.approx(sum(one["seconds"] for one in found["stages"]))


@slow
def test_it_is_the_same_event_after_a_stop_at_any_cut(played, arena):
    with Application(arena.home, jobs=1) as home:
        home.create(read_event_file(played.folder / "cup.yaml"))
        for stop in (13, 14, 15, 26, 34):
            with closing(home.event().play()) as playing:
                next(progress for progress in playing if progress.played == stop)
            assert not home.event().finished and home.event().standings().rows
    arena("resume", "--jobs", 3)
    assert play_of(arena.records()) == play_of(played.records())


@slow
def test_playing_on_keeps_the_digest_of_what_was_played(copy):
    digest, before = copy("verify").stdout.split()[-1], copy.standings()
    assert "extend --rounds 6 --top 3 cup" in copy("results").stdout
    assert "Keep from 3 to 3" in copy("extend", "--rounds", 2, "--top", 4, status=2).stderr
    copy("extend", "--rounds", 2)
    assert digest in copy("verify").stdout.split()[:-1]
    after = copy.standings()
    assert [row["stage"] for row in after[:4]] == [4, 4, 4, 2]
    assert sum(row["matches"] for row in after) == sum(row["matches"] for row in before) + 18


@slow
def test_a_plain_event_plays_on_and_a_clear_one_is_not_asked_to(arena):
    samples = "bots: [sample:greedy, sample:lowest, sample:random]\nrules: {target: 100}\nseed: a"
    assert "extend" not in arena("run", arena.write("clear.yaml", samples)).stdout
    arena("extend", "--rounds", 1)
    assert {row["stage"] for row in arena.standings()} == {2}
    arena("verify")


@slow
def test_verify_notices_a_cut_that_the_results_do_not_give(copy):
    copy("disqualify", copy.standings()[0]["bot"])
    copy("verify")
    with closing(sqlite3.connect(copy.home / "arena.db")) as database, database:
        other = "SELECT id FROM entrants WHERE name = ? AND event = cuts.event"
        change = f"json_set(field, '$[0]', ({other}))"
        database.execute(f"UPDATE cuts SET field = {change} WHERE stage = 3", ["chance"])
    assert "do not give the field of final" in copy("verify", status=1).stderr


@slow
def test_verify_checks_a_knockout_by_who_was_disqualified_then(played, arena):
    with Application(arena.home, jobs=1) as home:
        home.create(read_event_file(played.folder / "cup.yaml"))
        with closing(home.event().play()) as playing:
            next(progress for progress in playing if progress.played == 20)
    winner = played.standings()[0]["bot"]
    arena("disqualify", winner)
    arena("resume")
    arena("disqualify", winner, "--undo")
    arena("verify")
    with closing(sqlite3.connect(arena.home / "arena.db")) as database, database:
        database.execute("UPDATE tables SET disqualified = '[]'")
    assert "do not give the field of round 2 of cup" in arena("verify", status=1).stderr


@slow
def test_ratings_allow_for_a_cut_alone_and_across_events(played):
    """`arena rate` has the same matches, and knows of no cut."""
    played.write("cup.csv", played("export", "--format", "csv").stdout)
    rated = json.loads(played("rate", "cup.csv", "--format", "json").stdout)["standings"]
    plain, alone, pooled = (
        {row["bot"]: row["elo"] for row in rows}
        for rows in (rated, played.standings(), played.standings("--events", "cup"))
    )
    assert alone == pytest.approx(pooled)
    assert alone != pytest.approx(plain, abs=1)


@slow
def test_a_final_plays_the_versions_that_qualified(arena):
    for name in ("wilhelmina", "bob", "cy"):
        arena.write(f"{name}.py", bot_source(top=f"'{name}'"))
    arena("submit", "wilhelmina.py", "bob.py", "cy.py")
    rest = "\nrules: {target: 1}\ncycles: 2\nseed: the same cards in every run"
    arena("run", arena.write("heats.yaml", "bots: [submitted, sample:lowest]" + rest))
    first = arena.standings()[:3]
    for name in ("wilhelmina", "bob", "cy"):
        arena.write(f"{name}.py", bot_source(top=f"'{name}, too late'"))
    arena("submit", "wilhelmina.py", "bob.py", "cy.py")
    arena("run", arena.write("final.yaml", "bots: [{top: 3, of: heats}, sample:lowest]" + rest))
    keys = [
        {(r["bot"], r["hash"], r["version"]) for r in rows} for rows in (first, arena.standings())
    ]
    assert keys[0] <= keys[1]
    both = arena.standings("--events", "heats, final")
    assert sum(row["matches"] for row in both) > sum(
        r["matches"] for r in arena.standings("--events", "final")
    )
    for bots, words in {
        "[{top: 5, of: heats}]": "line 1: heats ranks only 4 bots",
        "[{top: 3, of: heat}]": 'Did you mean "heats"',
        "[{top: 3, of: heats}, submitted]": "its code differs",
        "[{top: 3}]": "go together",
    }.items():
        assert words in arena("run", arena.write("bad.yaml", f"bots: {bots}"), status=2).stderr
    arena("extend", "heats", "--rounds", 1, "--top", 3)
    arena("erase", "wilhelmina", "--yes")
    assert "wilhelmina" not in arena("results", "heats").stdout and arena("verify", "heats")
    assert b"wilhelmina" not in (arena.home / "arena.db").read_bytes()
    arena("delete", "heats", "--yes")


@slow
def test_a_challenger_is_found_by_its_word_after_submitted(arena):
    arena("submit", "sample:lowest", "sample:random")
    text = "format: gauntlet\nchallenger: sample:greedy\nbots: [submitted, sample:greedy]"
    with Application(arena.home) as home:
        assert (
            home.create(read_event_file(arena.write("g.yaml", text))).settings.challenger
            == "greedy"
        )


@pytest.mark.slow
def test_the_championship_has_at_most_1200_matches_among_60_bots():
    settings = with_defaults(
        read_event_file(ROOT / "tournaments/championship.yaml"), [*map(str, range(60))]
    )
    assert sum(line.matches for line in outline(settings, 60)) == 1196
