"""From many submissions to an event: submit, bots, withdraw."""

import json
import shlex
import shutil
import zipfile

import pytest
from harness import BOTS, Shell, bot_source, mounted

pytestmark = pytest.mark.slow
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


def test_a_replacement_from_another_source_is_flagged(arena):
    for change in ("'moved'", "'mended'"):
        arena.write("in/ada.py", bot_source(change))
        said = arena("submit", "in/ada.py").stdout
    assert "source changed" not in said
    arena.write("other/bot.py", bot_source("'not hers'"))
    arena.write("other/bot.yaml", "name: ada")
    [row] = json.loads(arena("submit", "other", "--format", "json").stdout)["entries"]
    assert (row["bot"], row["version"], row["plays"]) == ("ada", 4, "bot.py")
    assert row["warnings"] == [f"The source changed: ada@3 came from {arena.folder}/in/ada.py."]


def test_refusals_come_together_with_whole_paths_and_a_command_that_shows_the_fault(arena):
    path = "a-rather-long-folder-name/and-another-one-inside-it/with-a-third-for-good-measure/x.py"
    arena.write(path, bot_source("time.sleep(0.15)", "import time"))
    arena.write("e.yaml", "limits: {turn_ms: 50, bank_ms: 150}")
    said = arena("submit", path, "in/ada.py", "in/torn.zip", "--event", "e.yaml", status=1).stdout
    accepted, _, refused = said.partition("REFUSED")
    assert accepted.startswith("ada@1")
    assert f"\n{path}\n" in refused and "\nin/torn.zip\n" in refused
    assert "bank_ms (150, of which" in " ".join(refused.split())
    command = shlex.split(refused.partition("To see it: arena")[2].splitlines()[0])
    assert "ran out of time" in arena(*command, status=1).stdout


def test_an_entry_that_does_not_fit_in_the_temporary_folder_is_refused_alone(arena):
    for name, megabytes in (("huge", 3), ("large", 1)):
        arena.write(f"{name}/bot.py", bot_source())
        (arena.folder / name / "weights").write_bytes(bytes(megabytes << 20))
    with mounted(arena.folder / "small", "-t", "tmpfs", "-o", "size=2m", "tmpfs") as small:
        done = arena("submit", "huge", "large", status=1, env=arena.env | {"TMPDIR": str(small)})
    assert "No space left" in " ".join(done.stdout.partition("REFUSED\nhuge\n")[2].split())
    assert "large@1" in listed(arena)


def test_a_noexec_folder_is_blamed_and_not_the_bot(arena):
    (arena.folder / "compiled").mkdir()
    shutil.copy("/bin/true", arena.folder / "compiled/bot")
    arena.write("compiled/bot.yaml", "command: [./bot]")
    with mounted(arena.folder / "t", "-t", "tmpfs", "-o", "noexec", "tmpfs") as folder:
        env = arena.env | {"TMPDIR": str(folder)}
        said = arena("submit", "compiled", "sample:lowest", status=1, env=env).stdout
    assert "mounted noexec" in " ".join(said.split()) and "lowest@1" in listed(arena)
    assert "exit status 0" in arena("submit", "compiled", status=1).stdout
