"""A roster changes and bots are disqualified, and the server's grades still hold."""

import csv

import pytest
from harness import bot_source
from servers import PASSWORD, QUICK

pytestmark = pytest.mark.slow
SHORT_FINAL = QUICK + "cycles: 1\n"


def load_roster(arena, *rows, flags=()):
    arena("roster", arena.write("class.csv", "\n".join(["id,name,team", *rows])), *flags)


def grades(admin):
    answer = admin.get("/admin/gradebook.csv")
    assert answer.status_code == 200, answer.text
    return {row["id"]: row for row in csv.DictReader(answer.text.lstrip("\ufeff").splitlines())}


@pytest.fixture
def term(serve, arena):
    load_roster(arena, "009,Ann Acher,", "2,Ben Baker,")
    server = serve(SHORT_FINAL)
    server.admin, server.ann, server.ben = map(server.member, ("--admin", "009", "2"))
    for number, client in enumerate((server.ann, server.ben)):
        client.submit(bot_source(f"print('words of {number}')"))
    server.wait_for_tables("Ann Acher")
    return server


def test_there_is_no_gradebook_during_the_final_and_no_sample_wins_it(term, arena):
    term.admin.send_form("/admin/final")
    term.step(term.runs)
    assert term.admin.get("/admin/gradebook.csv").status_code == 409
    term.until(lambda: term.admin.get("/final/index.html").status_code == 200, *term.milestones)
    assert sorted(row["rank"] for row in grades(term.admin).values()) in (["1", "2"], ["1", "1"])
    for event in ("final", "ladder"):
        assert {row["bot"] for row in arena.standings(event) if row["rank"]} <= {
            "Ann Acher",
            "Ben Baker",
        }


def test_a_disqualification_reaches_the_final_from_either_side(term, arena):
    term.admin.send_form("/admin/bot", bot="Ann Acher", action="disqualify", why="copied")
    term.admin.send_form("/admin/final")
    term.step(term.runs)
    arena("disqualify", "Ben Baker", "--event", "ladder", "--why", "late")
    term.until(lambda: term.admin.get("/final/index.html").status_code == 200, *term.milestones)
    found = [(row["status"], row["reason"]) for row in grades(term.admin).values()]
    assert found == [("disqualified", "copied"), ("disqualified", "late")]


def test_a_corrected_name_shows_on_the_ladder_and_old_links_and_logs_still_work(term, arena):
    term.admin.send_form("/admin/final")
    term.until(lambda: term.admin.get("/final/index.html").status_code == 200, *term.milestones)
    term.admin.send_form("/admin/publish")
    load_roster(arena, "009,Ann Archer,", "2,Ben Baker,")
    term.wait_for_tables("Ann Archer")
    assert "Ann Acher" not in term.rows()
    assert term.visitor.api("matches", bot="Ann Acher") == term.visitor.api(
        "matches", bot="Ann Archer"
    )
    assert "Ann Archer" in term.visitor.get("/bot?name=Ann Acher").text
    log = "".join(term.ann.get(f"/final-matches/{match}").text for match in range(1, 13))
    assert "words of 0" in log and "words of 1" not in log
    assert "009" in term.ann.get("/account").text


def test_a_dropped_student_cannot_sign_in_until_they_are_back(term, arena):
    def signs_in():
        return term.client().send_form("/login", login="2", password=PASSWORD).status_code == 303

    assert signs_in() and ">withdrawn<" not in term.admin.get("/admin").text
    load_roster(arena, "009,Ann Acher,", flags=["--replace"])
    assert ">withdrawn<" in term.admin.get("/admin").text
    assert not signs_in() and term.ben.upload().status_code == 401
    load_roster(arena, "009,Ann Acher,", "2,Ben Baker,")
    assert signs_in() and term.ben.upload().status_code == 202


def test_one_who_joins_a_team_is_told_what_plays(term, arena):
    load_roster(arena, "009,Ann Acher,Reds", "2,Ben Baker,Reds")
    page = " ".join(term.ann.get("/me").text.split())
    assert "You have no bot yet" not in page and "Ann Acher" in page
