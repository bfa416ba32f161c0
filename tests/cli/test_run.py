"""An event from its file to its standings, through the installed command."""

import csv
import json
import os
import sqlite3
from collections import Counter
from contextlib import closing
from importlib.metadata import version

import pytest
from harness import BOTS, ROOT, Shell, bot_source, play_of

from arena.cli import arena as command
from arena.store.schema import VERSION

CUP = """
    seed: a seed for the tests
    cycles: 2
    rules: {target: 60}
    bots:
      - sample:greedy
      - sample:lowest
      - sample:random
      - my bots/ada.py
      - {name: "[/x] :smile: Zoë", bot: "sample:greedy"}
"""


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("cup"))
    arena.write("a folder/cup.yaml", CUP)
    arena.write("a folder/my bots/ada.py", bot_source())
    arena.ran = arena("run", "a folder/cup.yaml")
    return arena


def test_the_standings_fit_80_columns_and_show_names_as_typed(cup):
    assert max(map(len, cup.ran.stdout.splitlines())) <= 80
    for words in ("Elo", "95%", "Matches", "Wins", "Place", "Pts/deal", "Faults", "Landlock"):
        assert words in cup.ran.stdout
    assert "[/x] :smile: Zoë" in cup.ran.stdout
    assert "\x1b" not in cup.ran.stdout + cup.ran.stderr
    assert cup("results", "cup").stdout == cup.ran.stdout


def test_the_standings_agree_with_the_records(cup):
    records, rows = cup.records("cup"), cup.standings("cup")
    assert sum(row["elo"] for row in rows) / len(rows) == pytest.approx(1500)
    assert [row["elo"] for row in rows] == sorted((row["elo"] for row in rows), reverse=True)
    for row in rows:
        own = [(r, r["seats"].index(row["bot"])) for r in records if row["bot"] in r["seats"]]
        assert row["matches"] == len(own)
        assert row["wins"] == sum(r["places"][seat] == 1 for r, seat in own)
        assert row["mean_place"] == sum(r["places"][seat] for r, seat in own) / len(own)
        deals = sum(len(r["deals"]) for r, _ in own)
        assert row["points_per_deal"] == sum(r["totals"][seat] for r, seat in own) / deals


def test_at_a_table_every_bot_holds_every_seats_cards_once(cup):
    records = cup.records("cup")
    assert [record["match"] for record in records] == list(range(1, len(records) + 1))
    first_deals = set()
    for table in {record["table"] for record in records}:
        matches = [record for record in records if record["table"] == table]
        [cards] = {json.dumps(record["deals"][0]["cards"]) for record in matches}
        first_deals.add(cards)
        seats = Counter(pair for record in matches for pair in enumerate(record["seats"]))
        assert len(seats) == 16 and set(seats.values()) == {1}
    assert len(first_deals) == len(records) // 4


@pytest.mark.slow
def test_the_same_seed_gives_the_same_event_whatever_the_jobs(cup):
    cup("run", "a folder/cup.yaml", "--jobs", 3)
    assert play_of(cup.records("cup-2")) == play_of(cup.records("cup"))
    assert [line.split()[0] for line in cup("events").stdout.splitlines()[2:]] == ["cup", "cup-2"]


def test_the_csv_has_a_row_for_each_seat(cup):
    rows = csv.DictReader(cup("export", "cup", "--format", "csv").stdout.splitlines())
    assert [(int(row["match"]), row["bot"], int(row["place"])) for row in rows] == [
        (record["match"], *pair)
        for record in cup.records("cup")
        for pair in zip(record["seats"], record["places"], strict=True)
    ]


