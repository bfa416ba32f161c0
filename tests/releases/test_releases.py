"""What a release stored still opens, and what it offered is still there."""

import csv
import json
import re
import zipfile
from pathlib import Path

import pytest
from harness import Shell
from surface import QUESTIONS, ask, surface

pytestmark = pytest.mark.slow
RELEASE = Path(__file__).with_name("e775a02")
DIGESTS = json.loads((RELEASE / "digests.json").read_text())
# The release counted the referee's moves in a forfeited match among the bot's points.
CORRECTED = re.compile(r"\.(quits|broken)\.points_per_deal$")


def unpacked(folder):
    with zipfile.ZipFile(RELEASE / "home.zip") as archive:
        archive.extractall(folder)
    return Shell(folder)


def released(words):
    with zipfile.ZipFile(RELEASE / "answers.zip") as archive:
        return archive.read(words).decode()


def parsed(words, text):
    if words.endswith("csv"):
        rows = csv.DictReader(text.lstrip("\ufeff").splitlines())
        return [{key: number_or_text(cell) for key, cell in row.items()} for row in rows]
    return list(map(json.loads, text.splitlines())) if "json" in words else text


def number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def differences(old, new, path=""):
    """Fields may be added, and a title or a note may be reworded."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() - {"title", "notes"}:
            yield from differences(old[key], new.get(key, "missing"), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new, strict=True)):
            name = pair[0].get("bot", number) if isinstance(pair[0], dict) else number
            yield from differences(*pair, f"{path}.{name}")
    elif new != (pytest.approx(old) if isinstance(old, float) else old):
        yield path


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    arena = unpacked(tmp_path_factory.mktemp("release"))
    arena.answers = {words: ask(arena.folder, words) for words in QUESTIONS}
    return arena


def test_its_home_gives_the_same_answers_and_nothing_public_has_gone(old):
    for words, text in old.answers.items():
        changed = differences(parsed(words, released(words)), parsed(words, text))
        assert not [path for path in changed if not CORRECTED.search(path)], words
    promised = set((RELEASE / "surface.txt").read_text().splitlines())
    assert promised - surface(old.folder, old.answers) == set()


def test_a_changed_or_missing_value_would_be_noticed():
    rows = [{"bot": "ada", "elo": 1500.0, "wins": 3}]
    assert not list(differences(rows, [rows[0] | {"more": 1}]))
    assert set(differences(rows, [{"bot": "ada", "elo": 1501.0}])) == {".ada.elo", ".ada.wins"}


def test_its_interrupted_event_resumes_to_the_same_digest(tmp_path):
    arena = unpacked(tmp_path)
    assert "unfinished" in arena("events").stdout
    arena("resume")
    assert arena("verify").stdout.split()[-1] == DIGESTS["resumed"]


def test_its_event_files_play_the_same_matches(tmp_path):
    """Between them they have every key."""
    arena = unpacked(tmp_path)
    arena("withdraw", "gone", "--undo")
    for name in ("league", "gauntlet"):
        arena("run", f"{name}.yaml")
        assert arena("verify").stdout.split()[-1] == released(f"verify {name}").split()[-1]


def test_the_demo_has_the_same_digest(arena):
    arena("demo")
    assert arena("verify").stdout.split()[-1] == DIGESTS["demo"]


def test_its_entrants_get_their_versions(old):
    versions = {row["bot"]: row["version"] for row in old.standings("league")}
    assert versions == {"ada@1": 1, "ada": 2, "gone": 1} | dict.fromkeys(
        ["slip", "quits", "broken"]
    )
