"""From many submissions to an event: submit, bots, withdraw."""

import json
import shutil
import zipfile

import pytest
from harness import BOTS, Shell, bot_source

CUP = "bots: submitted\ncycles: 3\nrules: {target: 1}"


def listed(arena, *flags):
    bots = json.loads(arena("bots", "--format", "json", *flags).stdout)["bots"]
    return {f"{bot['name']}@{bot['version']}": bot for bot in bots}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("registry"))
    arena.write("cup.yaml", CUP)
    arena.write("in/ada.py", bot_source())
    arena.write("in/team/bot.py", bot_source("'bea'"))
    arena.write("in/team/bot.yaml", "name: Béa\nauthor: Team 4")
    arena.write("in/one/twin.py", bot_source("1"))
    arena.write("in/two/twin.py", bot_source("2"))
    arena.write("in/torn.zip", "not a zip")
    good = ("in/ada.py", "in/team", "sample:greedy")
    bad = ("in/torn.zip", BOTS / "faulty/cheats.py", "in/one/twin.py", "in/two/twin.py", "absent")
    arena.receipt = arena("submit", *bad, *good, status=1, env=arena.env | {"COLUMNS": "400"})
    return arena


@pytest.fixture
def arena(first, tmp_path):
    shutil.copytree(first.folder, tmp_path, dirs_exist_ok=True)
    return Shell(tmp_path)


def test_bad_entries_are_explained_and_block_no_others(first):
    assert set(listed(first)) == {"ada@1", "Béa@1", "greedy@1"}
    assert listed(first)["Béa@1"]["author"] == "Team 4"
    for reason in ("cannot be read as a zip", "illegal fault", '"twin" too', "no such file"):
        assert reason in first.receipt.stdout
    assert len(list((first.home / "bots").iterdir())) == 3


def test_versions_are_rated_apart_and_the_same_content_changes_nothing(arena):
    before = listed(arena)
    assert "unchanged" in arena("submit", "in/ada.py").stdout
    assert listed(arena) == before
    arena("run", "cup.yaml")
    arena.write("better.py", bot_source("'better'"))
    assert "ada@2" in arena("submit", "better.py", "--name", "ada").stdout
    shutil.rmtree(arena.folder / "in")
    arena.write("duel.yaml", "bots: [ada@1, ada, greedy@latest]\ncycles: 3\nrules: {target: 1}")
    arena("run", "duel.yaml")
    assert {row["bot"] for row in arena.standings("--all")} == {"ada@1", "ada@2", "Béa", "greedy"}
    elo = {row["bot"]: row["elo"] for row in arena.standings("duel")}
    bots = listed(arena)
    assert (bots["ada@1"]["elo"], bots["ada@2"]["elo"]) == (elo["ada@1"], elo["ada"])
    assert bots["Béa@1"]["event"] == "cup"


def test_a_withdrawn_bot_keeps_its_results_and_enters_nothing(arena):
    arena("run", "cup.yaml")
    standings = arena.standings()
    arena("withdraw", "ada")
    assert arena.standings() == standings
    assert "ada@1" in listed(arena, "--withdrawn").keys() - listed(arena).keys()
    assert "at least 3 bots" in arena("run", "cup.yaml", status=2).stderr
    assert "withdrawn" in arena("match", "ada", "greedy", "greedy", status=2).stderr
    arena("withdraw", "ada", "--undo")
    assert "ada@1" in listed(arena)


@pytest.mark.parametrize(
    ("word", "message"),
    [("ada", "Write ./ada"), ("greedy@7", "no version 7"), ("gredy", 'Did you mean "greedy"')],
)
def test_words_that_name_no_one_bot(arena, word, message):
    arena.write("ada/bot.py", bot_source())
    assert message in arena("match", word, "./ada", "ada@latest", status=2).stderr


def test_submitted_code_never_runs_unconfined(arena):
    canary = arena.folder / "canary"
    attempt = f"try: open({str(canary)!r}, 'w').close()\nexcept OSError: pass"
    arena.write("sly.py", bot_source(top=attempt))
    arena("submit", "sly.py")
    arena("match", "sly", "ada", "greedy", "--debug")
    assert not canary.exists()
    arena("submit", "sly.py", "--name", "control", "--no-sandbox")
    assert canary.exists()


def test_a_folder_of_entries_is_not_taken_for_one_bot(arena):
    arena.write("in/007.py", bot_source())
    with zipfile.ZipFile(arena.folder / "in/ada.zip", "w") as archive:
        archive.writestr("bot.py", bot_source("pass  # ada"))
    assert "in/*" in arena("submit", "in", status=1).stdout
    (arena.folder / "in/007.py").rename(arena.folder / "in/bot.py")
    arena("submit", "in")  # a bot may hold its own zip


def test_an_unchanged_bot_is_tried_again_under_an_events_rules(arena):
    arena.write("ada.py", bot_source("assert view.rules.target == 500"))
    arena.write("cup.yaml", "rules: {target: 100}")
    arena("submit", "ada.py")
    said = arena("submit", "ada.py", "--event", "cup.yaml", status=1).stdout
    assert "(ada@2 stays)" in " ".join(said.split())