def test_the_store_records_its_version_and_is_private(cup):
    with closing(sqlite3.connect(cup.home / "arena.db")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (VERSION,)
    assert cup.home.stat().st_mode & 0o777 == 0o700
    assert (cup.home / "arena.db").stat().st_mode & 0o777 == 0o600


@pytest.mark.slow
def test_no_bot_can_stop_an_event(arena):
    faulty = [str(BOTS / "faulty" / f"{name}.py") for name in ("segfaults", "sleeps", "has_no_bot")]
    limits = "limits: {turn_ms: 50, bank_ms: 0}"
    arena.write("e.yaml", f"cycles: 1\n{limits}\nbots: {json.dumps([*faulty, 'sample:random'])}")
    assert arena("run", "e.yaml").stderr.count("has_no_bot cannot start") == 1
    rows = arena.standings()
    assert (rows[0]["bot"], rows[0]["wins"], rows[0]["faults"]) == ("random", 4, 0)


THREE = "bots: [sample:greedy, sample:lowest, sample:random]\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "e.yaml: there is no such file"),
        (THREE + "tabel_size: 3", 'line 2: unknown key "tabel_size". Did you mean "table_size"?'),
        ("bots: [sample:greedy, sample:lowest]", "at least 3 bots, and this has 2"),
        (THREE + "table_size: 4", "line 2: a table of 4 needs 4 bots"),
        ("bots: [sample:greedy, sample:lowest, counter]", 'Did you mean "sample:counter"?'),
        ("bots: [sample:greedy, sample:lowest, ada.py]", "ada.py: there is no such file"),
        ("bots: [sample:greedy, sample:lowest, sample:gredy]", 'Did you mean "sample:greedy"?'),
        ("bots:\n- sample:greedy\n- sample:greedy", 'line 3: the bot on line 2 is called "greedy"'),
        ("bots: [sample:greedy, sample:lowest, typo]", 'command "nodee" is neither a file'),
    ],
)
def test_a_bad_event_is_refused_before_any_match(arena, text, message):
    arena.write("typo/bot.yaml", "command: [nodee, bot.js]")
    if text:
        arena.write("e.yaml", text)
    assert message in arena("run", "e.yaml", status=2).stderr
    assert "no events" in arena("events").stderr


@pytest.mark.parametrize("home", ["e.yaml", "e.yaml/inside", "/proc/no-such-folder"])
def test_an_unwritable_home_is_refused(arena, home):
    arena.write("e.yaml", THREE)
    assert "Cannot use the home folder" in arena("--home", home, "run", "e.yaml", status=2).stderr


def test_the_home_comes_from_the_flag_or_else_the_environment(cup, arena):
    elsewhere = arena.env | {"ARENA_HOME": str(cup.home)}
    assert "cup" in arena("events", env=elsewhere).stdout
    assert "no events" in arena("--home", "other", "results", env=elsewhere, status=2).stderr
    assert os.listdir(arena.folder) == []


def test_one_match(arena):
    words = ("match", "sample:greedy", "sample:random", "sample:lowest", "--seed", 7)
    shown = arena(*words).stdout
    assert shown.splitlines()[2].split()[:2] == ["1", "greedy"]
    assert arena(*words).stdout == shown
    assert "3 to 8 players" in arena("match", "sample:greedy", status=2).stderr


@pytest.mark.parametrize("name", command.commands)
def test_every_command_has_an_example(arena, name):
    assert name in arena(name, "--help").stdout.partition("Example")[2]


def test_version(arena):
    assert arena.process("--version").stdout == f"arena {version('swoop-arena')}\n"


@pytest.mark.slow
def test_the_demo_separates_the_sample_bots_as_the_manual_shows(arena):
    shown = arena.process("demo").stdout
    rows = {row["bot"]: row for row in arena.standings()}
    assert all(row["elo_low"] and row["elo_high"] for row in rows.values())
    assert rows["greedy"]["elo_low"] > rows["random"]["elo_high"]
    assert shown.endswith("Winner: counter.\n")
    table = "\n".join(map(str.rstrip, shown.partition("Protection")[0].splitlines()))
    assert table in (ROOT / "docs/organisers/results.md").read_text()
