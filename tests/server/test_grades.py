"""A roster changes and bots are disqualified, and the server's grades still hold."""

import csv
import shutil

import pytest
from harness import Shell, bot_source
from servers import PASSWORD, QUICK, SteppedServer
from terms import send_and_confirm

SHORT_FINAL = QUICK + "names: real\ncycles: 1\n"


def load_roster(arena, *rows, flags=()):
    arena("roster", arena.write("class.csv", "\n".join(["id,name,team", *rows])), *flags)


def grades(admin):
    answer = admin.get("/admin/gradebook.csv")
    assert answer.status_code == 200, answer.text
    return {row["id"]: row for row in csv.DictReader(answer.text.lstrip("\ufeff").splitlines())}


@pytest.fixture(scope="module")
def first_week(tmp_path_factory):
    """Ann and Ben have each uploaded, and Ann's bot has played."""
    arena = Shell(tmp_path_factory.mktemp("grades"))
    load_roster(arena, "009,Ann Acher,", "2,Ben Baker,")
    with SteppedServer(arena, SHORT_FINAL) as server:
        server.people = [server.member(who) for who in ("--admin", "009", "2")]
        for number, client in enumerate(server.people[1:]):
            client.submit(bot_source(f"print('words of {number}')"))
        server.wait_for_tables("Ann Acher")
    return server


@pytest.fixture
def pair(first_week, serve, arena):
    """A server of the test's own, which goes on from there."""
    shutil.copytree(first_week.arena.home, arena.home)
    server = serve(SHORT_FINAL)
    server.admin, server.ann, server.ben = map(server.client_like, first_week.people)
    return server


def test_there_is_no_gradebook_during_the_final_and_no_sample_wins_it(pair, arena):
    pair.admin.send_form("/admin/milestone", milestone="final", action="start")
    pair.step(pair.runs)
    assert pair.admin.get("/admin/gradebook.csv").status_code == 409
    pair.until(lambda: pair.admin.get("/final/index.html").status_code == 200, *pair.milestones)
    assert sorted(row["rank"] for row in grades(pair.admin).values()) in (["1", "2"], ["1", "1"])
    for event in ("final", "ladder"):
        assert {row["bot"] for row in arena.standings(event) if row["rank"]} <= {
            "Ann Acher",
            "Ben Baker",
        }


def test_a_disqualification_reaches_the_final_from_either_side(pair, arena):
    send_and_confirm(pair.admin, "/admin/bot", bot="Ann Acher", action="disqualify", why="copied")
    pair.admin.send_form("/admin/milestone", milestone="final", action="start")
    pair.step(pair.runs)
    arena("disqualify", "Ben Baker", "--event", "ladder", "--why", "late")
    pair.until(lambda: pair.admin.get("/final/index.html").status_code == 200, *pair.milestones)
    found = [(row["status"], row["reason"]) for row in grades(pair.admin).values()]
    assert found == [("disqualified", "copied"), ("disqualified", "late")]


def test_a_corrected_name_shows_on_the_ladder_and_old_links_and_logs_still_work(pair, arena):
    pair.admin.send_form("/admin/milestone", milestone="final", action="start")
    pair.until(lambda: pair.admin.get("/final/index.html").status_code == 200, *pair.milestones)
    pair.admin.send_form("/admin/milestone", milestone="final", action="publish")
    load_roster(arena, "009,Ann Archer,", "2,Ben Baker,")
    pair.wait_for_tables("Ann Archer")
    assert "Ann Acher" not in pair.rows()
    assert pair.visitor.api("matches", bot="Ann Acher") == pair.visitor.api(
        "matches", bot="Ann Archer"
    )
    assert "Ann Archer" in pair.visitor.get("/bot?name=Ann Acher").text
    matches = pair.ann.api("matches", bot="Ann Acher")["matches"]
    log = "".join(pair.ann.get(f"/matches/{one['match']}").text for one in matches)
    assert "words of 0" in log and "words of 1" not in log
    assert "009" in pair.ann.get("/account").text


def test_a_dropped_student_cannot_sign_in_until_they_are_back(pair, arena):
    def signs_in():
        return pair.client().send_form("/login", login="2", password=PASSWORD).status_code == 303

    assert signs_in() and ">withdrawn<" not in pair.admin.get("/admin").text
    load_roster(arena, "009,Ann Acher,", flags=["--replace"])
    assert ">withdrawn<" in pair.admin.get("/admin").text
    assert not signs_in() and pair.ben.upload().status_code == 401
    load_roster(arena, "009,Ann Acher,", "2,Ben Baker,")
    assert signs_in() and pair.ben.upload().status_code == 202


def test_one_who_joins_a_team_is_told_what_plays(pair, arena):
    load_roster(arena, "009,Ann Acher,Reds", "2,Ben Baker,Reds")
    page = " ".join(pair.ann.get("/me").text.split())
    assert "You have no bot yet" not in page and "Ann Acher" in page
