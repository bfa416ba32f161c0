"""A course site's own file is never made worse."""

import pytest

from arena.course.grade_sheet import Filling, fill_in
from arena.course.gradebook import Grade, Gradebook
from arena.errors import CheckFailed, Invalid
from arena.store.authors import Author

CLASS = [("Ann Ash", 4.75), ("Bob Bay", 0.0), ("Cat Cox", 5.0), ("Dan Day", None)]
CANVAS = (
    "Student,ID,SIS User ID,Section,M1 (55),Final Score\n,,,,Manual Posting,\n"
    "    Points Possible,,,,5.00,(read only)\n"
    '"Ash, Ann",1,s101,A,{},\n"Bay, Bob",2,s102,A,{},\n'
    '"Cox, Cat",3,s103,A,{},\n"Day, Dan",4,s104,A,{},\n'
)
WORKSHEETS = {
    "Grade": ("Identifier,Full name,Email address,Grade,{},Grade can be changed", "Yes", "No"),
    "Bewertung": (
        "ID,Vollständiger Name,E-Mail-Adresse,Bewertung,Bestwertung,Bewertung kann geändert werden",
        "Ja",
        "Nein",
    ),
}


def gradebook():
    people, grades = [], []
    for number, (name, mark) in enumerate(CLASS, 101):
        who = {"id": f"s{number}", "name": name, "email": f"{name[:3].lower()}@example.edu"}
        people.append(Author(number=number, bot=name, listed=True, **who))
        status = "not due" if mark is None else "accepted"
        known = {**who, "mark": mark, "status": status, "out_of": 5.0}
        grades.append(Grade(**dict.fromkeys(Grade.__struct_fields__) | known))
    empty = {field: [] for field in Gradebook._fields}
    return Gradebook(**empty | {"students": grades, "people": people, "is_finished": True})


@pytest.fixture
def fill(tmp_path):
    """Gives the file as it is filled in, and all that is said."""

    def fill(text, heading="M1", **options):
        (tmp_path / "site.csv").write_bytes(text.encode())
        filled = fill_in(gradebook(), tmp_path / "site.csv", Filling(heading, **options))
        return filled.data.decode(), "\n".join(filled.notes)

    return fill


def worksheet(heading, limit, ann="", cat="", cat_is_locked=False, beside="Maximum grade"):
    header, yes, no = WORKSHEETS[heading]
    return (
        f'{header.format(beside)}\nParticipant 7,Ann Ash,ann@example.edu,{ann},"{limit}",{yes}\n'
        f'Participant 9,Cat Cox,cat@example.edu,{cat},"{limit}",{no if cat_is_locked else yes}\n'
    )


@pytest.mark.parametrize("typed", ["4.00", "0", "B+", "80%", "Needs Grading(3.00)"])
def test_a_typed_mark_stays_unless_it_is_to_be_overwritten(fill, typed):
    sheet = CANVAS.format("", "", typed, "")
    text, said = fill(sheet)
    assert text == CANVAS.format(4.75, 0, typed, "")
    assert f'Cat Cox s103 (row 6) has "{typed}"; ours is 5' in said and "Filled in 2 cells" in said
    text, said = fill(sheet, overwrite=True)
    assert text == CANVAS.format(4.75, 0, 5, "")
    assert f'Overwritten:\n  Cat Cox s103 (row 6) has "{typed}"' in said


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("excusal", ["EX", "ex", "Excused", "Exempt", "is Exempt", "N/A"])
def test_an_excusal_always_stays(fill, excusal, overwrite):
    text, said = fill(CANVAS.format("", excusal, "", ""), overwrite=overwrite)
    assert text == CANVAS.format(4.75, excusal, 5, "")
    assert f'excused or not assigned:\n  Bob Bay s102 (row 5) has "{excusal}"' in said


@pytest.mark.parametrize("nothing", ["-", " ", "Needs Grading", "Needs Marking", "In Progress"])
def test_a_sites_word_for_no_mark_is_filled_in(fill, nothing):
    assert fill(CANVAS.format(nothing, "", "", ""))[0] == CANVAS.format(4.75, 0, 5, "")


@pytest.mark.parametrize("overwrite", [False, True])
def test_the_same_mark_is_kept_as_the_site_spells_it(fill, overwrite):
    sheet = CANVAS.format('"4,75"', "0.00", "5.00", "")
    text, said = fill(sheet, overwrite=overwrite)
    assert text == sheet and "row" not in said.replace("(row 7)", "") and "3 already" in said


def test_a_mark_that_is_not_settled_changes_nothing_and_an_old_one_is_pointed_out(fill):
    assert "Dan Day s104 (row 7): not due" in fill(CANVAS.format("", "", "", ""))[1]
    text, said = fill(CANVAS.format("", "", "", "0.00"), overwrite=True)
    assert text == CANVAS.format(4.75, 0, 5, "0.00")
    assert 'Dan Day s104 (row 7) has "0.00": not due' in said


def test_other_headings_are_named_and_matching_nobody_is_a_failure(fill):
    sheet = "Vorname,Nachname,ID-Nummer,Aufgabe: M1 (Punkte)\nAnn,Ash,s101,{}\nNo,Number,,-\n"
    with pytest.raises(CheckFailed, match="first=Vorname,last=Nachname,id=ID-Nummer"):
        fill(sheet.format("-"), "Aufgabe: M1")
    text, said = fill(sheet.format("-"), "Aufgabe: M1", columns="id=ID-Nummer")
    assert text == sheet.format(4.75) and "No Number (row 3)" in said
    with pytest.raises(Invalid, match='Did you mean "ID-Nummer"'):
        fill(sheet.format("-"), "Aufgabe: M1", columns="id=ID-Numer")
    for nobody in ("id,name,M1\n", "id,name,M1\n9,Some Else,\n"):
        with pytest.raises(CheckFailed, match="No row"):
            fill(nobody)


