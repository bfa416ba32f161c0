"""A benchmark, its marks, and their way back into each course site's own file."""

import csv
import json
import shutil

import pytest
from classes import bot
from courses import Course
from harness import ROOT

pytestmark = pytest.mark.slow
STRONG = (ROOT / "sample_bots/greedy.py").read_text()
DEADLINE = "deadline: 2020-01-10 18:00 UTC\nlate_per_day: 0.1\n"
CYCLES = 16
STUDENTS = (
    "00123,Ann Archer,ann@example.edu,ann1",
    "00124,Ben Baker,ben@example.edu,ben2",
    "00125,=Cy Cole,cy@example.edu,cy3",
    "00126,Dee Dunn,dee@example.edu,dee4",
)


def hand_in(course, id, source, day):
    course.hand_in(source, "--for", id, "--milestone", "m1", "--at", f"2020-01-{day} 12:00 UTC")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Ann and Ben have the same code, and Ben is two days late. Cy's crashes. Dee sent nothing."""
    course = Course(tmp_path_factory.mktemp("graded"))
    course.roster(*STUDENTS, header="id,name,email,username")
    hand_in(course, "00123", STRONG, 10)
    hand_in(course, "00124", STRONG, 12)
    hand_in(course, "00125", (ROOT / "sample_bots/random.py").read_text(), 10)
    course.benchmark("m1", "{milestone: m1}", DEADLINE, CYCLES)
    return course


@pytest.fixture
def marked(graded, course):
    shutil.copytree(graded.folder, course.folder, dirs_exist_ok=True)
    return course


def figures(row):
    return row["margins"], row["baselines"]


def test_the_same_code_gets_the_same_figures_whoever_else_is_in_the_class(graded, course):
    book = graded.book()
    assert book["00123"]["baselines"]["easy"] == "better"
    assert figures(book["00123"]) == figures(book["00124"]) != figures(book["00125"])
    assert [row["mark"] for row in book.values()] == [3, 2.4, 0, 0]
    course.hand_in(STRONG, "--name", "Zed")
    course.benchmark("alone", cycles=CYCLES)
    assert figures(course.book()["Zed"]) == figures(book["00123"])


def test_the_feedback_explains_a_mark(marked):
    marked("feedback", "m1", "--out", "pages")
    page = " ".join((marked.folder / "pages/00124_feedback.html").read_text().split())
    assert "Your mark is 2.4: 3 of 5, less 20% for 2 days late." in page
    assert "Version 1, sent at 2020-01-12 12:00 UTC." in page
    assert "<td>3 of 3</td>" in page and "<td>0 of 2</td>" in page


def test_a_late_student_is_graded_alone(marked):
    before, matches = marked.book(), len(marked.records())
    assert "no accepted hand-in" in marked("extend", "m1", "--add", "00126", status=2).stderr
    hand_in(marked, "00126", STRONG, 11)
    marked("extend", "m1", "--add", "00126")
    book = marked.book()
    assert len(marked.records()) == matches * 4 // 3
    assert (figures(book["00126"]), book["00126"]["mark"]) == (figures(book["00123"]), 2.7)
    assert all(
        (figures(book[id]), book[id]["mark"]) == (figures(before[id]), before[id]["mark"])
        for id in ("00123", "00124", "00125")
    )
    marked("verify", "m1")


def test_a_new_hand_in_with_an_extension_takes_the_place_of_the_old(course):
    course.roster("1,Ann Archer", "2,Ben Baker")
    hand_in(course, "1", bot("first"), 10)
    course.benchmark("m1", "{milestone: m1}", DEADLINE)
    hand_in(course, "1", bot("second"), 15)
    with (course.folder / "m1.yaml").open("a") as file:
        file.write("extensions: {1: 2020-01-16 18:00 UTC}\n")
    for _ in range(2):
        course("extend", "m1", "--add", "1")
        assert course.played("m1") == {"1": "second"} and not course.book()["1"]["late"]
        ranked = [row["bot"] for row in course.standings() if row["rank"]]
        assert ranked == ["Ann Archer"]


