"""A term's milestones, from the deadline to each author's result."""

import io
import json
import threading
import zipfile

import pytest
from classes import bot
from harness import wait_until
from servers import QUICK, Clock
from terms import HOUR, M1, rows, term_file, words


def versions(grades):
    return [row["version"] for row in grades.values()]


def test_the_version_that_was_active_at_each_deadline_counts(term, arena):
    term.upload(term.ann, "ann 1"), term.upload(term.ann, "ann 2"), term.upload(term.ben, "ben 1")
    assert term.cy.submit("broken (")["status"] == "refused"
    assert "Start m1" not in words(term.admin.get("/admin"))
    assert "after its deadline" in term.do("milestone", milestone="m1", action="start", status=409)
    term.server.clock.skip(1.5 * HOUR)  # with no step between, as if the worker had been down
    term.upload(term.ann, "ann 3"), term.upload(term.cy, "cy 1")
    m1 = term.play("m1")
    assert versions(m1) == ["2", "1", ""] and m1["3"]["status"] == "refused"
    assert "SyntaxError" in m1["3"]["reason"]
    page = words(term.ann.get("/me"))
    assert (
        "Version 2" in page
        and "Version 3, sent" in page
        and "The deadline for the final is" in page
    )
    term.server.clock.skip(3 * HOUR)
    assert "uploads are closed" in term.upload(term.ben, "too late")["error"]
    assert versions(term.play("final")) == ["3", "1", "1"]
    assert term.grades("m1") == m1
    listed = "cycles: 1\nbots: [{milestone: m1}, sample:greedy]"
    arena("run", arena.write("again.yaml", QUICK + listed))
    assert {row["bot"]: row["version"] for row in arena.standings()}["Ann Archer"] == 2


def test_an_upload_that_waits_at_the_deadline_counts(term):
    term.ann.upload()
    term.server.clock.skip(1.5 * HOUR)
    term.settle()
    term.do("milestone", milestone="m1", action="start")
    term.server.step(term.server.runs)
    term.wait_for("m1")
    assert versions(term.grades("m1")) == ["1", "", ""]


def test_a_late_hand_in_must_be_asked_for_and_keeps_newer_work_active(term):
    term.upload(term.ann, "ann 1"), term.upload(term.ben, "ben 1")
    assert "towards m1" in term.upload(term.ann, "early", "final")["error"]
    term.server.clock.skip(1.5 * HOUR)
    term.settle()
    term.upload(term.ann, "towards the final")
    assert "stays the latest" in term.upload(term.ann, "mended", "M1")["reason"]
    assert "Version 2 is active" in words(term.ann.get("/me"))
    m1 = term.play("m1")
    assert [(row["version"], row["late"]) for row in m1.values()][:2] == [("3", "yes"), ("1", "no")]
    term.server.clock.skip(HOUR)
    assert "closed at" in term.upload(term.ben, "later", "m1")["error"]
    term.server.clock.skip(2 * HOUR)
    assert versions(term.play("final"))[0] == "2"


def test_an_extension_after_the_event_is_added_to_it(term):
    term.upload(term.ann, "ann")
    term.server.clock.skip(2.5 * HOUR)
    before = term.play("m1")
    until = term.server.clock.after(0.5 * HOUR).removesuffix(" UTC")
    assert "You gave Ben Baker an extension" in term.do(
        "extension", person=2, milestone="m1", until=until, why="ill"
    )
    assert "Your deadline for m1" in words(term.ben.get("/me"))
    assert "could learn from its replays" in term.do(
        "milestone", milestone="m1", action="publish", status=409
    )
    term.upload(term.ben, "ben")
    term.server.clock.skip(HOUR)
    term.settle()
    assert "has not played: Ben Baker" in words(term.admin.get("/admin"))
    after = term.play("m1", "add")
    assert (after["2"]["status"], after["2"]["late"]) == ("accepted", "no")
    assert after["1"]["margin vs easy"] == before["1"]["margin vs easy"]
    assert "has not played" not in words(term.admin.get("/admin"))
    term.do("extension", person=2, milestone="m1", undo=1)
    term.settle()
    assert term.grades("m1")["2"]["status"] == "no entry"  # it came after his last chance


