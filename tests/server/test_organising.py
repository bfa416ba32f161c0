"""What an admin does for people and bots, what staff may read, and the log of it all."""

import re

import pytest
from servers import PASSWORD, after_the_check, forfeiter
from terms import confirm, rows, words

pytestmark = pytest.mark.slow


def people(client, **query):
    return {row["name"]: row for row in rows(client.get("/admin/people.csv", params=query))}


def test_the_table_shows_who_is_stuck(term, arena):
    arena("roster", arena.write("more.csv", "id,name,section\n4,=Dee Dunn,B"))
    term.upload(term.ann, "ann")
    term.ben.submit("broken (")
    term.server.wait_for_tables("Ann Archer")
    found = people(term.admin)
    assert [row["stuck"] for row in found.values()] == [
        "",
        "refused",
        "no entry",
        "never signed in",
    ]
    assert "SyntaxError" in found["Ben Baker"]["last_error"] and found["Ann Archer"]["elo"]
    assert list(people(term.admin, section="B")) == ["Ben Baker", "'=Dee Dunn"]


def test_the_board_can_be_filtered_by_section(term, arena):
    term.upload(term.ann, "ann"), term.upload(term.ben, "ben")
    term.server.wait_for_tables("Ann Archer"), term.server.wait_for_tables("Ben Baker")

    def shown():
        page = words(term.server.visitor.get("/?section=A"))
        return [name for name in ("Ann Archer", "Ben Baker") if f"{name} v1" in page]

    assert shown() == ["Ann Archer"]
    arena("roster", arena.write("moved.csv", "id,name,section\n2,Ben Baker,A and B"))
    assert shown() == ["Ann Archer", "Ben Baker"]
    assert term.server.visitor.get("/?section=Z").status_code == 404


def test_a_roster_shows_what_will_change_before_it_does(term):
    file = {"file": ("class.csv", "id,name\n1,Ann Smith\n2,Ben Baker\n")}
    before = people(term.admin), term.log()
    page = term.admin.send_form("/admin/roster", files=file, replace=1)
    assert "is now called Ann Smith" in page.text and "Cy Cole (id 3) is dropped" in page.text
    assert (people(term.admin), term.log()) == before
    assert "The roster is loaded" in words(confirm(term.admin, page))
    assert people(term.admin)["Cy Cole"]["account"] == "dropped"
    ticket = re.search(r'name="ticket" value="(\w+)"', page.text)[1]
    assert "Send it again" in term.do("roster", status=404, ticket=ticket)


def test_a_persons_team_bot_and_place_can_be_corrected(term):
    term.upload(term.ann, "ann")
    assert "is now Arrow" in term.do("rename", person=1, name="Arrow")
    assert "taken" in term.do("rename", status=409, person=2, name="arrow")
    term.server.wait_for_tables("Arrow")
    term.do("team", person=2, team="Reds")
    assert "Reds, with Ben Baker" in term.do("team", person=3, team="Reds")
    assert term.upload(term.cy, "reds")["bot"] == "Reds"
    assert "You dropped Cy Cole" in term.do("drop", person=3)
    assert term.cy.upload().status_code == 401
    term.do("drop", status=409, person=3)
    assert "Reds, with Ben Baker" in term.do("drop", person=3, undo=1)


@pytest.mark.parametrize("action", ["unbench", "reinstate"])
def test_a_benched_bot_plays_again(term, action):
    server = term.server
    term.ann.submit(forfeiter())
    server.until(lambda: "Ann Archer" in server.reporter.report.forfeiting)
    page = words(term.admin.get("/admin/person?person=1"))
    assert "Take the bot off the bench" in page and "Reinstate" not in page
    assert "You took Ann Archer off the bench" in term.do("bot", bot="Ann Archer", action=action)
    server.step(server.matches)
    assert "Ann Archer" not in server.reporter.report.forfeiting
    term.do("bot", bot="greedy", action="bench")
    term.do("bot", bot="greedy", action=action)
    logged = term.log()
    assert "nothing was done" in term.do("bot", status=409, bot="greedy", action=action)
    assert term.log() == logged


def test_the_last_admin_cannot_be_shut_out(term):
    term.do("role", person=1, role="admin")
    term.server.database.rows("DELETE FROM accounts WHERE login = 'admin'")
    term.admin = term.ann
    assert "no admin" in term.do("shut-out", status=409, person=1)
    assert "no admin" in term.do("role", status=409, person=1, role="staff")
    term.do("role", person=2, role="admin")
    term.do("shut-out", person=1)
    assert term.ann.get("/admin").status_code == 303


def test_staff_read_code_and_that_is_logged(term):
    term.upload(term.ann, "ann")
    link = re.search(r"/invite/[\w-]+", term.do("helper", status=200, name="Tia", role="staff"))[0]
    staff = term.server.client()
    assert staff.send_form(link, link, password=PASSWORD).headers["location"] == "/admin"
    assert staff.get("/code?bot=Ann Archer&version=1").status_code == 200
    assert (term.log()[-1]["who"], term.log()[-1]["what"]) == ("Tia", "read the code of Ann Archer")
    for page in ("/admin/people", "/admin/person?person=1", "/admin/bot?bot=greedy"):
        assert "<form" not in staff.get(page).text and "<form" in term.admin.get(page).text
    staff.with_new_token().submit()
    assert term.server.wait_for_tables("Tia")["rank"] is None


def test_the_log_says_who_did_what_and_why_and_forgets_the_erased(term, arena):
    term.upload(term.ann, "ann"), term.upload(term.ben, "ben")
    arena("withdraw", "1", "--why", "she asked")
    arena("roster", arena.write("fixed.csv", "id,name\n1,Ann Smith"))
    arena("disqualify", "2", "--event", "ladder", "--why", "=copied from Ann Smith")
    term.do("shut-out", person=1, why="lost her laptop")
    found = {row["what"]: row for row in term.log()}
    assert found["uploaded for Ann Archer"]["who"] == "1"
    assert found["withdrew Ann Archer"]["who"].startswith("the command line")
    assert found["withdrew Ann Archer"]["why"] == "she asked"
    assert found["shut out Ann Smith"]["why"] == "lost her laptop"
    assert "late until" in found["set the deadline of m1"]["details"]
    arena("erase", "1", "--yes")
    log = term.log()
    assert not re.search(r"Ann|Smith|laptop|she asked|'who': '1'", str(log))
    assert "'=copied from erased" in [row["why"] for row in log]
    assert len(log) > len(found) and "uploaded for Ben Baker" in [row["what"] for row in log]


def test_a_fault_comes_first_in_a_log(term):
    term.ann.submit(after_the_check("print('chatter')\nif self.turn == 3: 1 / 0"))
    term.server.wait_for_tables("Ann Archer")
    matches = term.admin.api("matches", bot="Ann Archer")["matches"]
    page = words(term.admin.get(f"/logs/{matches[0]['match']}"))
    assert page.index("ZeroDivisionError") < page.index("chatter") < page.index("With no fault")