def test_a_dry_run_says_how_small_a_lead_it_can_tell(graded):
    foreseen = json.loads(graded("run", "m1.yaml", "--dry-run", "--format", "json").stdout)
    margins = [one for row in graded.book().values() for one in row["margins"].values()]
    reach = sum(one["high"] - one["margin"] for one in margins) / len(margins)
    assert 0.5 < foreseen["points_margin"] / reach < 2
    assert "points a deal" in " ".join(graded("run", "m1.yaml", "--dry-run").stdout.split())


def test_the_exported_code_can_be_next_years_event(graded, course):
    graded("export", "m1", "--code", course.folder / "last-year")
    folders = sorted(path for path in (course.folder / "last-year").iterdir() if path.is_dir())
    [source] = (course.folder / "last-year/Ann Archer").glob("*.py")
    assert source.read_text() == STRONG and len(folders) >= 3
    course("submit", *folders, "--event", "quick.yaml")
    hashes = course("bots", "--format", "json").stdout
    assert graded.book()["00123"]["hash"] in hashes


# By site: its encoding, the column, and its file, with a place for each of three marks.
SHEETS = {
    "canvas": (
        "utf-8",
        "Milestone 1",
        "Student,ID,SIS User ID,SIS Login ID,Section,Milestone 1 (7001),Milestone 10 (7002)\r\n"
        ",,,,,Manual Posting,\r\n    Points Possible,,,,,5.00,10.00\r\n"
        '"Baker, Ben",501,00124,ben2,A,{ben},7.50\r\n"Archer, Ann",500,00123,ann1,A,{ann},\r\n'
        '"Dunn, Dee",503,00126,dee4,A,{dee},\r\n"Else, Some",509,00999,se9,A,4,\r\n',
    ),
    "moodle": (
        "utf-8-sig",
        "Grade",
        'Identifier,"Full name","Email address",Grade,"Maximum Grade","Grade can be changed"\n'
        '"Participant 11","Ann Archer",ann@example.edu,{ann},5.00,Yes\n'
        '"Participant 12","Ben Baker",ben@example.edu,{ben},5.00,Yes\n'
        '"Participant 13","Dee Dunn",dee@example.edu,{dee},5.00,Yes\n'
        '"Participant 14","Some Else",se@example.edu,,5.00,Yes\n',
    ),
    "blackboard": (
        "utf-16",
        "Milestone 1",
        '"Last Name"\t"First Name"\t"Username"\t"Milestone 1 [Total Pts: 5 Score] |81"\r\n'
        '"Archer"\t"Ann"\t"ann1"\t"{ann}"\r\n"Baker"\t"Ben"\t"ben2"\t"{ben}"\r\n'
        '"Dunn"\t"Dee"\t"dee4"\t"{dee}"\r\n"Else"\t"Some"\t"se9"\t""\r\n',
    ),
    "brightspace": (
        "utf-8",
        "Milestone 1",
        "OrgDefinedId,Username,Last Name,First Name,Milestone 1 Points Grade,"
        "End-of-Line Indicator\n"
        "#00123,#ann1,Archer,Ann,{ann},#\n#00124,#ben2,Baker,Ben,{ben},#\n"
        "#00126,#dee4,Dunn,Dee,{dee},#\n#00999,#se9,Else,Some,,#",
    ),
}


def filled(course, data, *flags):
    """The bytes that it prints, and what it says."""
    (course.folder / "site.csv").write_bytes(data)
    with (course.folder / "filled").open("wb") as out:
        process = course.start("gradebook", "m1", "--into", "site.csv", *flags, stdout=out)
        said = process.communicate()[1]
    return (course.folder / "filled").read_bytes(), said


