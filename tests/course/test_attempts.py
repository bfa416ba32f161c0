"""A download with several attempts gives the grades that importing each in its turn would."""

import json

import pytest
from classes import bot
from terms import code_of

DUE = "deadline: 2020-01-10 20:00 UTC\nlate_per_day: 0.1\n"
BROKEN = "def ("
M1 = ("--milestone", "m1")


def blackboard(user, day, source):
    return {f"Task_{user}_attempt_2020-01-{day}-09-00-00_bot.py": source}


def autolab(number, source):
    return {f"a@example.org_{number}_bot.py": source}


def graded(course, more=DUE):
    course.benchmark("run", "{milestone: m1}", more)
    return {
        id: (code_of(row["hash"]), row["penalty"]) if row["status"] == "accepted" else row["status"]
        for id, row in course.book().items()
    }


def entries(course, files, *flags, status=0):
    said = course.download(files, "--format", "json", *flags, status=status)
    return [(one["status"], one["version"]) for one in json.loads(said.stdout)["entries"]]


def test_the_rule_chooses_among_timed_attempts(course):
    course.roster("a,Ann", "b,Bob", "c,Cat", "d,Dan")
    ann, bob = bot("ann"), bot("bob")
    lasts = {"a": (11, BROKEN), "b": (25, bob), "c": (11, ann), "d": (11, bob)}
    files = {}
    for user, last in lasts.items():
        files |= blackboard(user, 10, ann) | blackboard(user, *last)
    found = [("refused", None), ("accepted", 2), ("accepted", 1), ("accepted", 2)]
    assert entries(course, files, *M1, "--dry-run", status=1) == found
    assert entries(course, files, *M1, status=1) == found
    again = [("refused", None), ("unchanged", 2), ("unchanged", 1), ("unchanged", 2)]
    assert entries(course, files, *M1, status=1) == again
    assert graded(course) == {"a": ("ann", 0), "b": ("ann", 0), "c": ("ann", 0), "d": ("bob", 0.1)}


@pytest.mark.slow
def test_a_late_attempt_that_changes_only_its_report_costs_nothing(course):
    course.roster("a,Ann")
    files = {}
    for day in (10, 11):
        files |= blackboard("a", day, bot("ann"))
        files[f"Task_a_attempt_2020-01-{day}-09-00-00_README.md"] = f"Written on day {day}"
    assert entries(course, files, *M1) == [("accepted", 1)]
    course.benchmark("run", "{milestone: m1}", DUE)
    assert course.book()["a"]["penalty"] == 0


@pytest.mark.slow
def test_a_download_that_is_given_its_milestone_afterwards_brings_every_attempt(course):
    course.roster("a,Ann")
    files = blackboard("a", 10, bot("ann")) | blackboard("a", 25, bot("bob"))
    course.download(files)
    assert entries(course, files, *M1) == [("unchanged", 2)]
    assert graded(course) == {"a": ("ann", 0)}


@pytest.mark.slow
def test_an_earlier_attempt_may_come_in_a_later_download(course):
    course.roster("a,Ann")
    course.download(blackboard("a", 25, bot("bob")), *M1)
    course.download(blackboard("a", 10, bot("ann")) | blackboard("a", 25, bot("bob")), *M1)
    assert graded(course) == {"a": ("ann", 0)}


@pytest.mark.slow
@pytest.mark.parametrize(("last", "status", "counts"), [(bot("bob"), 0, "bob"), (BROKEN, 1, "ann")])
def test_attempts_with_no_times_count_in_the_sites_order(course, last, status, counts):
    course.roster("a@example.org,Ann")
    files = autolab(10, last) | autolab(9, bot("ann")) | autolab(2, bot("cat"))
    course.download(files, *M1, status=status)
    course.download(files | autolab(1, bot("draft")), *M1, status=status)
    assert graded(course) == {"a@example.org": (counts, 0)}


@pytest.mark.slow
def test_last_milestones_attempts_are_no_hand_ins_for_this_one(course):
    course.roster("a@example.org,Ann")
    course.download(autolab(1, bot("ann")), "--milestone", "m0")
    course.download(autolab(1, bot("ann")) | autolab(2, BROKEN), *M1, status=1)
    course.roster("a@example.org,Ann", "b,Bob")
    course.import_marks("m1", {"b": "bob"})
    assert graded(course)["a@example.org"] == "refused"


@pytest.mark.slow
@pytest.mark.parametrize("bobs", ["ann", "bob"])
@pytest.mark.parametrize("has_times", [True, False])
def test_members_keep_what_they_sent_when_their_team_was_a_mistake(course, has_times, bobs):
    course.roster("a,Ann,Reds", "b,Bob,Reds")
    files = {"in/a/bot.py": bot("ann"), "in/b/bot.py": bot(bobs)}
    if has_times:
        files = blackboard("a", "09", bot("ann")) | blackboard("b", 10, bot(bobs))
    is_unclear = not has_times and bobs != "ann"
    assert len(entries(course, files, *M1, status=int(is_unclear))) == 1
    course.roster("a,Ann", "b,Bob", flags=["--since", "m1"])
    if is_unclear:
        course.download(files, *M1)
    assert graded(course) == {"a": ("ann", 0), "b": (bobs, 0)}