def test_an_admin_hands_in_for_a_student(term):
    term.upload(term.ann, "ann")
    sent = term.server.clock.after(0.5 * HOUR)
    term.server.clock.skip(3 * HOUR)
    files = {"file": ("mailed.py", bot("mailed"))}
    future = term.server.clock.after(HOUR)
    assert "still to come" in term.do("hand-in", files, 400, person=3, milestone="m1", at=future)
    term.do("hand-in", files, person=3, milestone="m1", at=sent)
    row = term.play("m1")["3"]
    assert (row["status"], row["late"]) == ("accepted", "no")
    assert "20 uploads left" in words(term.cy.get("/me"))


def test_publishing_and_playing_again(term, arena):
    term.upload(term.ann, "ann"), term.upload(term.ben, "ben")
    term.server.clock.skip(3 * HOUR)
    term.play("m1")
    mine = "/me/result?milestone=m1"
    assert [term.ann.get(path).status_code for path in (mine, "/results/m1/")] == [404, 404]
    assert "You published m1" in term.do("milestone", milestone="m1", action="publish")
    assert "Your mark is 0" in words(term.ann.get(mine))
    assert "Nothing that counts was handed in" in words(term.cy.get(mine))
    site = term.server.visitor.get("/results/m1/index.html")
    assert "Swoop Cup" in words(site) and 'href="/start"' in site.text
    assert "/results/m1/index.html" in term.server.visitor.get("/").text

    first = arena.records("m1")
    term.do("milestone", milestone="m1", action="again", why="a wrong baseline")
    term.wait_for("m1")
    assert term.ann.get(mine).status_code == 404
    assert arena.records("m1")[0]["deals"] != first[0]["deals"]
    assert arena.records("m1 (replaced)")[0]["deals"] == first[0]["deals"]
    arena("delete", "m1", "--yes")
    assert "Start m1" in words(term.admin.get("/admin"))


def test_a_run_is_shown_live_and_can_be_stopped(term, arena):
    def played():
        events = json.loads(arena("events", "--format", "json").stdout)["events"]
        return next(one["played"] for one in events if one["name"] == "m1")

    arena.write("m1.yaml", M1.replace("cycles: 2", "cycles: 5000"))
    term.upload(term.ann, "ann")
    term.server.clock.skip(3 * HOUR)
    term.do("milestone", milestone="m1", action="start")
    term.server.step(term.server.runs)
    for action in ("stop", "stop"):
        before = played()
        playing = threading.Thread(target=term.server.step, args=[term.server.runs])
        playing.start()
        wait_until(lambda before=before: played() > before + 3)
        term.do("milestone", milestone="m1", action=action)
        playing.join(60)
        assert not playing.is_alive()
        stopped_at = played()
        term.server.step(*term.server.milestones)
        assert played() == stopped_at
        assert f'"played":{stopped_at},' in term.admin.get("/admin/live.js?milestone=m1").text
        assert term.admin.get("/admin/gradebook.csv?milestone=m1").status_code == 409
        term.do("milestone", milestone="m1", action="resume")


def test_the_feedback_and_the_sites_own_file(term):
    term.upload(term.ann, "ann")
    term.server.clock.skip(3 * HOUR)
    term.play("m1")
    packed = term.admin.get("/admin/feedback.zip?milestone=m1").content
    assert len(zipfile.ZipFile(io.BytesIO(packed)).namelist()) == 3
    sheet = {"file": ("site.csv", "id,name,Week 1\r\n1,Ann Archer,\r\n9,Some Else,\r\n")}
    said = term.do("sheet", sheet, 400, milestone="m1", column="Quiz")
    assert 'The file has no column "Quiz"' in said and "arena-" not in said
    page = term.admin.send_form("/admin/sheet", files=sheet, milestone="m1", column="Week")
    assert "Some Else" in page.text
    ticket = page.text.partition("ticket=")[2].partition('"')[0]
    filled = term.admin.get(f"/admin/sheet?ticket={ticket}").content
    assert filled == b"id,name,Week 1\r\n1,Ann Archer,0\r\n9,Some Else,\r\n"


