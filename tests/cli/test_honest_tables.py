"""Forfeits, disqualifications and notes, as each view and format shows them."""

import csv
import json
import re
import subprocess

import pytest
from harness import ARENA, Shell, bot_source, stored, wait_until
from rich.cells import cell_len

from arena.events.formats.format import SoFar
from arena.events.formats.swiss import Swiss
from arena.records import SeatSummary, Settings, Stage, Summary, Table, Usage
from swoop import Rules

pytestmark = pytest.mark.slow
NAMES = [f"Lab Group Seventeen of the Department of Computing, team {n:02}" for n in range(9)]
NAMES += [f"Wolfeschlegelsteinhausen, Ann {n}" for n in range(9)]


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    """Eighteen long names. The first bot is submitted, and forfeits from seat 0."""
    arena = Shell(tmp_path_factory.mktemp("field"))
    arena.write("quits.py", bot_source("assert view.seat or view.rules.target > 1, 'my code'"))
    arena("submit", "quits.py")
    bots = ["quits", *["sample:greedy", "sample:random"] * 9]
    event = {"format": "swiss", "table_size": 3, "rounds": 3, "seed": "a long seed for this field"}
    event |= {
        "rules": {"target": 1},
        "bots": [{"name": n, "bot": b} for n, b in zip(NAMES, bots, strict=False)],
    }
    arena.write("e.yaml", json.dumps(event))
    arena("run", "e.yaml")
    arena("disqualify", NAMES[1], "--why", "copied")
    return arena


def test_a_row_has_its_forfeits_hash_and_version_and_only_its_own_points(field):
    rows = {row["bot"]: row for row in field.standings()}
    own = [(r, r["seats"].index(NAMES[0])) for r in field.records() if NAMES[0] in r["seats"]]
    played = [record["totals"][seat] for record, seat in own if seat]
    row = rows[NAMES[0]]
    assert (row["forfeits"], row["version"], row["hash"]) == (3, 1, own[0][0]["hashes"][own[0][1]])
    assert row["points_per_deal"] == sum(played) / len(played)
    assert (rows[NAMES[2]]["forfeits"], rows[NAMES[2]]["version"]) == (0, None)


@pytest.mark.parametrize("view", [(), ("--bot", NAMES[0]), ("--head-to-head",), ("--all",)])
def test_the_notes_reach_whoever_asks_for_csv(field, view):
    done = field("results", *view, "--format", "csv")
    assert "Disqualified" in done.stderr and "Disqualified" not in done.stdout
    assert view == ("--all",) or "was disqualified: copied" in done.stderr


def test_a_bots_rating_is_in_every_format(field):
    elo = next(row["elo"] for row in field.standings() if row["bot"] == NAMES[0])
    shown = {
        form: field("results", "--bot", NAMES[0], "--format", form).stdout
        for form in ("json", "csv", "markdown", "latex")
    }
    assert json.loads(shown["json"])["elo"] == elo
    assert {float(row["elo"]) for row in csv.DictReader(shown["csv"].splitlines())} == {elo}
    assert f"Elo {elo:.0f}" in shown["markdown"] and f"Elo {elo:.0f}" in shown["latex"]


def test_a_public_export_quotes_no_code(field):
    assert "my code" in field("export").stdout
    public = field("export", "--public").stdout
    assert "my code" not in public and '"kind":"error"' in public


@pytest.mark.parametrize("width", [80, 120])
def test_long_names_make_one_table_with_an_axis_and_the_winner_last(field, width):
    lines = field("results", env=field.env | {"COLUMNS": str(width)}).stdout.splitlines()
    [header] = [line for line in lines if "Elo" in line and "Bot" in line]
    assert max(map(cell_len, lines)) <= width and len(re.findall(r"\b\d{3,4}\b", header)) >= 2
    assert sum(bool(re.search(r"^ ?\d+ \w.* ~?\d{3,4} .*●", line)) for line in lines) == 17
    assert field.standings()[0]["bot"] in " ".join(lines[-3:])
    assert width == 80 or all(any(name in line for line in lines) for name in NAMES[2:])


def test_head_to_head_shows_the_top_of_a_large_field_in_one_block(field):
    shown = field("results", "--head-to-head").stdout
    assert shown.count("─\n") == 1 and "the top 11 of 17" in shown


