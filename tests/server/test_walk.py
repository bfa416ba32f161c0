"""A term with nothing shortened, in which each kind of person follows every link.

Other tests play matches of one deal, which hides whatever depends on a match's length.
"""

import html
import re

import pytest
from harness import bot_source
from servers import Clock
from terms import HOUR, M1, Term, words
from walking import walk

pytestmark = pytest.mark.slow
ROSTER = """
    id,name,email,section,team
    1,Ann Archer,ann@example.edu,A,Owls & Co
    2,Ben Baker,ben@example.edu,B,Owls & Co
    3,Cy Cole,cy@example.edu,A,
    4,Dee Dunn,dee@example.edu,B,
"""
TEAM = "Owls & Co"

# What each must come upon, so that a walk that goes nowhere cannot pass.
ANYONE = {"/start", "/bot?name", "/matches/N/replay.js", "/results/m1/replays/N.js"}
STUDENT = ANYONE | {
    *("/edit", "/code?bot&version", "/logs/N", "/challenges/N/replay.js"),
    *("/tries/N/best/replay.js", "/tries/N/worst/replay.js", "/tries/N/fault/replay.js"),
    *("/reviews/N/N/replay.js", "/me/result?milestone=m1"),
}
STAFF = ANYONE | {"/admin/person?person", "/code?bot&version", "/logs/N"}
ADMIN = STAFF | {
    "/admin/bot?bot",
    "/admin/gradebook.csv?milestone=m1",
    "/admin/feedback.zip?milestone=m1",
}


def send(client, path, source=None, **fields):
    """Gives the address that the form leads to."""
    files = {"file": ("bot.py", source)} if source else None
    answer = client.send_form(path, files=files, **fields)
    assert answer.status_code == 303, words(answer)
    return answer.headers["location"]


def upload(term):
    assert term.ann.submit(bot_source("print('the first')"))["status"] == "accepted"
    assert term.ben.submit("broken (")["status"] == "refused"
    assert term.ben.submit(bot_source("print('the second')"))["version"] == 2
    assert term.cy.submit(bot_source(top="'another'"))["status"] == "accepted"


def try_and_review(term):
    """Gives the review's address."""
    server, ann = term.server, term.ann
    starter = starter_in_the_editor(ann)
    assert ann.send_form("/edit/save", files={"file": ("bot.py", starter)}, revision=0).is_success
    send(ann, "/tries", starter, against="greedy")
    send(ann, "/tries", bot_source("if self.turn == 3: raise ValueError"), against="greedy")
    server.step(server.tries, server.tries)
    assert [ann.api(f"tries/{number}")["status"] for number in (1, 2)] == ["done", "refused"]
    review = send(ann, "/reviews", **{"try": 1})
    server.step(server.reviews)
    return review


def starter_in_the_editor(client):
    page = client.get("/edit").text
    return html.unescape(re.search(r"<textarea.*?>(.*?)</textarea>", page, re.DOTALL)[1])


def play_the_ladder(term):
    server = term.server
    send(term.ann, "/me/challenge", rival="greedy")
    server.until(lambda: term.ann.get("/challenges/1").status_code == 200)
    server.wait_for_tables(TEAM)
    server.wait_for_tables("Cy Cole", client=term.admin)


def test_no_link_is_broken_in_a_whole_term(serve, arena):
    arena("roster", arena.write("class.csv", ROSTER))
    arena.write("m1.yaml", M1)
    due = Clock().after
    server = serve(
        "server:\n  milestones:\n"
        f"    - {{name: m1, deadline: {due(HOUR)}, event: m1.yaml}}\n"
        f"    - {{name: final, deadline: {due(4 * HOUR)}}}\n"
    )
    term = Term(server)
    people = {
        "a visitor": (server.visitor, ANYONE),
        "a student": (term.ann, STUDENT),
        "a student with no bot": (server.member("4"), ANYONE),
        "staff": (server.member("tutor", "--staff"), STAFF),
        "an admin": (term.admin, ADMIN),
    }
    broken = []
    reached = {who: set() for who in people}

    def all_walk(when):
        for who, (client, _) in people.items():
            kinds, lines = walk(client)
            reached[who] |= kinds
            broken.extend(f"{when}, {who}: {line}" for line in lines)

    all_walk("at first")
    upload(term)
    play_the_ladder(term)
    server.clock.skip(2 * HOUR)
    term.play("m1")
    review = try_and_review(term)
    all_walk("before publishing")
    term.do("milestone", milestone="m1", action="publish")
    all_walk("after publishing")

    assert not broken, "\n".join(broken)
    assert re.search(r"Over \d+ deals", words(term.ann.get(review)))
    for who, (_, expected) in people.items():
        assert expected <= reached[who], who
