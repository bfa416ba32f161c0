"""With no server, each correction gives the grade that the rule says."""

import sqlite3
import zipfile
from contextlib import closing

import pytest
from classes import bot
from courses import Course
from harness import ROOT
from terms import code_of

ANN, BOB, CAT, GUS = "1,Ann Archer", "2,Bob Baker", "3,Cat Cole", "4,Gus Grey"
DUE = "deadline: 2020-01-10 20:00 UTC\nlate_per_day: 0.1\n"


def hand_in(course, id, mark, at):
    said = course.hand_in(bot(mark), "--for", id, "--milestone", "m1", "--at", at).stdout
    return " ".join(said.split())


def graded(course, event="m1", more=None):
    """By id: the code that each is graded on, with any penalty; or else their status."""
    if more is not None:
        course.benchmark(event, "{milestone: m1}", more)
    return {
        id: (code_of(row["hash"]), row["penalty"]) if row["status"] == "accepted" else row["status"]
        for id, row in course.book(event).items()
    }


def test_new_pairs_hold_only_for_what_is_open_unless_they_are_a_correction(course):
    course.roster(f"{ANN},Reds", f"{BOB},Reds", f"{CAT},Blues", f"{GUS},Blues")
    course.import_marks("m1", {"Ann Archer": "ann", "Cat Cole": "cat"})
    pairs = (f"{ANN},Reds", f"{BOB},Blues", f"{CAT},Blues", f"{GUS},Reds")
    said = course.roster(*pairs)
    assert "keep the teams that they had: m1" in " ".join((said.stdout + said.stderr).split())
    ann, cat = ("ann", 0), ("cat", 0)
    assert graded(course, more="") == {"1": ann, "2": ann, "3": cat, "4": cat}
    for _ in range(2):
        course.roster(*pairs, flags=["--since", "m1"])
        assert graded(course) == {"1": ann, "2": cat, "3": cat, "4": ann}
    assert "m9" in course.roster(*pairs, flags=["--since", "m9"], status=2).stderr


def test_the_first_roster_gives_a_team_what_a_member_handed_in(course):
    course.import_marks("m1", {"Ann Archer": "ann"})
    course.roster(f"{ANN},Reds", f"{BOB},Reds")
    assert graded(course, more="") == {"1": ("ann", 0), "2": ("ann", 0)}


def test_members_different_code_in_no_order_is_unclear_until_one_is_handed_in(course):
    course.import_marks("m1", {"Ann Archer": "ann", "Bob Baker": "bob", "Cat Cole": "cat"})
    course.roster(f"{ANN},Reds", f"{BOB},Reds", CAT)
    assert graded(course, more="") == {"1": "unclear", "2": "unclear", "3": ("cat", 0)}
    assert course.book()["1"]["mark"] is None
    for mark in ("ann", "bob"):  # the first is a mistake
        assert "It decides that" in hand_in(course, "1", mark, "2020-01-10 12:00 UTC")
    course("extend", "m1", "--add", "2")
    assert graded(course)["1"] == ("bob", 0)


def test_an_open_extension_gives_no_mark_and_its_hand_in_can_be_played_at_once(course):
    course.roster(ANN, BOB)
    hand_in(course, "1", "ann", "2020-01-10 12:00 UTC")
    assert graded(course, more=DUE + "extensions: {2: 2999-01-01 0:00 UTC}")["2"] == "not due"
    assert course.book()["2"]["mark"] is None
    hand_in(course, "2", "bob", "2020-02-01 12:00 UTC")
    assert graded(course)["2"] == "not in event"
    course("extend", "m1", "--add", "2")
    assert graded(course)["2"] == ("bob", 0)


def test_what_is_late_and_what_cannot_make_one_late(course):
    course.roster(ANN, BOB, CAT, GUS)
    for id in "123":
        hand_in(course, id, "ann", "2020-01-10 20:00:30 UTC")
    course.benchmark("m1", "{milestone: m1}", DUE)
    assert "counts for m1 already" in hand_in(course, "1", "ann", "2020-01-11 12:00 UTC")
    assert "too late to earn anything" in hand_in(course, "2", "bob", "2020-01-23 12:00 UTC")
    assert "that was sent later" in hand_in(course, "3", "cat", "2020-01-09 12:00 UTC")
    assert "1 day late, which costs 10%" in hand_in(course, "4", "ann", "2020-01-10 20:01 UTC")
    assert graded(course) == {**dict.fromkeys("123", ("ann", 0)), "4": ("ann", 0.1)}


