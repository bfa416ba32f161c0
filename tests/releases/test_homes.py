"""What a release's commands stored still opens, and plays on."""

import json

import pytest
from asking import ask
from kept import (
    ELO,
    HERE,
    RELEASES,
    assert_same_answers,
    differences,
    each_release,
    released,
    unpacked,
)

# By release. The first counted the referee's moves in a forfeited match among the bot's points.
CORRECTED = {"e775a02": (".quits.points_per_deal", ".broken.points_per_deal")}
AFTER_CUTS = {
    "6754e08": {
        "results league --all --format json": ELO,
        "bots --withdrawn --format json": (".bots.1.elo", ".bots.3.elo", ".bots.9.elo"),
        "results cup --format json": ELO,
        "gradebook cup --format json": (
            *ELO,
            ".Cy Test.baselines.lowest",
        ),
        "gradebook cup --format csv": (
            *ELO,
            ".Cy Test.vs lowest",
        ),
    }
}


def digests(release):
    return json.loads((release / "digests.json").read_text())


@each_release
def test_its_home_gives_the_same_answers(release, tmp_path):
    arena, old = unpacked(release / "home.zip", tmp_path), released(release / "answers.zip")
    answers = {words: ask(tmp_path, words) for words in old}
    assert_same_answers(old, answers, CORRECTED.get(release.name, ()), AFTER_CUTS.get(release.name))
    versions = {row["bot"]: row["version"] for row in arena.standings("league")}
    assert versions == {"ada@1": 1, "ada": 2, "gone": 1} | dict.fromkeys(
        ["slip", "quits", "broken"]
    )


def test_the_elo_that_a_release_gave_after_cuts_is_now_the_score(tmp_path):
    unpacked(HERE / "6754e08/home.zip", tmp_path)
    words = "results league --all --format json"
    old = json.loads(released(HERE / "6754e08/answers.zip")[words])["standings"]
    new = json.loads(ask(tmp_path, words))
    assert [row["score"] for row in new["standings"]] == pytest.approx([row["elo"] for row in old])
    assert new["notes"][0].startswith("Score decides the order")


def test_a_stored_course_takes_a_late_entry(tmp_path):
    def marks():
        students = json.loads(ask(tmp_path, "gradebook m1 --format json"))["students"]
        return {row["id"]: row["mark"] for row in students}

    unpacked(HERE / "6754e08/home.zip", tmp_path)
    before = {"001": 5, "002": 5, "003": 4, "004": 5, "005": 0, "006": 4.5}
    before |= {"007": 0, "008": 0, "009": 0}
    assert marks() == before
    ask(tmp_path, "submit fay.py --for 008 --milestone m1 --at '2025-02-06 12:00 UTC'")
    ask(tmp_path, "extend m1 --add 008")
    assert marks() == before | {"008": 3.5}
    ask(tmp_path, "verify m1")


def test_a_changed_or_missing_value_would_be_noticed():
    rows = [{"bot": "ada", "elo": 1500.0, "wins": 3}]
    assert not list(differences(rows, [rows[0] | {"more": 1}]))
    assert set(differences(rows, [{"bot": "ada", "elo": 1501.0}])) == {".ada.elo", ".ada.wins"}


@pytest.mark.slow
@each_release
def test_its_interrupted_event_resumes_to_the_same_digest(release, tmp_path):
    arena = unpacked(release / "home.zip", tmp_path)
    assert "unfinished" in arena("events").stdout
    arena("resume")
    assert arena("verify").stdout.split()[-1] == digests(release)["resumed"]


@pytest.mark.slow
@each_release
def test_its_event_files_play_the_same_matches(release, tmp_path):
    """Between them they have every key."""
    arena, old = unpacked(release / "home.zip", tmp_path), released(release / "answers.zip")
    arena("withdraw", "gone", "--undo")
    for name in ("league", "gauntlet"):
        arena("run", f"{name}.yaml")
        assert arena("verify").stdout.split()[-1] == old[f"verify {name}"].split()[-1]


@pytest.mark.slow
def test_their_demo_has_the_same_digest(arena):
    arena("run", HERE / "demo.yaml")
    assert {arena("verify").stdout.split()[-1]} == {digests(one)["demo"] for one in RELEASES}
