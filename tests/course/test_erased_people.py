"""One who was erased is known again, though the home holds no word of theirs."""

import json

import pytest
from classes import SITES, bot, packed, roster
from traces import traces

pytestmark = pytest.mark.slow
NAMES = ["Ann Archer", "Zelda Quimby"]
HERS = r"zelda|quimby|(?<!ed)u_1|77101"


def week(site, number=1, names=NAMES):
    return packed(site, [(name, {"bot.py": bot(at)}) for at, name in enumerate(names)], number)


def bots(course):
    return [one["name"] for one in json.loads(course("bots", "--format", "json").stdout)["bots"]]


@pytest.mark.parametrize("site", SITES)
def test_a_download_does_not_bring_them_back_but_a_roster_does(course, site):
    course("roster", course.write("list.csv", roster(NAMES)))
    course.download(week(site))
    assert traces(course.home, HERS)
    course("erase", "77101", "--yes")
    for number in (1, 2):
        assert "Passed over, as erased" in course.download(week(site, number)).stderr
    assert bots(course) == ["Ann Archer"] and not traces(course.home, HERS)
    assert "Zelda Quimby (id 77101) was erased" in " ".join(
        course("roster", "list.csv").stdout.split()
    )
    assert "erased" not in course.download(week(site)).stderr + course("roster", "list.csv").stdout
    assert bots(course) == NAMES


def test_one_who_was_never_imported_is_passed_over_too(course):
    course("roster", course.write("list.csv", roster(NAMES)))
    course("erase", "77101", "--yes")
    for site in ("moodle", "github"):
        assert "as erased" in course.download(week(site), "--dry-run").stderr


def test_one_who_was_on_no_roster_is_known_by_name(course):
    course.download(week("moodle"))
    course("erase", NAMES[1], "--yes")
    assert "as erased" in course.download(week("moodle", 2)).stderr
    assert "was erased" in course("roster", course.write("list.csv", roster(NAMES))).stdout


def test_a_namesake_is_not_taken_for_them_nor_given_their_code(course):
    twins = ["Ann Archer"] * 2
    course.roster("1,Ann Archer,100", "2,Ann Archer,101", header="id,name,alias")
    course.download(week("moodle", names=twins))
    course("erase", "2", "--yes")
    only_hers = dict([list(week("moodle", names=twins).items())[1]])
    said = course.download(only_hers, "--format", "json")
    assert "as erased" in said.stderr and json.loads(said.stdout)["entries"] == []
    assert "erased" not in course.download(week("moodle", 2, twins[:1])).stderr
    assert "erased" not in course.roster("3,Ann Archer").stdout


def test_a_stranger_of_the_same_name_with_another_key_is_taken_in(course):
    course.download({"archerann_501_9001_bot.py": bot("one")}, "--from", "canvas")
    course("erase", "501", "--yes")
    course.download({"archerann_502_9002_bot.py": bot("other")}, "--from", "canvas")
    assert bots(course) == ["archerann"]


def test_what_they_sent_with_another_stays_the_others(course):
    people = [{":name": name, ":sid": 77100 + at} for at, name in enumerate(NAMES)]
    files = {"submission_1/bot.py": bot("both")}
    files["submission_metadata.yml"] = json.dumps({"submission_1": {":submitters": people}})
    course.download(files)
    course("erase", "77101", "--yes")
    before = bots(course)
    assert "as erased" in course.download(files).stderr
    assert bots(course) == before and not traces(course.home, HERS)


def test_the_reason_loses_every_part_of_their_name(course):
    course.roster("7,José Núñez-Vega", "8,Ben Baker")
    course("erase", "7", "--yes", "--why", "NUNEZ, José (7) wrote to Ben Baker on 17 May")
    last = json.loads(course("actions", "--format", "json").stdout)["actions"][-1]
    assert last["why"] == "erased, erased (erased) wrote to Ben Baker on 17 May"


def test_an_upload_that_could_be_a_namesakes_still_has_to_be_decided(course):
    course.roster("1,Ann Archer", "77102,ANN ARCHER", "3,Cat Cole")
    files = week("moodle", names=["ANN ARCHER", "Cat Cole"])
    course.download(files, "--milestone", "m1", status=1)
    course.benchmark("run", "{milestone: m1}")
    course("erase", "77102", "--yes")
    row = course.book()["1"]
    assert (row["status"], row["mark"]) == ("unclear", None) and "erased" in row["reason"]
    assert not traces(course.home, "77102|_100_")
    course("erase", "1", "--yes")
    assert not traces(course.home, "archer")


def test_that_upload_is_not_given_to_the_other_when_it_comes_again(course):
    course.roster("1,Ann Archer", "2,Ann Archer")
    files = week("moodle", names=["Ann Archer"])
    course.download(files, "--milestone", "m1", status=1)
    course("erase", "2", "--yes")
    for _ in range(2):
        said = course.download(files, "--milestone", "m1", status=1)
        assert 'add "100"' in " ".join(said.stdout.split())
    assert bots(course) == [] and not traces(course.home, "_100_")
    course.roster("1,Ann Archer,100", header="id,name,alias")
    course.download(files, "--milestone", "m1")
    assert bots(course) == ["Ann Archer"]
