"""Rosters as course sites export them, and as people mistype them."""

import csv
import json

import pytest

from arena.parsing.roster_csv import read_roster

WORKSHEET = """
    ID,"Vollständiger Name",E-Mail-Adresse
    Teilnehmer/in11,Anna Test,a1@example.de
    Teilnehmer/in12,Anna Test,a2@example.de
"""
EXPORTS = {
    "github": (
        'identifier,github_username,github_id,name\n"Baker, Ben",benny,1,benny\n"Dunn, Dan",,,',
        ["Ben Baker", "Dan Dunn"],
    ),
    "preferred": (
        "Last Name,Preferred/First Name,Email\nArcher,Ann,a@example.edu\nArcher,Ben,b@example.edu",
        ["Ann Archer", "Ben Archer"],
    ),
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,M1 (7)\n    Points Possible,,,,,10.00\n"
        '"Zip, Jr., Packed",502,00999,z@example.edu,Advanced,\n'
        '"Student, Test",999999,,9f8e7d6c5b4a,Beginners,',
        ["Packed Zip, Jr."],
    ),
    "a name that ends in NUL": ("id,name\n1,Ann Archer\0", ["Ann Archer"]),
}


def invited(course, *words):
    return list(csv.DictReader(course("invite", *words).stdout.splitlines()))


@pytest.mark.parametrize("export", EXPORTS)
def test_it_has_the_students_real_names(course, export):
    text, names = EXPORTS[export]
    students = read_roster(course.write("class.csv", text), None, print)
    assert [student.name for student in students] == names


def test_a_canvas_login_that_is_an_address_serves_as_one(course):
    course("roster", course.write("class.csv", EXPORTS["canvas"][0]))
    assert [row["email"] for row in invited(course)] == ["z@example.edu"]


def test_unknown_headings_are_refused_with_the_columns_to_give(course):
    course.write("class.csv", WORKSHEET)
    advice = course.process("roster", "class.csv", status=2).stderr.splitlines()[-1]
    columns = advice.partition("--columns ")[2].strip("'\"")
    course("roster", "class.csv", "--columns", columns)
    found = [(row["name"], row["email"]) for row in invited(course)]
    assert found == [("Anna Test", "a1@example.de"), ("Anna Test", "a2@example.de")]


def test_teams_that_look_alike_get_a_warning(course):
    said = course.roster("1,Ann,Reds", "2,Ben,Reds.", "3,Cy,Blues", flags=["--format", "json"])
    [warning] = json.loads(said.stdout)["warnings"]
    assert "Reds." in warning and "Blues" not in warning


def test_the_fuller_id_stays(course):
    course.roster("008,Ann Archer")
    course.roster("8,Ann Archer")
    assert [row["id"] for row in invited(course)] == ["008"]


@pytest.mark.parametrize("command", ["token", "invite"])
def test_a_mistyped_name_is_made_with_a_warning(course, command):
    course.roster("1,Ann Archer")
    assert "Ann Archer" not in course(command, "1").stderr
    assert "Ann Archer" in course(command, "Ann Acher").stderr


def test_home_and_away_scores_are_rated(course):
    course.write(
        "teams.csv", "home_team,away_team,home_score,away_score\na,b,2,1\nb,c,0,0\nc,a,1,3"
    )
    rated = json.loads(course("rate", "teams.csv", "--high-wins", "--format", "json").stdout)
    assert rated["standings"][0]["bot"] == "a"