def test_a_forfeit_is_never_a_win(arena):
    arena.write("broken.py", "raise RuntimeError")
    bots = [{"name": name, "bot": "broken.py"} for name in "abc"]
    arena.write("e.yaml", json.dumps({"cycles": 1, "rules": {"target": 1}, "bots": bots}))
    ran = arena("run", "e.yaml")
    assert "No winner" in ran.stdout and "extend" not in ran.stdout + ran.stderr
    rows = arena.standings()
    assert {(r["wins"], r["draws"], r["forfeits"], r["points_per_deal"]) for r in rows} == {
        (0, 0, 3, None)
    }
    assert {tuple(record["places"]) for record in arena.records()} == {(1, 1, 1)}
    assert arena("matches", "--winner", "a").stdout == ""
    assert "Nobody wins" in arena("replay", 1).stdout
    arena("site", "--out", "site")
    assert 'class="won"' not in (arena.folder / "site/matches.html").read_text()


def next_round(places, rules=None, size=3, **marked):
    """Of nine bots that have played a round at three tables, with these places at each."""
    names, settings = (
        "abcdefghi",
        Settings(stages=(Stage(table_size=size, rounds=2),), rules=rules or Rules()),
    )
    tables = [Table(n + 1, 1, n + 1, tuple(names[3 * n : 3 * n + 3])) for n in range(3)]
    summaries = [
        Summary(
            t.number,
            t.number,
            1,
            1,
            0,
            tuple(
                SeatSummary(name, place, 0, 0, False, 0, 0, Usage())
                for name, place in zip(t.seating, own, strict=True)
            ),
        )
        for t, own in zip(tables, places, strict=True)
    ]
    marked = {key: frozenset(value) for key, value in marked.items()}
    return Swiss(settings, "seed").next(
        SoFar(names, 1, lambda _: tables, lambda _: summaries, **marked)
    )


def test_swiss_pairs_by_the_points_that_the_standings_show():
    won, lost = [(1, 2, 3)] * 3, [(3, 1, 2), (1, 2, 3), (1, 2, 3)]
    assert next_round(won) != next_round(lost)
    assert next_round(won, disqualified="a") == next_round(lost, disqualified="a")


@pytest.mark.parametrize(
    ("decks", "stopped", "seated"), [(None, "abc", 6), (2, "abc", 7), (None, "abcdefg", 0)]
)
def test_swiss_seats_a_stopped_bot_only_if_the_decks_need_it(decks, stopped, seated):
    coming = next_round(
        [(1, 2, 3)] * 3, Rules(decks=decks), 5, disqualified=stopped, stopped=stopped
    )
    assert sum(len(table) for tables in coming.rounds for table in tables) == seated


@pytest.mark.parametrize("form", ["cycles: 1", "format: swiss\nrounds: 2"])
def test_stopping_gets_a_slow_bot_out_of_a_running_event(arena, form):
    arena.write("slow.py", bot_source("time.sleep(500)", "import time"))
    bots = "bots: [slow.py, sample:greedy, sample:random, sample:lowest]"
    arena.write("e.yaml", f"{form}\nrules: {{target: 1}}\nlimits: {{turn_ms: 900000}}\n{bots}")
    run = arena.start("run", "e.yaml")
    try:
        assert "to play" in run.stderr.readline()
        arena("disqualify", "slow")
        assert run.poll() is None and stored(arena) == 0
        arena("disqualify", "slow", "--stop")
        wait_until(lambda: run.poll() is not None)
    finally:
        run.kill()
        run.communicate()
    records = arena.records()
    assert (run.returncode, len(records)) == (0, 7 if "swiss" in form else 4)
    assert [[f["kind"] for f in record["faults"]] for record in records[:4]] == [["startup"]] * 4
    assert not any("slow" in record["seats"] for record in records[4:])
    assert "all agree." in arena("verify").stdout and "unfinished" not in arena("events").stdout


def test_a_run_plays_on_when_its_reader_goes(arena):
    arena.write(
        "e.yaml",
        "cycles: 4\nrules: {target: 1}\nbots: [sample:greedy, sample:random, sample:lowest]",
    )
    line = f"set -o pipefail; {ARENA} run e.yaml 2>&1 | head -1"
    subprocess.run(["bash", "-c", line], cwd=arena.folder, env=arena.env, check=True)
    assert stored(arena) == 12


def test_a_bot_that_fails_to_start_once_is_tried_again(arena):
    mark = str(arena.folder / "tried")
    once = f"if not os.path.exists({mark!r}): os.mkdir({mark!r}); 1 / 0"
    arena.write("shy.py", bot_source(top=f"import os\n{once}"))
    arena.write(
        "e.yaml", "cycles: 1\nrules: {target: 1}\nbots: [shy.py, sample:random, sample:lowest]"
    )
    arena("run", "e.yaml", "--no-sandbox")
    assert (arena.folder / "tried").exists() and {row["faults"] for row in arena.standings()} == {0}
