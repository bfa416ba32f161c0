"""Entries that come twice, are copies, are renamed, or lose a version."""

import json

import pytest
from classes import bot, import_files, packed
from courses import Course
from harness import bot_source

pytestmark = pytest.mark.slow
SHORT = "cycles: 1\nrules: {target: 1}\n"


def code(number):
    """No two numbers give copies."""
    return bot_source(top=f"NUMBER = {number}")


def listed(arena, *flags):
    bots = json.loads(arena("bots", "--format", "json", *flags).stdout)["bots"]
    return [f"{bot['name']}@{bot['version']}" for bot in bots]


def submit(arena, number, name="me"):
    return arena("submit", arena.write(f"{name}.py", code(number))).stdout


def test_a_version_that_is_added_by_its_number_replaces_no_other(arena):
    submit(arena, 1), submit(arena, 2)
    arena("run", arena.write("cup.yaml", f"{SHORT}bots: [me@2, me@1, sample:greedy]"))
    submit(arena, 3)
    arena("extend", "--add", "me@3")
    assert {row["bot"] for row in arena.standings()} == {"me@1", "me@2", "me@3", "greedy"}


def test_a_new_version_that_is_added_by_its_name_sits_beside_the_old(arena):
    submit(arena, 1)
    arena("run", arena.write("cup.yaml", f"{SHORT}bots: [me, sample:greedy, sample:random]"))
    submit(arena, 2)
    arena("extend", "--add", "me")
    assert {row["bot"] for row in arena.standings()} == {"me", "me@2", "greedy", "random"}


def test_a_withdrawn_bot_stays_out_until_it_has_new_code(arena):
    submit(arena, 1), submit(arena, 2)
    arena("withdraw", "me")
    assert "unchanged, and still withdrawn" in submit(arena, 2)
    assert "still withdrawn" in submit(arena, 1)
    assert listed(arena) == []
    assert "no longer withdrawn" in submit(arena, 4)
    assert listed(arena)[-1] == "me@4"


def test_submit_points_out_copies_and_says_only_what_needs_a_look(arena):
    arena.write("in/ada/bot.py", code(1))
    arena.write("in/copycat/bot.py", "# All my own work\n" + code(1).replace("Tested", "Mine"))
    arena.write("in/bea/bot.py", code(2))
    said = arena("submit", "in/ada", "in/bea", "in/copycat").stdout
    assert said.endswith("Look before you judge.\n  ada, copycat\n") and "plays" not in said
    [row] = json.loads(arena("submit", arena.write("late.py", code(2)), "--format", "json").stdout)[
        "entries"
    ]
    assert row["same_as"] == ["bea"]
    arena("withdraw", "copycat")
    assert "same code" not in arena("submit", "in/ada", "in/copycat", "sample:greedy").stdout


def test_a_dry_run_of_an_import_points_out_copies(arena):
    submit(arena, 3, "earlier")
    sent = {"A One": 1, "B Two": 1, "C Three": 2, "D Four": 3}
    download = packed("moodle", [(name, {"bot.py": code(one)}) for name, one in sent.items()])
    expected = {"A One": ["B Two"], "B Two": ["A One"], "C Three": [], "D Four": ["earlier"]}
    for flags in (["--dry-run"], []):
        rows = import_files(arena, download, *flags)
        assert {name: row["same_as"] for name, row in rows.items()} == expected


