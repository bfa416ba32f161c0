"""`arena league`."""

import json
import signal

import pytest
from classes import zipped
from harness import bot_source, stored, wait_until

WEAK = bot_source("return view.legal[0]")


@pytest.fixture(autouse=True)
def short(arena):
    arena.write("short.yaml", "rules: {target: 1}\ntable_size: 3\nbots: submitted")
    arena.write("ada/bot.py", WEAK)


def league(arena, *words):
    rows = json.loads(arena("league", *words, "--format", "json").stdout)["standings"]
    return {row["bot"]: row for row in rows}


def test_each_change_is_a_version_with_its_note_and_samples_fill_a_short_table(arena):
    rows = league(arena, "ada", "--note", "=first", "--event", "short.yaml", "--matches", 12)
    assert rows.keys() == {"ada@1", "greedy", "counter"} and rows["greedy"]["rank"] is None
    assert (rows["ada@1"]["elo"], rows["ada@1"]["note"]) == (1500, "=first")
    arena.write("ada/bot.py", bot_source())
    arena.write("ada/bot.yaml", "params: {trust: 1}")
    rows = league(arena, "ada", "ada,trust=2", "--matches", 14)
    assert [rows[f"ada@{n}"]["note"] for n in (1, 2, 3)] == ["=first", None, "trust=2"]
    assert [rows[name]["matches"] for name in ("ada@1", "ada@2", "greedy")] == [27, 15, 12]
    assert rows["ada@1"]["rank"] == 3 and rows == league(arena)
    assert (
        "trust=2" in arena("league").stdout
        and "'=first" in arena("league", "--format", "csv").stdout
    )

    done = arena("league", "league:ada@2", "--note", "better", "--matches", 0)
    assert "same as ada@2" in done.stderr and league(arena)["ada@2"]["note"] == "better"
    (arena.folder / "ada/bot.py").unlink()
    seats = ("league:ada@1", "league:ada", "league:ada@2,trust=5", "--event", "short.yaml")
    assert all(name in arena("match", *seats).stdout for name in ("ada@3", "ada@2,trust=5"))
    assert 'Did you mean "ada@' in arena("match", "league:ada@4", *seats[1:], status=2).stderr

    assert "all agree" in arena("verify", "league").stdout
    assert "identical" in arena("rerun", 20, "--event", "league").stdout
    arena("site", "league", "--out", "site")
    assert "Nothing has been submitted" in arena("withdraw", "ada", status=2).stderr
    assert "Say which event" in arena("results", status=2).stderr
    assert "arena league" in arena("resume", "league", status=2).stderr


@pytest.mark.slow
def test_a_new_version_gets_most_of_the_matches(arena):
    arena.write("ada/bot.yaml", "params: {n: 0}")
    arena("league", *(f"ada,n={n}" for n in range(6)), "--event", "short.yaml", "--matches", 30)
    rows = league(arena, "ada,n=6", "--matches", 12)
    assert rows["ada@7"]["tables"] == 4 and "greedy" not in rows


def test_what_cannot_be_kept_changes_nothing(arena):
    assert "`arena league BOT`" in arena("league", "--matches", 5, status=2).stderr
    arena.write("bad.py", "1 / 0")
    assert "cannot start" in arena("league", "ada", "bad.py", status=1).stderr
    assert not arena.home.exists()
    arena("league", "ada", "--event", "short.yaml", "--matches", 0)
    assert "other rules" in arena("league", "ada", "--rules", "open", status=2).stderr
    assert "1 version, 0 matches" in arena("league").stdout


def test_it_takes_another_name_and_gives_up_its_code_when_it_is_deleted(arena):
    arena.write(
        "e.yaml",
        "name: league\nrules: {target: 1}\ncycles: 1\nbots: [ada, sample:greedy, sample:random]",
    )
    arena("run", "e.yaml")
    before = set((arena.home / "bots").iterdir())
    arena.write("ada/bot.py", bot_source())
    assert arena("league", "ada", "--matches", 0).stdout.startswith("league-2: 1 version")
    arena("delete", "league-2", "--yes")
    assert set((arena.home / "bots").iterdir()) == before


def test_a_strangers_version_stays_a_strangers(arena):
    (arena.folder / "theirs.zip").write_bytes(zipped({"bot.py": WEAK}))
    arena("league", "ada", "theirs.zip", "--matches", 0)
    quick = ("sample:greedy", "--quick", "--event", "short.yaml", "--max-matches", 16)
    assert "--no-sandbox" in arena("compare", "league:theirs@1", *quick, status=2).stderr
    arena("compare", "league:ada@1", *quick)


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interruption_loses_nothing(arena, number):
    with arena.start("league", "ada", "--note", "first") as run:
        wait_until(lambda: stored(arena) >= 8)
        assert "another process" in arena("league", "--matches", 4, status=1).stderr
        run.send_signal(number)
        run.communicate(timeout=30)
    kept = stored(arena)
    assert kept % 4 == 0 and league(arena, "--matches", 4)["ada@1"]["matches"] == kept + 4
    assert "all agree" in arena("verify", "league").stdout