def test_an_address_is_enough_under_any_heading(fill):
    sheet = "Vorname,Nachname,E-Mail-Adresse,M1\nAnn,Ash,ann@example.edu,{}\n"
    assert fill(sheet.format("-"))[0] == sheet.format(4.75)


@pytest.mark.parametrize(
    ("theirs", "typed"),
    [
        ("Assignment:\u00a0M1 (Real)", "Assignment: M1"),
        ("Devoir\u202f: M1", "Devoir : M1"),
        ("Milestone 1", "Milestone\u00a01"),
        ("Milestone  1", "milestone 1"),
        ("U\u0308bung 1", "Übung 1"),
        ("M\u200b1", "M1"),
    ],
)
def test_a_heading_is_found_by_how_it_looks(fill, theirs, typed):
    sheet = f"First name,Last name,ID number,{theirs}\nAnn,Ash,s101,"
    assert fill(sheet + "-\n", typed)[0] == sheet + "4.75\n"


@pytest.mark.parametrize(
    ("sheet", "written"),
    [
        ('Identifier,ID number,Group,M1,Maximum grade\nParticipant 7,s101,"1,2",{},5.00', "4.75"),
        ('Identifier,ID number,M1,Maximum grade\nParticipant 7,s101,{},"5,00"', '"4,75"'),
        ('Identifier,ID number,M1,Maximum grade\nParticipant 7,s101,{},"5,00000"', '"4,75"'),
        ('id,Room,M1\ns101,"11,12",{}', "4.75"),
        ("id;Gruppe;Section;M1\ns101;1,2;3,4;{}", "4.75"),
        ("id;Quiz;M1\ns101;7,5;{}", "4,75"),
        ("id;Quiz;Room;M1\ns101;7.5;1,2;{}", "4.75"),
        ('id,M1\ns101,{}\ns109,"3,50"', '"4,75"'),
        ('Student,ID,M1\nPoints Possible,,5.00\nAnn Ash,s101,{}\nSome Else,9,"3,5"', "4.75"),
        ('id,"M1 [Total Pts: 1,000 Score] |8"\ns101,{}', "4.75"),
    ],
)
def test_only_marks_say_whether_a_decimal_has_a_comma(fill, sheet, written):
    assert fill(sheet.format(""))[0] == sheet.format(written)


@pytest.mark.parametrize(
    ("sheet", "heading"),
    [
        (worksheet("Grade", "4.80"), "Grade"),
        (worksheet("Grade", "4.80000"), "Grade"),
        (worksheet("Bewertung", "4,80"), "Bewertung"),
        (CANVAS.replace("5.00", "4.80").format("", "", "", ""), "M1"),
        ("id,name,M1 [Total Pts: up to 4.8 Score] |8\ns101,Ann Ash,\ns103,Cat Cox,", "M1"),
        ("id,name,M1 Points Grade <Numeric MaxPoints:4.8>\ns101,Ann Ash,\ns103,Cat Cox,", "M1"),
    ],
)
def test_a_mark_above_the_maximum_is_listed(fill, sheet, heading):
    said = fill(sheet, heading)[1]
    assert "skip or cut it:\n  Cat Cox" in said and "Ann" not in said


def test_a_column_that_is_out_of_something_else_is_pointed_out(fill):
    assert "out of" not in fill(worksheet("Grade", "5.00"), "Grade")[1]
    assert "out of 100, and our marks are out of 5" in fill(worksheet("Grade", 100), "Grade")[1]


@pytest.mark.parametrize("heading", WORKSHEETS)
def test_a_locked_row_is_left_and_listed(fill, heading):
    assert fill(worksheet(heading, 5), heading)[0] == worksheet(heading, 5, 4.75, 5)
    text, said = fill(worksheet(heading, 5, cat_is_locked=True), heading, overwrite=True)
    assert text == worksheet(heading, 5, 4.75, cat_is_locked=True)
    assert "locked:\n  Cat Cox" in said


@pytest.mark.parametrize("heading", WORKSHEETS)
def test_only_what_is_on_a_scale_is_written(fill, heading):
    text, said = fill(worksheet(heading, "0\n3\n5", beside="Scale"), heading)
    assert text == worksheet(heading, "0\n3\n5", cat=5, beside="Scale")
    assert "scale:\n  Ann Ash" in said and "Cat" not in said


def test_a_worksheet_that_was_rearranged_is_read_by_its_headings(fill):
    sheet = (
        "Grade can be changed,Maximum grade,Identifier,ID number,Grade,Group,Paid,Feedback\n"
        ",(points),,,,,,\nYes,4.80,Participant 7,s101,{},1,No,\nNo,4.80,Participant 9,s103,,1,No,\n"
    )
    text, said = fill(sheet.format(""), "Grade")
    assert text == sheet.format(4.75)
    assert "out of 4.8," in said and "maximum" not in said and "locked:\n  Cat Cox" in said
    assert "Filled in 2 cells" in fill(sheet.format(""), "Feedback", field="status")[1]


def test_a_column_that_canvas_works_out_is_refused(fill):
    with pytest.raises(Invalid, match="read only"):
        fill(CANVAS.format("", "", "", ""), "Final Score")