def test_without_one_version_the_one_before_is_the_latest(arena):
    submit(arena, 1), submit(arena, 2)
    assert "The latest is me@1." in arena("withdraw", "me@2").stdout
    assert listed(arena) == ["me@1"] and listed(arena, "--withdrawn") == ["me@2", "me@1"]
    arena("run", arena.write("a.yaml", f"{SHORT}bots: [submitted, sample:greedy, sample:random]"))
    rated = json.loads(arena("bots", "--withdrawn", "--format", "json").stdout)["bots"]
    assert {one["version"]: one["event"] for one in rated} == {1: "a", 2: None}
    assert "me@2 was withdrawn" in arena("match", "me@2", "me", "me", status=2).stderr
    assert "unchanged, and still withdrawn" in submit(arena, 2)
    assert listed(arena) == ["me@1"]
    assert "in place of me@1" in submit(arena, 3)
    assert "The latest is me@3." in arena("withdraw", "me@2", "--undo").stdout
    assert listed(arena) == ["me@1", "me@2", "me@3"]
    assert "no version 7" in arena("withdraw", "me@7", status=2).stderr
    assert "version 2" in arena("actions", "--format", "csv").stdout.splitlines()[-1]


def test_a_bot_with_no_version_left_is_out_until_it_is_brought_back(arena):
    submit(arena, 1)
    assert "no version left" in arena("withdraw", "me@1").stdout
    assert listed(arena) == []
    arena("withdraw", "me", "--undo")
    assert listed(arena) == ["me@1"]


def test_a_withdrawn_hand_in_gives_way_unless_it_has_played(tmp_path):
    course = Course(tmp_path)
    course.roster("1,Ann", "2,Ben", "3,Cy")
    course.import_marks("m1", {"1": "a1", "2": "b1", "3": "c1"})
    course.import_marks("m1", {"1": "a2", "2": "b2"})
    course("withdraw", "1@2"), course("withdraw", "Cy@1")
    course.import_marks("m1", {"1": "a2", "2": "b2"})
    course.hand_in(bot("a2"), "--for", "1", "--milestone", "m1")
    course.benchmark("first", "{milestone: m1}", cycles=1)
    assert course.played("first") == {"1": "a1", "2": "b2"}
    before = course.book("first")
    assert before["3"]["status"] == "withdrawn"
    course("withdraw", "Ben@2")
    assert course.book("first") == before
    course("withdraw", "Ann@2", "--undo")
    course.benchmark("second", "{milestone: m1}", cycles=1)
    assert course.played("second") == {"1": "a2", "2": "b1"}


def test_a_renamed_bot_keeps_its_results_and_its_entry_finds_it(arena):
    submit(arena, 1, "main")
    arena("run", arena.write("a.yaml", f"{SHORT}bots: [main, sample:greedy, sample:random]"))
    kept = arena("export").stdout, arena("verify").stdout.split()[-1]
    arena("rename", "main", "Night Owls")
    assert "Night Owls" in {row["bot"] for row in arena.standings()}
    assert (arena("export").stdout, arena("verify").stdout.split()[-1]) == kept
    assert submit(arena, 2, "main").startswith("Night Owls@2")
    other = arena.write("other/main.py", code(3))
    assert 'renamed "Night Owls"' in arena("submit", other, status=1).stdout
    arena("run", arena.write("b.yaml", f"{SHORT}bots: [main, main@1, sample:greedy]"))
    assert {row["bot"] for row in arena.standings()} == {"Night Owls", "Night Owls@1", "greedy"}
    assert "Night Owls is now main" in arena("rename", "Night Owls", "main").stdout


def test_a_name_that_could_mean_another_is_refused(tmp_path):
    course = Course(tmp_path)
    course.roster("501,Ann", "502,Ben")
    course.import_marks("m1", {"501": "a", "502": "b"})
    submit(course, 1)
    course.benchmark("first", "{milestone: m1}", cycles=1)
    public = course.book()["502"]["public_name"]
    for old in ("me", "501"):
        for taken in (public, "ben", "502", "greedy", "sample:x", "submitted", "x@2"):
            assert "is taken" in course("rename", old, taken, status=1).stderr
        assert "empty" in course("rename", old, "", status=2).stderr
        course("rename", old, f"Owl {old}")
    assert listed(course) == ["Ben@1", "Owl 501@1", "Owl me@1"]
    assert course.book()["501"]["bot"] == course.book()["501"]["public_name"] == "Owl 501"
    assert "no submitted bot" in course("rename", "nobody", "x", status=2).stderr
