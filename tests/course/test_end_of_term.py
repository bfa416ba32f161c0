"""The gradebook, feedback and housekeeping, on one class that has played."""

import contextlib
import csv
import io
import json
import shutil
import subprocess
import textwrap
import zipfile
import zlib

import pytest
from classes import bot, grades, import_files, packed, roster
from harness import ROOT, SCRIPT, Shell, stored, wait_until
from playwright.sync_api import sync_playwright
from terminal import terminal_running

pytestmark = pytest.mark.slow

STRONG = (ROOT / "sample_bots/greedy.py").read_text()
SLIP = (
    f"print('own words {SCRIPT}')\nif self.turn * view.rules.target == 180: raise "
    f"ValueError('own slip')"
)
UPLOADS = [
    ("Strong Player", {"bot.py": STRONG}),
    ("Noisy Slipper", {"bot.py": bot("own code", SLIP)}),
    ("=Formula Name", {"bot.py": STRONG}),
    ("Broken Entry", {"bot.py": "refused words ("}),
]
NAMES = [*(name for name, _ in UPLOADS), "Never Sent"]
EVENT = """
    seed: a secret for the whole term
    rules: {target: 60}
    cycles: 4
    bots: [submitted, sample:random, sample:greedy]
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("term"))
    arena("roster", arena.write("list.csv", roster(NAMES)))
    import_files(arena, packed("moodle", UPLOADS), status=1)
    arena("run", arena.write("cup.yaml", EVENT))
    return arena


@pytest.fixture
def ended(played, arena):
    shutil.copytree(played.folder, arena.folder, dirs_exist_ok=True)
    return arena


def all_bytes(home):
    """With whatever is compressed in them."""
    data = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    found = [data]
    for at in (at for at in range(len(data)) if data[at : at + 2] == b"x\x9c"):
        with contextlib.suppress(zlib.error):
            found.append(zlib.decompressobj().decompress(data[at : at + 300]))
    return b"".join(found)


def test_the_gradebook_has_everyone(played):
    rows = grades(played)
    assert [row["status"] for row in rows.values()] == [*["accepted"] * 3, "refused", "no entry"]
    assert rows["Strong Player"]["baselines"] == {"random": "better", "greedy": "too close"}
    assert rows["Strong Player"]["same_as"] == ["sample:greedy", "=Formula Name"]
    assert "SyntaxError" in rows["Broken Entry"]["reason"]
    for row in played.standings():
        assert row["bot"] not in rows or rows[row["bot"]]["elo"] == row["elo"]
    sheet = list(csv.DictReader(io.StringIO(played("gradebook").stdout)))
    assert (sheet[2]["name"], sheet[2]["vs random"]) == ("'=Formula Name", "better")


def test_a_bot_that_loses_to_a_baseline_is_worse(arena):
    weak = (ROOT / "sample_bots/random.py").read_text()
    import_files(arena, {"weak/bot.py": weak})
    arena("run", arena.write("cup.yaml", EVENT.replace("4", "10")))
    assert grades(arena)["weak"]["baselines"] == {"random": "too close", "greedy": "worse"}


def test_a_dry_run_foresees_the_ranges(arena):
    own_dice = "return random.Random(f'{MARK}{view}').choice(view.plays or view.legal)"
    bots = [
        str(arena.write(f"{name}.py", f"import random\n{bot(name, own_dice)}")) for name in "abcdef"
    ]
    event = {"bots": bots, "cycles": 8, "rules": {"target": 1}, "seed": "1"}
    arena.write("even.yaml", json.dumps(event))
    foreseen = json.loads(arena("run", "even.yaml", "--dry-run", "--format", "json").stdout)
    arena("run", "even.yaml")
    mean = sum(row["elo_high"] - row["elo"] for row in arena.standings()) / 6
    assert 0.7 < foreseen["elo_margin"] / mean < 1.4


def test_each_page_is_private(ended):
    ended("feedback", "--out", "named", "--real-names")
    ended("feedback", "--out", "pages", "--anonymise")
    pages = {path.name: path.read_text() for path in (ended.folder / "pages").iterdir()}
    own = "Noisy Slipper_101_assignsubmission_file_feedback.html"
    assert len(pages) == 5 and "Strong Player" in (ended.folder / "named" / own).read_text()
    for words in (*NAMES, "own words", "own slip", ">position: ", "refused words"):
        assert sum(words in page for page in pages.values()) == 1, words
    assert not any("whole term" in page or "example.edu" in page for page in pages.values())
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto((ended.folder / "pages" / own).as_uri())
        assert SCRIPT in page.inner_text("main") and not page.query_selector("script")
        assert len(asked) == 1
    (ended.folder / "pages" / own).write_text("my own notes")
    assert "in the way" in ended("feedback", "--out", "pages", status=2).stderr


def test_erasing_leaves_no_trace_and_moves_no_rating(ended):
    import_files(
        ended, packed("moodle", [UPLOADS[0], (NAMES[1], {"bot.py": bot("own code 2")})], 2)
    )
    gauntlet = f"format: gauntlet\nchallenger: {NAMES[1]}\n" + textwrap.dedent(EVENT).replace(
        "4", "1"
    )
    ended("run", ended.write("second.yaml", gauntlet))
    ended("disqualify", NAMES[1], "--why", "own reason")

    def ratings():
        tables = (ended.standings(*words) for words in (["cup"], ["second"], ["--all"]))
        return [
            {
                r["bot"]: round(r["elo"], 6)
                for r in rows
                if not r["bot"].startswith(("Noisy", "erased"))
            }
            for rows in tables
        ]

    traces = [b"Noisy", b"77101", b"u_1@", b"own code", b"own words", b"own reason"]
    before, digest, data = (
        ratings(),
        ended("verify", "cup").stdout.split()[-1],
        all_bytes(ended.home),
    )
    assert all(trace in data for trace in traces)
    assert "--yes" in ended.process("erase", "77101", status=2, stdin=subprocess.DEVNULL).stderr
    said, data = ended("erase", "77101", "--yes").stdout, all_bytes(ended.home)
    assert [trace for trace in (*traces, b"own slip") if trace in data] == []
    assert "own slip" not in ended("export", "cup").stdout
    assert ratings() == before and NAMES[1] not in grades(ended, "cup")
    assert digest in said and all(
        ended("verify", one).stdout.split()[-1] in said for one in ("cup", "second")
    )
    assert "erased" in ended("rerun", "1", status=2).stderr
    ended("roster", "list.csv")
    assert import_files(ended, packed("moodle", UPLOADS[:2], 3))[NAMES[1]]["version"] == 1


def test_code_that_another_handed_in_stays_theirs(ended):
    assert "also another's" in ended("erase", "strong player", "--yes").stdout
    assert "PASS" in ended("check", "=Formula Name").stdout
    assert b"Strong" not in all_bytes(ended.home)


def test_a_teams_bot_goes_with_its_last_member(arena):
    people = [{":name": name, ":sid": n} for n, name in enumerate(["Leaves First", "Stays On"], 1)]
    files = {"submission_1/bot.py": bot("team code")}
    files["submission_metadata.yml"] = json.dumps({"submission_1": {":submitters": people}})
    assert list(import_files(arena, files)) == ["Leaves First & Stays On"]
    arena("run", arena.write("cup.yaml", EVENT))
    arena("erase", "1", "--yes")
    data = all_bytes(arena.home)
    assert b"Leaves" not in data and b"team code" in data
    assert grades(arena)["Stays On"]["rank"] and arena("rerun", "1")
    arena("erase", "2", "--yes")
    data = all_bytes(arena.home)
    assert b"Stays" not in data and b"team code" not in data and arena("verify")


def test_deleting_asks_and_keeps_the_code_that_is_needed(ended):
    with terminal_running(ended, "delete", "cup") as terminal:
        terminal.shows("Go ahead?")
        terminal.press("n", "Enter")
        terminal.shows("status 1")
    assert len(list((ended.home / "bots").iterdir())) == 3
    ended("delete", "cup", "--yes")
    assert len(list((ended.home / "bots").iterdir())) == 2
    assert (
        b"whole term" not in all_bytes(ended.home)
        and "no events" in ended("results", status=2).stderr
    )
    assert "PASS" in ended("check", "Strong Player").stdout


def test_a_backup_during_a_run_is_a_home(ended):
    before = stored(ended)
    ended.write("long.yaml", EVENT.replace("4", "400"))
    with ended.start("run", "long.yaml", "--jobs", "1") as run:
        try:
            wait_until(lambda: stored(ended) > before)
            ended("backup", "term.zip")
            for words in (["delete", "long"], ["erase", "77101"]):
                assert "being played" in ended(*words, "--yes", status=1).stderr
            assert run.poll() is None
        finally:
            run.terminate()
    assert grades(ended, "cup")[NAMES[1]]["rank"]
    assert (ended.folder / "term.zip").stat().st_mode & 0o077 == 0
    with zipfile.ZipFile(ended.folder / "term.zip") as archive:
        archive.extractall(ended.folder / "copy")
    for words in (["verify", "long"], ["rerun", "1"], ["gradebook", "cup"]):
        ended("--home", "copy", *words)
    assert "exists already" in ended("backup", "term.zip", status=2).stderr
    assert "does not end in .zip" in ended("backup", "term.tar", status=2).stderr