def test_the_form_keeps_typed_marks_names_the_unmarked_and_logs_only_what_worked(term):
    def downloads():
        return [row["what"] for row in term.log() if "downloaded" in row["what"]]

    def filled(**fields):
        page = term.admin.send_form("/admin/sheet", files=sheet, milestone="m1", **fields)
        ticket = page.text.partition("ticket=")[2].partition('"')[0]
        return words(page), term.admin.get(f"/admin/sheet?ticket={ticket}").text

    term.upload(term.ann, "ann")
    term.server.clock.skip(1.5 * HOUR)
    term.play("m1")
    assert "no mark" not in words(term.admin.get("/admin/milestone?milestone=m1"))
    term.upload(term.ben, "ben", "m1")
    term.settle()
    page = words(term.admin.get("/admin/milestone?milestone=m1"))
    assert "no mark in any of the files below: Ben Baker (not in event)." in page
    text = "Nummer,M1\n1,EX\n2,\n3,{}\n"
    sheet, before = {"file": ("site.csv", text.format(4))}, downloads()
    assert "No row of the file" in term.do("sheet", sheet, 400, milestone="m1", column="M1")
    assert "no column" in term.do("sheet", sheet, 400, milestone="m1", column="M1", columns="id=X")
    assert downloads() == before
    said, data = filled(column="M1", columns="id=Nummer")
    assert data == text.format(4) and 'Cy Cole 3 (row 4) has "4"' in said
    assert filled(column="M1", columns="id=Nummer", overwrite="1")[1] == text.format(0)
    assert len(downloads()) == len(before) + 2


def test_a_disqualification_on_the_ladder_leaves_a_published_milestone_alone(term):
    term.upload(term.ann, "ann"), term.upload(term.ben, "ben")
    term.server.clock.skip(3 * HOUR)
    m1 = term.play("m1")
    term.do("milestone", milestone="m1", action="publish")
    term.do("bot", bot="Ann Archer", action="disqualify", why="copied")
    assert term.grades("m1") == m1
    term.do("bot", bot="Ben Baker", milestone="m1", action="disqualify", why="also")
    assert [row["status"] for row in term.grades("m1").values()][:2] == ["accepted", "disqualified"]
    term.server.clock.skip(2 * HOUR)
    assert [row["status"] for row in term.play("final").values()][:2] == [
        "disqualified",
        "accepted",
    ]


def test_with_one_deadline_what_the_organiser_takes_later_is_in_the_final(serve, arena):
    server = serve(f"{QUICK}cycles: 1\nserver: {{deadline: {Clock().after(-HOUR)}}}")
    admin, ada = server.member("--admin"), server.member("ada")
    assert ada.upload().status_code == 403
    arena("submit", arena.write("mailed.py", bot("mailed")), "--for", "ada")
    arena("submit", arena.write("nobodys.py", bot("nobody's")))
    admin.send_form("/admin/milestone", milestone="final", action="start")
    server.until(lambda: admin.get("/final/index.html").status_code == 200, *server.milestones)
    assert {"ada", "nobodys"} <= {row["bot"] for row in arena.standings("final")}
    [row] = rows(admin.get("/admin/gradebook.csv"))
    assert (row["status"], row["late"]) == ("accepted", "yes")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("m1.yaml", "m9.yaml", "term.yaml: the event of m1: m9.yaml"),
        ("name: final", "name: M1", "called"),
        ("name: m1", "name: a/b", "letters"),
        ("server:", "server:\n  deadline: 2030-01-01 12:00 UTC", "its own deadline"),
        ("sample:random", "sample:rnadom", "m1.yaml, line"),
    ],
)
def test_a_mistake_in_a_file_is_said_as_the_server_starts(arena, old, new, said):
    arena.write("m1.yaml", M1.replace(old, new))
    arena.write("term.yaml", term_file(Clock()).replace(old, new))
    assert said in arena("serve", "term.yaml", "--port", 0, status=2).stderr
