"""A mark explains itself: on the student's pages, on the admin's, and in the feedback."""

import io
import zipfile
from types import SimpleNamespace

from classes import bot
from terms import HOUR, words

from arena.results.verdicts import Judge


def milestones(client, page="/me"):
    """The words for each of the two."""
    text = client.get(page).text.partition('class="panel milestones">')[2].partition("</ul>")[0]
    return [words(SimpleNamespace(text=item)) for item in text.split("<li>")[1:]]


def of_person(client, number):
    return milestones(client, f"/admin/person?person={number}")


def test_a_late_mark_from_the_tick_to_the_feedback(term, monkeypatch):
    # Matches this short tell no bot from another.
    verdicts = {"easy": "better", "hard": "too close"}
    monkeypatch.setattr(Judge, "verdicts", lambda _, name: verdicts if name else {})
    term.upload(term.ann, "first")
    assert "Hand it in late" not in words(term.ann.get("/me"))
    term.server.clock.skip(1.5 * HOUR)
    tick = "Hand it in late, for m1. It is 1 day late, which costs 10% of the mark."
    for page in ("/me", "/edit"):
        assert f"{tick} It replaces version 1 for m1." in words(term.ann.get(page))
    assert tick in words(term.ben.get("/me")) and "replaces" not in words(term.ben.get("/me"))
    assert "UTC. Late hand-ins until" in milestones(term.ann)[0]
    term.upload(term.ann, "second", "m1")
    page = words(term.ann.get("/me"))
    assert "is version 1 towards m1" in page and "is version 2 for m1" in page
    assert "costs 10% of the mark. It is waiting to be played." in milestones(term.ann)[0]

    grade = term.play("m1")["1"]
    mark = "mark is 2.7: 3 of 5, less 10% for a day late."
    assert grade["mark"] == "2.7"
    assert f"Their {mark} The results are not published yet." in of_person(term.admin, 1)[0]
    assert "not published yet" in milestones(term.ann)[0]
    assert "mark is" not in term.ann.get("/me").text + term.cy.get("/me").text

    term.do("milestone", milestone="m1", action="publish", anyway=1)
    assert f"Your {mark}" in milestones(term.ann)[0]
    assert "mark is" not in of_person(term.server.member("tutor", "--staff"), 1)[0]
    files = zipfile.ZipFile(io.BytesIO(term.admin.get("/admin/feedback.zip?milestone=m1").content))
    for answer in (
        term.ann.get("/me/result?milestone=m1"),
        term.admin.get("/admin/result?milestone=m1&person=1"),
        SimpleNamespace(text=files.read("1_feedback.html").decode()),
    ):
        page = words(answer)
        assert f"Your {mark} Version 2, sent at 20" in page
        assert "3 of 3 hard Too close to tell" in page and " 0 of 2 " in page

    term.do("extension", person=1, milestone="m1", until=term.server.clock.after(HOUR))
    assert "2.7" not in milestones(term.ann)[0]  # though the worker has yet to catch up
    term.settle()
    assert "Your mark is 3 of 5." in milestones(term.ann)[0]

    term.ben.send_form("/me/upload", files={"file": ("bot.py", bot("ben"))}, milestone="m1")
    assert f"{tick} It replaces the one that is being checked." in words(term.ben.get("/me"))
    term.server.step(term.server.checks)
    term.settle()
    page = words(term.ben.get("/me/result?milestone=m1"))
    assert "waiting to be played" in page and "Your mark" not in page


def test_each_status_has_true_words(term, arena):
    def said(client, number, place=0):
        own, theirs = milestones(client)[place], of_person(term.admin, number)[place]
        return f"{own} | {theirs}"

    assert said(term.ann, 1).count("Nothing counts yet") == 2
    term.upload(term.ann, "ann")
    term.ben.submit("broken (")
    assert "A later upload can still replace it" in said(term.ann, 1)
    term.cy.upload(bot("cy"))
    term.server.clock.skip(5 * HOUR)
    assert said(term.cy, 3).count("A hand-in is waiting to be checked") == 2
    assert said(term.ben, 2).count("Every hand-in was refused") == 2
    assert "SyntaxError" in of_person(term.admin, 2)[0]
    assert said(term.ben, 2, 1).count("Nothing that counts was handed in") == 2
    carried = "It is carried over, as the version that was active at the deadline."
    assert said(term.ann, 1, 1).count(carried) == 2 and carried not in said(term.ann, 1)

    term.do("team", person=1, team="Reds")
    assert said(term.ann, 1).count("In no team for it") == 2
    term.do("team", person=1, team="Reds", since="m1")
    assert "team for it" not in said(term.ann, 1)
    term.do("team", person=1, team="")
    assert said(term.ann, 1).count("The team for it is Reds") == 2

    term.server.step(term.server.checks)
    term.do("bot", bot="Cy Cole", milestone="m1", action="disqualify", why="as Ben's")
    assert said(term.cy, 3).count("The bot is disqualified") == 2
    assert "as Ben's" in of_person(term.admin, 3)[0] and "as Ben's" not in words(term.cy.get("/me"))
    arena("withdraw", "3")
    assert said(term.cy, 3, 1).count("The organiser withdrew the bot") == 2


def test_a_withdrawn_version_is_marked_and_cannot_be_gone_back_to(term, arena):
    term.upload(term.ann, "ann"), term.upload(term.ann, "bob")

    def pages():
        own = words(term.ann.get("/me")).partition("Versions")[2]
        return own, words(term.admin.get("/admin/person?person=1"))

    assert "Go back to it" in pages()[0] and "withdrawn" not in " ".join(pages())
    arena("withdraw", "Ann Archer@2")
    own, admins = pages()
    assert "1 active" in own and "2 withdrawn" in own and "Go back to it" not in own
    assert "withdrawn Version 2" in admins and "accepted Version 1" in admins
