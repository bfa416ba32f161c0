"""Whatever a person did on a server, an erasure leaves no name, id or address of theirs."""

import pytest
from classes import bot
from terms import HOUR, words
from traces import traces

from arena.competition.worker import try_matches

pytestmark = pytest.mark.slow
HERS = r"zelda|quimby|quartz|zq-?\d{4}|zed\.q|zq\.new"
HEADER = "id,name,email,team\n"


def roster(arena, rows, *flags):
    return arena("roster", arena.write("more.csv", HEADER + rows), *flags)


def ask_for_each_job(client, mark):
    file = {"file": ("Zelda_Quimby.py", bot(mark))}
    assert client.post("/api/v1/submissions", files=file).status_code == 202
    assert client.post("/api/v1/tries", files=file).status_code == 202
    assert client.send_form("/me/challenge", rival="greedy").status_code == 303
    assert client.send_form("/reviews").status_code == 303


def do_the_jobs(server):
    waiting = "SELECT count(*) FROM jobs WHERE state IN ('waiting', 'working')"
    duties = (server.checks, server.tries, server.matches, server.reviews)
    server.until(lambda: not server.database.value(waiting), *duties)


def test_one_who_was_renamed_and_moved_to_a_team_leaves_no_trace(term, arena, monkeypatch):
    monkeypatch.setattr(try_matches, "DEALS", 16)
    server = term.server
    roster(arena, "zq-7001,Zelda Quimby,zed.q@example.edu,")
    zelda = server.member("zq-7001")
    term.upload(term.ann, "ann"), term.upload(term.cy, "cy")
    arena("submit", arena.write("mail/Zelda Quimby.py", bot("mailed")), "--name", "zq-7001")
    assert zelda.submit("broken (", "zelda-quimby.py")["status"] == "refused"
    server.wait_for_tables("Zelda Quimby"), server.wait_for_tables("Ann Archer")
    ask_for_each_job(zelda, "alone")
    assert term.ann.send_form("/me/challenge", rival="Zelda Quimby").status_code == 303
    assert term.ann.send_form("/reviews").status_code == 303
    do_the_jobs(server)
    term.do("extension", person=4, milestone="m1", until=server.clock.after(1.5 * HOUR))
    server.clock.skip(2.5 * HOUR)
    term.play("m1")
    term.do("milestone", milestone="m1", action="publish")

    teamed = "{},Owls\n2,Ben Baker,ben@example.edu,Owls"
    roster(arena, teamed.format("zq-7001,Zelda Quimby,zed.q@example.edu"), "--since", "m1")
    server.wait_for_tables("Owls")
    assert zelda.submit("broken again (", "ZeldaQuimby.py")["status"] == "refused"
    ask_for_each_job(zelda, "in the team")
    do_the_jobs(server)
    term.do("bot", bot="Cy Cole", action="disqualify", why="copied from Zelda Quimby")
    term.do("bot", bot="Ann Archer", action="bench", why="zed.q@example.edu asked")
    roster(arena, teamed.format("zq-7002,Zelda Quartz,zed.q@example.edu"))
    roster(arena, teamed.format("zq-7002,Zelda Quartz,zq.new@example.edu"))
    term.do("role", person=4, role="staff")
    before = term.play("m1", "again")
    ask_for_each_job(zelda, "still waiting")
    server.stop()  # as closing a file of the database drops this process's locks on it
    assert {"arena.db", "authors.name", "actions.who", "jobs.request"} <= traces(arena.home, HERS)

    arena("erase", "zq-7002", "--yes", "--why", "Ms QUARTZ (née Quimby) asked, as zq.new")
    assert traces(arena.home, HERS) == set()
    server.start()
    do_the_jobs(server)
    assert "Version 4" in words(term.admin.get("/admin/person?person=2"))
    reasons = [row["why"] for row in term.log()]
    assert "Ms erased (née erased) asked, as erased" in reasons and "copied from erased" in reasons
    marks = {id: row["mark"] for id, row in term.grades("m1").items()}
    assert marks == {id: row["mark"] for id, row in before.items() if id != "zq-7002"}


def test_a_member_of_staff_with_a_bot_leaves_no_trace(term, arena):
    server = term.server
    roster(arena, "zq-7001,Zelda Quimby,zed.q@example.edu,")
    term.do("role", person=4, role="staff")
    term.upload(server.member("zq-7001"), "hers"), term.upload(term.ann, "ann")
    server.wait_for_tables("Zelda Quimby")
    server.clock.skip(2.5 * HOUR)
    term.play("m1")
    server.stop()
    assert "entrants.name" in traces(arena.home, HERS)
    arena("erase", "zq-7001", "--yes")
    assert traces(arena.home, HERS) == set()


def test_a_former_id_that_is_now_anothers_stays_in_the_log(term, arena):
    roster(arena, "41,Ann Archer,ann@example.edu,")
    roster(arena, "1,Dee Dunn,dee@example.edu,")
    term.server.member("1")
    arena("erase", "41", "--yes")
    assert [row["who"] for row in term.log() if row["what"] == "made a token"][-1] == "1"