@pytest.mark.parametrize("site", SHEETS)
def test_only_the_marks_change_in_a_sites_own_file(marked, site):
    encoding, column, text = SHEETS[site]
    empty = text.format(ann="", ben="", dee="").encode(encoding)
    full = text.format(ann=3, ben=2.4, dee=0).encode(encoding)
    data, said = filled(marked, empty, "--column", column)
    assert data == full
    assert "Some Else" in said and "Cy Cole" in said and "Ann" not in said
    assert filled(marked, full, "--column", column)[0] == full


def test_a_null_leaves_its_cell_and_text_stays_text(marked):
    sheet = b"id,name,Notes\n00125,Cy,old\n00126,Dee,old\n"
    data, said = filled(marked, sheet, "--column", "Notes", "--value", "bot", "--overwrite")
    assert data == b"id,name,Notes\n00125,Cy,'=Cy Cole\n00126,Dee,old\n" and "Dee Dunn" in said
    assert "'=Cy Cole" in [
        row["name"] for row in csv.DictReader(marked("gradebook").stdout.splitlines())
    ]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--column", "Mile"], "could be any of"),
        (["--column", "Quiz"], "no column"),
        (["--column", "Student"], "says who a student is"),
        (["--column", "Milestone 1", "--value", "marks"], "mark"),
        ([], "go together"),
    ],
)
def test_a_mistake_prints_no_file(marked, flags, words):
    data, said = filled(marked, SHEETS["canvas"][2].format(ann="", ben="", dee="").encode(), *flags)
    assert data == b"" and words in said


def test_a_file_that_matches_nobody_fails_until_its_columns_are_named(graded, tmp_path):
    sheet = tmp_path / "german.csv"
    sheet.write_text("Vorname,Nachname,ID-Nummer,M1\nAnn,Archer,00123,-\n")
    words = ("gradebook", "m1", "--into", sheet, "--column", "M1")
    failed = graded(*words, status=1)
    assert not failed.stdout and "id=ID-Nummer" in failed.stderr
    assert "00123,3" in graded(*words, "--columns", "id=ID-Nummer").stdout
    assert "go together" in graded("gradebook", "--overwrite", status=2).stderr


def test_every_export_names_those_who_have_no_mark(course):
    course.roster("1,Ann Archer,,A", "2,Ben Baker,,A", "3,Cy Cole,,B")
    hand_in(course, "1", STRONG, 10)
    course.benchmark("m1", "{milestone: m1, section: A}", DEADLINE)
    hand_in(course, "2", bot("other code"), 11)
    sheet = ("--into", course.write("site.csv", "id,name,m1\n1,Ann Archer,\n"), "--column", "m1")
    exports = (["gradebook"], ["gradebook", *sheet], ["feedback", "--out", "pages"])
    said = [course(*words).stderr.splitlines() for words in exports]
    said.append(json.loads(course("gradebook", "--format", "json").stdout)["notes"])
    for lines in said:
        named = [line.rpartition(": ")[2] for line in lines if line.startswith("No mark")]
        assert named == ["Ben Baker.", "Cy Cole."]


def test_too_short_a_run_and_a_later_one_are_said_beside_the_marks(course):
    course.roster(STUDENTS[0], header="id,name,email,username")
    hand_in(course, "00123", STRONG, 10)
    sheet = ("--into", course.write("site.csv", "id,name,m1\n00123,Ann,\n"), "--column", "m1")
    course.benchmark("m1", cycles=2)
    said = course("gradebook", "m1", *sheet).stderr
    assert "could earn no marks: Ann Archer" in said and "later" not in said
    course.benchmark("m1", cycles=6)
    for words in (["gradebook"], ["gradebook", *sheet], ["feedback", "--out", "pages"]):
        assert "from m1, and not from the later m1-2" in course(*words, "m1").stderr
    said = course("gradebook", *sheet).stderr
    assert "no marks" not in said and "later" not in said
