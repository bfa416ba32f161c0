"""What a release stored still opens, and what it offered is still there."""

import csv
import json
import zipfile
from pathlib import Path

import pytest
import served
from harness import Shell
from served import PASSWORD, Person, ask_server, read_notes, server_surface, serving, until
from surface import answered_fields, ask, surface

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent
RELEASES = [path.parent for path in sorted(HERE.glob("*/home.zip"))]
SERVED = [path.parent for path in sorted(HERE.glob("*/served-home.zip"))]
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
each_server = pytest.mark.parametrize("release", SERVED, ids=lambda path: path.name)
# By release. The first counted the referee's moves in a forfeited match among the bot's points.
CORRECTED = {"e775a02": (".quits.points_per_deal", ".broken.points_per_deal")}


def unpacked(path, folder):
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder)
    return Shell(folder)


def released(path):
    """Its answers, by question."""
    with zipfile.ZipFile(path) as archive:
        return {words: archive.read(words).decode() for words in archive.namelist()}


def digests(release):
    return json.loads((release / "digests.json").read_text())


def promised(path):
    return set(path.read_text().splitlines())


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


def assert_same_answers(old, new, corrected=()):
    assert old.keys() == new.keys()
    for words, text in new.items():
        changed = differences(parsed(words, old[words]), parsed(words, text))
        assert not [path for path in changed if not path.endswith(corrected)], words


@each_release
def test_its_home_gives_the_same_answers_and_nothing_public_has_gone(release, tmp_path):
    arena, old = unpacked(release / "home.zip", tmp_path), released(release / "answers.zip")
    answers = {words: ask(tmp_path, words) for words in old}
    assert_same_answers(old, answers, CORRECTED.get(release.name, ()))
    assert promised(release / "surface.txt") - surface(tmp_path, answers) == set()
    versions = {row["bot"]: row["version"] for row in arena.standings("league")}
    assert versions == {"ada@1": 1, "ada": 2, "gone": 1} | dict.fromkeys(
        ["slip", "quits", "broken"]
    )


def test_a_changed_or_missing_value_would_be_noticed():
    rows = [{"bot": "ada", "elo": 1500.0, "wins": 3}]
    assert not list(differences(rows, [rows[0] | {"more": 1}]))
    assert set(differences(rows, [{"bot": "ada", "elo": 1501.0}])) == {".ada.elo", ".ada.wins"}


@each_release
def test_its_interrupted_event_resumes_to_the_same_digest(release, tmp_path):
    arena = unpacked(release / "home.zip", tmp_path)
    assert "unfinished" in arena("events").stdout
    arena("resume")
    assert arena("verify").stdout.split()[-1] == digests(release)["resumed"]


@each_release
def test_its_event_files_play_the_same_matches(release, tmp_path):
    """Between them they have every key."""
    arena, old = unpacked(release / "home.zip", tmp_path), released(release / "answers.zip")
    arena("withdraw", "gone", "--undo")
    for name in ("league", "gauntlet"):
        arena("run", f"{name}.yaml")
        assert arena("verify").stdout.split()[-1] == old[f"verify {name}"].split()[-1]


def test_the_demo_has_the_same_digest(arena):
    arena("demo")
    assert {arena("verify").stdout.split()[-1]} == {digests(one)["demo"] for one in RELEASES}


@each_server
def test_its_served_home_gives_the_same_answers_and_no_route_or_field_has_gone(release, tmp_path):
    unpacked(release / "served-home.zip", tmp_path)
    answers = {words: ask(tmp_path, words) for words in served.QUESTIONS}
    with serving(tmp_path) as (_, url):
        answers |= ask_server(url, read_notes(tmp_path))
        offered = server_surface(url, read_notes(tmp_path)) | answered_fields(answers)
    assert_same_answers(released(release / "served-answers.zip"), answers)
    assert promised(release / "served-surface.txt") - offered == set()


@each_server
def test_its_term_goes_on(release, tmp_path):
    unpacked(release / "served-home.zip", tmp_path)
    notes = read_notes(tmp_path)
    with serving(tmp_path) as (_, url):
        verdict = Person(url, notes["tokens"]["cy"]).verdict(notes["waiting"])
        assert (verdict["status"], verdict["bot"], verdict["version"]) == ("accepted", "Cy Test", 2)
        ada, visitor, admin = Person(url), Person(url), Person(url)
        ada.cookies.set("arena_session", notes["session"])
        assert "Everyone in your team" in ada.get("/me").text
        assert [one.get("/challenges/1").status_code for one in (ada, visitor)] == [200, 404]
        until(lambda: "Owls" in visitor.get("/final/index.html").text)
        visitor.send_form(notes["invitation"], password=PASSWORD)
        assert "Fay Test" in visitor.get("/me").text
        admin.send_form("/login", login="admin", password=PASSWORD)
        assert "published the final" in admin.get("/admin/actions").text
        assert ">benched<" in admin.get("/admin").text