@pytest.mark.parametrize(
    ("due", "sent"), [("2020-10-31", "2020-11-01 19:30"), ("2020-03-07", "2020-03-08 20:00")]
)
def test_late_days_go_by_the_clock_on_the_wall(course, due, sent):
    course.roster(ANN, BOB)
    hand_in(course, "1", "ann", f"{sent} America/New_York")
    hand_in(course, "2", "bob", f"{sent[:10]} 20:01 America/New_York")
    terms = f"deadline: {due} 20:00 America/New_York\nlate_per_day: 0.1"
    assert graded(course, more=terms) == {"1": ("ann", 0.1), "2": ("bob", 0.2)}


def test_a_disqualification_holds_through_late_entries_and_new_runs(course):
    course.roster(ANN, BOB)
    course.import_marks("m1", {"Ann Archer": "ann", "Bob Baker": "bob"})
    course.benchmark("m1", "{milestone: m1}")
    course("disqualify", "1", "--why", "copied")
    hand_in(course, "1", "cat", "2020-01-10 12:00 UTC")
    course("extend", "m1", "--add", "1")
    assert graded(course)["1"] == graded(course, "again", "")["1"] == "disqualified"
    course("disqualify", "1", "--event", "m1", "--undo")
    course("extend", "again", "--add", "1")
    assert graded(course, "again")["1"] == ("cat", 0)


@pytest.mark.parametrize(
    "shown",
    [None, ("feedback", "--out", "pages"), ("site", "--out", "site"), ("export", "--public")],
)
def test_new_code_gets_fresh_cards_once_the_class_may_have_seen_them(course, shown):
    def cards(name):
        theirs = (one for one in course.records("m1") if name in one["seats"])
        return [record["deals"][0]["cards"] for record in theirs]

    course.roster(ANN, BOB, CAT)
    hand_in(course, "1", "ann", "2020-01-10 12:00 UTC")
    course.benchmark("m1", "{milestone: m1}")
    if shown:
        course(*shown)
    hand_in(course, "2", "bob", "2020-01-10 12:00 UTC")
    hand_in(course, "3", "ann", "2020-01-10 12:00 UTC")
    course("extend", "m1", "--add", "2", "--add", "3")
    assert cards("Cat Cole") == cards("Ann Archer")
    assert (cards("Bob Baker") != cards("Ann Archer")) == bool(shown)
    course("verify", "m1")


def test_code_that_counts_again_has_its_result_back(course):
    course.roster(ANN, BOB)
    hand_in(course, "1", "ann", "2020-01-10 12:00 UTC")
    course.benchmark("m1", "{milestone: m1}", DUE)
    digest = course("verify", "m1").stdout
    first = course.records("m1")
    hand_in(course, "1", "bob", "2020-01-10 13:00 UTC")
    course("extend", "m1", "--add", "1")
    assert course.records("m1")[: len(first)] == first and course("verify", "m1").stdout != digest
    hand_in(course, "1", "ann", "2020-01-10 14:00 UTC")
    assert graded(course)["1"] == ("ann", 0)
    assert [(row["bot"], row["version"]) for row in course.standings() if row["rank"]] == [
        ("Ann Archer", 1)
    ]


def test_a_download_that_version_2_of_the_store_imported_is_known_when_it_comes_again(tmp_path):
    """That kept no digests. Its week 1 comes again after a team has formed and week 2 is in."""
    with zipfile.ZipFile(ROOT / "tests/releases/b8a81c3/home.zip") as archive:
        archive.extractall(tmp_path)
    course = Course(tmp_path)
    course.roster("91,Zoe Zed", "92,Yan Young")
    week = {"Zoe Zed_101_assignsubmission_file/bot.py": bot("ann")}
    course.download(week)
    course.roster("91,Zoe Zed,Reds", "92,Yan Young,Reds")
    course.download({"Zoe Zed_201_assignsubmission_file/bot.py": bot("bob")})
    with closing(sqlite3.connect(course.home / "arena.db")) as database, database:
        database.execute("DELETE FROM imported")
    before = course("bots", "--format", "json").stdout
    assert "1 unchanged" in course.download(week).stdout
    assert course("bots", "--format", "json").stdout == before


def test_one_whose_only_upload_was_refused_is_no_namesake_of_themselves(course):
    course.download({"Ann Archer_101_assignsubmission_file/bot.py": "broken ("}, status=1)
    course.roster(ANN)
    assert "Ann Archer@1" in hand_in(course, "1", "ann", "2020-01-10 12:00 UTC")
