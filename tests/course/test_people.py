"""Names are corrected and students come and go, and each is still graded on their own code."""

import json
import stat
import zipfile

import pytest
from classes import bot, zipped
from courses import QUICK, Course

pytestmark = pytest.mark.slow
ANN, BEN, CY = "1,Ann Archer", "2,Ben Baker", "3,Cy Cole"


def pages(course, event):
    out = course.folder / f"pages-{len(list(course.folder.glob('pages-*')))}"
    course("feedback", event, "--out", out)
    return {path.name: path.read_text() for path in out.iterdir()}


def test_a_team_keeps_its_bot_when_its_name_is_corrected(course):
    course.roster(f"{ANN},Rdes", f"{BEN},Rdes", CY)
    course.import_marks("m1", {"Ann Archer": "reds", "Cy Cole": "cy"})
    said = course.roster(f"{ANN},Reds", f"{BEN},Reds", CY).stdout
    assert "The team Rdes is now called Reds" in said
    course.benchmark("m1", "{milestone: m1}")
    assert course.played("m1") == {"1": "reds", "2": "reds", "3": "cy"}
    assert course.book()["2"]["bot"] == "Reds"


def test_a_later_roster_or_import_changes_no_gradebook_or_feedback(course):
    course.roster(f"{ANN},Reds", f"{BEN},Reds", CY, "4,Dee Dunn")
    course.import_marks("m1", {"Ann Archer": "reds", "Cy Cole": "cy"})
    course.benchmark("m1", "{milestone: m1}")
    before = course.book("m1"), pages(course, "m1")
    course.roster(ANN, f"{BEN},Blues", "4,Dee Dunn,Blues", "5,Eve East", flags=["--replace"])
    course.import_marks("m2", {"Ann Archer": "ann 2", "Dee Dunn": "blues", "Eve East": "eve"})
    assert (course.book("m1"), pages(course, "m1")) == before
    course.benchmark("m2", "{milestone: m2}")
    assert course.played("m2") == {"1": "ann 2", "2": "blues", "4": "blues", "5": "eve"}


@pytest.mark.parametrize("named", [True, False], ids=["with milestones", "without"])
def test_of_an_old_download_that_comes_again_only_the_new_upload_counts(course, named):
    def week(number, marks):
        files = {
            f"{name}_{number}0{n}_assignsubmission_file/bot.py": bot(mark)
            for n, (name, mark) in enumerate(marks.items())
        }
        course.download(files, *(["--milestone", f"m{number}"] if named else []))

    course.roster(ANN, BEN, CY)
    week(1, {"Ann Archer": "ann 1", "Ben Baker": "ben 1"})
    week(2, {"Ann Archer": "ann 2", "Ben Baker": "ben 2"})
    week(1, {"Ann Archer": "ann 1", "Ben Baker": "ben 1", "Cy Cole": "cy 1"})
    course.benchmark("now")
    assert course.played("now") == {"1": "ann 2", "2": "ben 2", "3": "cy 1"}


def test_a_hand_in_for_an_earlier_milestone_does_not_displace_a_later(course):
    course.roster(ANN, BEN)
    course.import_marks("m1", {"Ben Baker": "ben 1"})
    course.import_marks("m2", {"Ann Archer": "ann 2"})
    course.hand_in(bot("ann 1"), "--for", "1", "--milestone", "m1")
    course.benchmark("now")
    course.benchmark("m1", "{milestone: m1}")
    assert (course.played("now")["1"], course.played("m1")["1"]) == ("ann 2", "ann 1")


def test_a_dry_run_of_an_import_changes_nothing(course):
    course.roster(ANN, BEN)
    course.import_marks("m1", {"Ann Archer": "ann 1"})
    before = course("bots", "--format", "json").stdout
    marks = {"Ann Archer": "ann 2", "Ben Baker": "ben"}
    foreseen = course.import_marks("m1", marks, "--dry-run", "--format", "json").stdout
    assert course("bots", "--format", "json").stdout == before
    assert course.import_marks("m1", marks, "--format", "json").stdout == foreseen


def test_submit_with_a_students_id_or_name_goes_to_their_bot(course):
    course.roster("1,Ann Acher", f"{BEN},Reds", f"{CY},Reds", "4,Sam Lee", "5,Sam Lee")
    course.import_marks("m1", {"Ann Acher": "old", "Reds": "old reds", "4": "first sam"})
    course.roster(ANN, f"{BEN},Reds", f"{CY},Reds", "4,Sam Lee", "5,Sam Lee")
    course.hand_in(bot("by name"), "--name", "Ann Archer")
    course.hand_in(bot("by member"), "--name", "Cy Cole")
    course.hand_in(bot("by id"), "--name", "5")
    assert "4, 5" in course.hand_in(bot("either"), "--name", "Sam Lee", status=2).stderr
    course.benchmark("now")
    reds = {"2": "by member", "3": "by member"}
    assert course.played("now") == {"1": "by name", "4": "first sam", "5": "by id"} | reds
    assert len(course.standings()) == 4 + 2


def test_a_hand_in_after_the_deadline_is_late_but_for_an_extension(course):
    course.roster(ANN, BEN, CY)
    for id in "12":
        course.hand_in(bot(id), "--name", id)
    course.hand_in(bot("3"), "--for", "3", "--at", "2020-01-02 01:30 Europe/Berlin")
    course.benchmark(
        "now", more="deadline: 2020-01-01 23:00 UTC\nextensions: {2: 2999-01-01 0:00 UTC}"
    )
    book = course.book()
    assert [row["late"] for row in book.values()] == [True, False, True]
    assert [book[id]["hours_late"] for id in "23"] == [0, 1.5]


