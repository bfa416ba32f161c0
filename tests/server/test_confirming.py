"""Before a correction is made, its page says whose hand-in or mark it will change."""

import pytest
from classes import bot
from terms import HOUR, confirm, is_a_question, words


def ask(term, path, files=None, **fields):
    """Gives the question, once it is sure that asking has changed nothing."""

    def everything():
        pages = (f"/admin/person?person={number}" for number in (1, 2, 3))
        return term.log(), [words(term.admin.get(page)) for page in pages]

    before = everything()
    question = term.admin.send_form(f"/admin/{path}", files=files, **fields)
    assert is_a_question(question), words(question)
    assert everything() == before
    return question


def counting(term, person):
    page = words(term.admin.get(f"/admin/person?person={person}"))
    return page.partition("Milestones")[2].partition("final")[0]


@pytest.fixture
def late(term):
    """Ann was in time for m1, Ben is late, and Cy has sent nothing."""
    term.upload(term.ann, "ann")
    term.server.clock.skip(1.5 * HOUR)
    term.upload(term.ben, "ben", "m1")
    return term


def test_an_extension_and_taking_it_back(late):
    until = late.server.clock.after(HOUR)
    why = 'a "cold" & <more>'
    question = ask(late, "extension", person=2, milestone="m1", until=until, why=why)
    assert "In m1, for Ben Baker: it is no longer late." in words(question)
    assert "Ann Archer" not in words(question)
    answers = confirm(late.admin, question), confirm(late.admin, question)  # a double click
    assert [answer.status_code for answer in answers] == [303, 303]
    assert [row["why"] for row in late.log() if "extension" in row["what"]] == [why]
    question = ask(late, "extension", person=2, milestone="m1", undo=1)
    assert "for Ben Baker: it is 1 day late, which costs 10% of the mark." in words(question)


def test_what_changes_nothing_that_counts_goes_straight_on(late):
    until = late.server.clock.after(HOUR)
    for path, fields in [
        ("extension", {"person": 1, "milestone": "m1", "until": until}),
        ("team", {"person": 3, "team": "Reds"}),
        ("drop", {"person": 3}),
        ("bot", {"bot": "Ann Archer", "action": "bench"}),
    ]:
        assert late.admin.send_form(f"/admin/{path}", **fields).status_code == 303, path


def test_it_asks_again_if_the_consequences_have_changed(late):
    file = {"file": ("mailed.py", bot("mailed"))}
    first = ask(late, "hand-in", file, person=1, milestone="m1")
    new = "the new hand-in, if it is accepted, counts, in place of"
    assert f"In m1, for Ann Archer: {new} version 1 of Ann Archer; it is 1 day late" in words(first)
    late.upload(late.ann, "again", "m1")
    logged = late.log()
    second = confirm(late.admin, first)
    assert "is different now" in words(second) and f"{new} version 2" in words(second)
    assert late.log() == logged
    assert confirm(late.admin, second).status_code == 303
    late.server.step(late.server.checks)
    assert "Version 3" in counting(late, 1)


def test_a_hand_in_that_will_not_count_is_said_not_to(late):
    file = {"file": ("mailed.py", bot("mailed"))}
    at = late.server.clock.after(-9 * HOUR)
    page = late.do("hand-in", file, person=1, milestone="m1", at=at)
    assert "It will not count, as version 1 was sent later." in page


def test_a_change_of_team_can_be_a_correction(late):
    for page in ("/admin/people", "/admin/person?person=3"):
        assert "A correction, that holds since m1" in words(late.admin.get(page))
        assert "holds since final" not in words(late.admin.get(page))
    assert (
        "keep the teams that they had: m1" in late.do("team", person=1, team="Reds").split("Who")[0]
    )
    late.do("team", person=1, team="Reds", since="m1")
    question = ask(late, "team", person=3, team="Reds", since="m1")
    assert "In m1, for Cy Cole: version 1 of Reds counts, in place of nothing" in words(question)
    confirm(late.admin, question)
    assert "Version 1" in counting(late, 3)


def test_a_roster_can_be_a_correction(late):
    file = {"file": ("class.csv", "id,name,team\n1,Ann Archer,Reds\n3,Cy Cole,Reds\n")}
    page = words(ask(late, "roster", file))
    assert "keep the teams that they had: m1" in page and "In m1" not in page
    question = ask(late, "roster", file, since="m1")
    assert words(question).count("In m1, for Cy Cole: version 1 of Reds counts") == 1
    assert "The roster is loaded" in words(confirm(late.admin, question))
    assert "Version 1" in counting(late, 3)


@pytest.mark.slow
def test_dropping_disqualifying_and_reinstating(late):
    dropping = "In m1, for Ann Archer: version 1 of Ann Archer will not be played for them."
    assert dropping in words(ask(late, "drop", person=1))
    late.play("m1")
    question = ask(late, "bot", bot="Ann Archer", milestone="m1", action="disqualify")
    assert 'for Ann Archer: the status is "disqualified", and was "accepted"' in words(question)
    assert "the others" not in words(question)  # in a benchmark, they never met
    confirm(late.admin, question)
    assert late.grades("m1")["1"]["status"] == "disqualified"
    question = ask(late, "bot", bot="Ann Archer", milestone="m1", action="reinstate")
    assert 'the status is "accepted", and was "disqualified"' in words(question)
    late.server.clock.skip(3 * HOUR)
    late.play("final")
    question = ask(late, "bot", bot="greedy", action="disqualify")
    assert "In the final, the others are rated without greedy" in words(question)


@pytest.mark.parametrize("name", ["ann archer", "1"])
def test_adding_staff_with_a_students_name_asks_first(term, name):
    question = ask(term, "helper", name=name, role="staff")
    assert "Ann Archer (id 1) is here already, as a student." in words(question)
    assert "/invite/" not in question.text and term.ann.get("/admin").status_code == 403
    assert "/invite/" in confirm(term.admin, question).text
    assert term.ann.get("/admin").status_code == 200
    assert "/invite/" in term.admin.send_form("/admin/helper", name="Tia", role="staff").text


def test_the_guide_links_only_to_what_its_reader_can_open(term):
    for link in ('href="/me"', 'href="/edit"'):
        assert link in term.server.visitor.get("/start").text
        assert link not in term.admin.get("/start").text