def test_a_dropped_student_is_in_no_later_event_until_they_are_back(course):
    course.roster(f"{ANN},Reds", f"{BEN},Reds", CY)
    course.import_marks("m1", {"Reds": "reds", "Cy Cole": "cy"})
    assert "Cy Cole (id 3) is dropped" in course.roster(f"{ANN},Reds", flags=["--replace"]).stdout
    assert "was dropped" in course.hand_in(bot("spite"), "--for", "2", status=2).stderr
    assert [line.split(",")[0] for line in course("invite").stdout.splitlines()[1:]] == ["1"]
    course.benchmark("few")
    assert list(course.book()) == ["1"]
    course.roster(f"{ANN},Reds", f"{BEN},Reds", CY, flags=["--replace"])
    course.benchmark("all")
    assert course.played("all") == {"1": "reds", "2": "reds", "3": "cy"}


def test_a_section_is_graded_alone(course):
    course.roster(f"{ANN},,Beginners", f"{BEN},,Advanced", f"{CY},,Beginners")
    course.import_marks("m1", {"Ann Archer": "ann", "Ben Baker": "ben"})
    course.benchmark("m1", "{milestone: m1, section: beginners}")
    found = [(row["status"], row["mark"]) for row in course.book().values()]
    assert found == [("accepted", 0), ("not in event", None), ("no entry", 0)]
    course.write("slip.yaml", "bots: [{section: Beginers}, sample:greedy, sample:lowest]")
    assert "Beginners" in course("run", "slip.yaml", status=2).stderr


def test_a_corrected_name_shows_in_later_events_and_the_old_one_still_finds_it(course):
    course.roster("1,Ann Acher")
    course.import_marks("m1", {"Ann Acher": "ann"})
    course.roster(ANN)
    course.benchmark("new")
    assert "Ann Archer" in [row["bot"] for row in course.standings()]
    course.benchmark("old", "Ann Acher")
    assert course.book()["1"]["status"] == "accepted"


def test_an_id_names_a_person_everywhere(course):
    course.roster("0075,Ann Archer", BEN)
    course.hand_in(bot("ann", "print('from ann')"), "--for", "0075")
    course.benchmark("cup", '"0075"')
    assert "from ann" in course("logs", "0075").stdout
    assert "Ann Archer" in course("results", "--bot", "0075").stdout
    course("disqualify", "0075", "--why", "copied")
    row = course.book()["0075"]
    assert (row["status"], row["reason"], row["mark"]) == ("disqualified", "copied", 0)
    course("withdraw", "0075")


def test_bots_with_no_authors_each_have_a_row(course):
    sent = [course.write(f"inbox/{name}.py", bot(name)) for name in ("ann", "ben")]
    course("submit", *sent, "--event", "quick.yaml")
    course("run", course.write("cup.yaml", f"{QUICK}cycles: 1\nbots: [submitted, sample:greedy]"))
    assert course.played("cup") == {"ann": "ann", "ben": "ben"}


def test_brightspace_and_autolab_count_each_students_last_attempt(course):
    course.roster(f"{ANN},a@example.edu", f"{BEN},b@example.edu", header="id,name,email")
    attempts = {
        "51-7 - Ann Archer - Sep 9, 2026 1005 AM/bot.py": bot("ann first"),
        "51-7 - Ann Archer - Sep 23, 2026 926 PM/bot.py": bot("ann last"),
        "51-7 - Ann Archer - Sep 23, 2026 1159 AM/bot.py": bot("ann second"),
        "index.html": "<html></html>",
    }
    course.download(attempts)
    course.download(
        {f"b@example.edu_{n}_handin.zip": zipped({"bot.py": bot(f"ben {n}")}) for n in (9, 10)}
    )
    course.benchmark("cup", more="deadline: 2026-09-23 21:00 America/Toronto")
    assert course.played("cup") == {"1": "ann last", "2": "ben 10"}
    assert course.book()["1"]["handed_in"] == "2026-09-23T21:26:00-04:00"


def test_a_download_of_another_class_is_refused(course):
    course.roster(ANN, BEN, CY)
    files = {
        f"Stranger {name}_10{n}_assignsubmission_file/bot.py": bot(name)
        for n, name in enumerate("XYZ")
    }
    assert "roster" in course.download(files, status=2).stderr
    assert json.loads(course("bots", "--format", "json").stdout) in ([], {"bots": []})


def test_a_backup_that_python_unpacks_becomes_private(course, tmp_path):
    course.roster(ANN)
    course("backup", "term.zip")
    assert "unzip" in course("--home", "term.zip", "events", status=2).stderr.lower()
    with zipfile.ZipFile(course.folder / "term.zip") as archive:
        archive.extractall(tmp_path / "elsewhere")
    [home] = [path.parent for path in (tmp_path / "elsewhere").rglob("arena.db")]
    assert home.stat().st_mode & stat.S_IROTH
    Course(tmp_path)("--home", home, "events")
    assert stat.S_IMODE(home.stat().st_mode) == 0o700


def test_the_first_roster_gives_an_imported_bot_its_name(course):
    def names():
        return [
            one["name"] for one in json.loads(course("bots", "--format", "json").stdout)["bots"]
        ]

    course.download({"quillann_501_9001_bot.py": bot("ann")}, "--from", "canvas")
    assert names() == ["quillann"]
    course.roster("501,Ann Quill")
    assert names() == ["Ann Quill"]
