"""On a server, each correction gives the grade that the rule says."""

import json
import sqlite3
import zipfile
from contextlib import closing

import pytest
from classes import bot
from harness import ROOT
from servers import QUICK, Clock
from terms import HOUR, M1, Term, code_of, rows, words

from arena.competition.worker import upload_checks
from arena.errors import Invalid
from arena.events import create

DAY = 24 * HOUR
ANN, BEN, CY = 1, 2, 3


class Semester(Term):
    """m1 is due in a day, and m2 after 13. Ann and Ben may be a team."""

    def __init__(self, serve, arena, team="", **terms):
        self.arena = arena
        self.start = Clock()
        self.times = {days: self.start.after(days * DAY) for days in (1, 2, 3, 8, 13)}
        self.roster(team, team, "")
        arena.write("m1.yaml", M1)
        super().__init__(serve(self.file(**terms)))

    def roster(self, *teams, ann="Ann Archer"):
        names = (ann, "Ben Baker", "Cy Cole")
        lines = [f"{id},{name},{team}" for id, name, team in zip("123", names, teams, strict=True)]
        self.arena("roster", self.arena.write("class.csv", "\n".join(["id,name,team", *lines])))

    def file(self, name="m1", due=1, late=8, more=""):
        if late:
            more += f", late_until: {self.times[late]}"
        return (
            f"{QUICK}names: real\nserver:\n  storage_mb: 3\n  milestones:\n"
            f"    - {{name: {name}, deadline: {self.times[due]}, event: m1.yaml{more}}}\n"
            f"    - {{name: m2, deadline: {self.times[13]}, event: m1.yaml}}\n"
        )

    def restart(self, **terms):
        self.server.restart(self.file(**terms))

    def at(self, days):
        self.server.clock.skipped = days * DAY
        return self

    def extend(self, person, days):
        until = self.times[days].removesuffix(" UTC")
        self.do("extension", person=person, milestone="m1", until=until)

    def graded(self, action=None, milestone="m1"):
        """For Ann, Ben and Cy: the code that each is graded on, and any penalty; or a status."""
        if action:
            self.settle()
            self.play(milestone, action)
        found = []
        for row in self.grades(milestone).values():
            penalty = f" less {row['penalty']}" if float(row["penalty"]) else ""
            is_graded = row["status"] == "accepted"
            found.append(code_of(row["hash"]) + penalty if is_graded else row["status"])
        return found


@pytest.fixture
def semester(serve, arena):
    return lambda **terms: Semester(serve, arena, **terms)


def test_a_change_of_team_after_the_deadline_neither_loses_a_mark_nor_earns_one(semester):
    term = semester(team="Reds")
    term.upload(term.ben, "bob"), term.upload(term.cy, "cat")
    term.at(2).do("team", person=ANN, team="")
    term.do("team", person=CY, team="Reds")
    assert term.graded("start") == term.graded("again") == ["bob", "bob", "cat"]
    for person, client in ((ANN, term.ann), (CY, term.cy)):
        pages = client.get("/me"), term.admin.get(f"/admin/person?person={person}")
        assert all("Version 1" in words(page).partition("Milestones")[2] for page in pages)


def test_dropping_someone_leaves_their_team_its_extension(semester):
    term = semester(team="Reds")
    term.upload(term.cy, "cat")
    term.extend(ANN, 3)
    assert term.at(2).graded("start") == ["not due", "not due", "cat"]
    term.upload(term.ben, "bob")
    term.do("drop", person=ANN)
    assert term.graded("add")[1] == "bob"


def test_a_deadline_that_moves_counts_for_everyone_even_after_the_run(semester):
    term = semester(late=None)
    term.upload(term.ann, "ann")
    term.extend(BEN, 2)
    assert term.at(2.5).graded("start") == ["ann", "no entry", "no entry"]
    term.upload(term.cy, "cat")  # which is towards m2, for now
    term.restart(due=8, late=None)
    term.at(7).upload(term.ben, "bob")
    assert term.graded("add") == ["ann", "bob", "cat"]


@pytest.mark.parametrize(
    "renamed",
    [{"name": "Milestone 1"}, {"name": "M1"}, {"name": "One", "due": 2, "more": ", was: m1"}],
)
def test_a_milestone_keeps_its_facts_under_another_name(semester, renamed):
    term = semester()
    term.extend(ANN, 3)
    term.at(2.5).upload(term.ann, "ann"), term.upload(term.ben, "bob", "m1")
    term.graded("start")
    term.do("milestone", milestone="m1", action="publish", anyway=1)
    penalty = 0.1 if "due" in renamed else 0.2
    for _ in range(2):
        term.restart(**renamed)
        assert term.graded(milestone=renamed["name"]) == ["ann", f"bob less {penalty}", "no entry"]
    term.settle()
    assert term.server.visitor.get("/results/m1/index.html").status_code == 200


def test_a_server_does_not_start_without_a_milestone_that_has_facts(semester):
    term = semester()
    term.upload(term.ann, "ann")
    with pytest.raises(Invalid, match="was: m1"):
        term.restart(name="One", due=2)
    with pytest.raises(Invalid, match='no milestone was called "m7"'):
        term.restart(name="One", due=2, more=", was: m7")
    term.restart()
    assert term.at(2).graded("start")[0] == "ann"


def test_the_files_extension_cannot_be_taken_back_on_the_page(semester, arena):
    term = semester()
    arena.write("m1.yaml", f"{M1}    extensions: {{1: {term.times[3]}}}\n")
    term.restart()
    assert "in the server's file" in words(term.admin.get("/admin/person?person=1"))
    said = term.do("extension", status=409, person=ANN, milestone="m1", undo=1)
    assert "cannot be taken back" in said


@pytest.mark.parametrize(("late", "then"), [(None, "no entry"), (8, "ann less 0.1")])
def test_an_extension_is_taken_back_after_it_was_used(semester, late, then):
    term = semester(late=late)
    term.extend(ANN, 3)
    term.at(1.5).upload(term.ann, "ann")
    assert term.at(4).graded("start")[0] == "ann"
    term.do("extension", person=ANN, milestone="m1", undo=1)
    assert term.graded()[0] == then


def test_a_draft_for_the_next_milestone_never_displaces_a_late_hand_in(semester):
    term = semester()
    assert "costs 10%" in term.at(1.5).upload(term.ann, "ann", "m1")["reason"]
    term.upload(term.ann, "draft")
    term.extend(ANN, 3)
    assert term.at(4).graded("start")[0] == "ann"


def test_a_stored_version_is_handed_in_late_and_only_once(semester):
    term = semester()
    term.at(1.5).upload(term.ann, "ann"), term.upload(term.ann, "draft")
    assert "Hand it in late for m1" in words(term.ann.get("/me"))
    for _ in "12":
        assert term.ann.send_form("/me/version", version=1, milestone="m1").status_code == 303
    assert words(term.ann.get("/me")).count("You handed in the code of version") == 1
    assert term.graded("start")[0] == "ann less 0.1"
    assert term.at(9).ann.send_form("/me/version", version=2, milestone="m1").status_code == 403


def test_an_open_page_is_told_when_a_hand_in_would_be_for_something_else(semester):
    term = semester()

    def keys():
        parts = {"/me": "upload-form", "/edit/news": "enter-it"}
        found = [term.ann.get(path).text.split(f'id="{id}"')[1] for path, id in parts.items()]
        return {part.split('data-key="')[1].split('"')[0] for part in found}

    before = keys()
    assert len(before) == 1 and keys() == before
    term.at(1.5)
    assert keys().isdisjoint(before)


def test_a_disqualification_from_one_milestone_holds_until_it_is_undone(semester):
    term = semester()
    term.upload(term.ann, "ann"), term.upload(term.ben, "bob"), term.upload(term.cy, "cat")
    term.do("bot", bot="Ben Baker", action="disqualify")
    term.at(1.5).graded("start")
    term.do("bot", bot="Ann Archer", milestone="m1", action="disqualify")
    term.upload(term.ann, "draft", "m1")
    assert term.graded() == term.graded("again") == ["disqualified", "disqualified", "cat"]
    term.do("bot", bot="Ben Baker", action="reinstate")
    assert term.graded("add") == ["disqualified", "bob", "cat"]
    assert term.at(13.5).graded("start", "m2") == ["draft", "bob", "cat"]


def test_what_cannot_make_one_late_or_cost_a_mark(semester):
    term = semester()
    for client, mark in ((term.ann, "ann"), (term.ben, "bob"), (term.cy, "cat")):
        term.upload(client, mark)
    assert "already" in term.at(1.5).upload(term.ann, "ann", "m1")["reason"]
    mailed = {"file": ("mailed.py", bot("draft"))}
    term.do("hand-in", mailed, person=BEN, milestone="m1", at=term.start.after(-DAY))
    term.at(12).do("hand-in", mailed, person=CY, milestone="m1")
    assert term.graded("start") == ["ann", "bob", "cat"]
    assert "that was sent later" in words(term.ben.get("/me"))
    assert "too late to earn anything" in words(term.cy.get("/me"))


def test_going_back_while_a_late_hand_in_is_being_checked(semester):
    term = semester()
    term.upload(term.ann, "ann"), term.upload(term.ann, "draft")
    files = {"file": ("bot.py", bot("cat"))}
    term.at(1.5).ann.post("/api/v1/submissions", data={"milestone": "m1"}, files=files)
    assert term.ann.send_form("/me/version", version=1).status_code == 303
    assert term.graded("start")[0] == "cat less 0.1"
    assert term.at(13.5).graded("start", "m2")[0] == "ann"


def test_the_active_version_is_the_last_for_the_latest_milestone_that_has_one(semester):
    term = semester()
    term.upload(term.ann, "draft")
    term.extend(ANN, 2)
    term.at(1.5).upload(term.ben, "bob"), term.upload(term.ben, "draft", "m1")
    term.at(3).upload(term.ann, "ann", "m1")
    assert term.at(13.5).graded("start", "m2") == ["ann", "bob", "no entry"]


def test_a_name_is_corrected_while_an_upload_is_being_checked(semester, arena, monkeypatch):
    term = semester()
    term.upload(term.ann, "draft")
    check = upload_checks.first_failure

    def corrected_meanwhile(*arguments):
        term.roster("", "", "", ann="Anne Archer")
        return check(*arguments)

    monkeypatch.setattr(upload_checks, "first_failure", corrected_meanwhile)
    assert term.upload(term.ann, "ann")["bot"] == "Anne Archer"
    assert {
        one["name"] for one in json.loads(arena("bots", "--format", "json").stdout)["bots"]
    } == {"Anne Archer"}
    assert term.at(2).graded("start")[0] == "ann"


@pytest.mark.parametrize("step", ["make_ready", "check_starts", "outline"])
@pytest.mark.slow
def test_a_person_is_erased_while_the_event_is_being_made(semester, arena, monkeypatch, step):
    term = semester()
    term.upload(term.ann, "ann"), term.upload(term.ben, "bob")
    real = getattr(create, step)

    def erased_meanwhile(*arguments):
        monkeypatch.setattr(create, step, real)
        arena("erase", "1", "--yes")
        return real(*arguments)

    monkeypatch.setattr(create, step, erased_meanwhile)
    assert term.at(2).graded("start") == ["bob", "no entry"]
    with closing(sqlite3.connect(arena.home / "arena.db")) as database:
        assert "Archer" not in "".join(database.iterdump())


def test_an_extension_over_a_version_that_was_evicted_affects_only_that_row(semester):
    term = semester()
    term.upload(term.ann, "ann"), term.upload(term.ben, "bob")
    for days in (1.5, 1.6, 2.5, 2.6, 2.7):
        term.at(days).ann.submit(f"{bot(days)}\n#{'x' * 1_200_000}")
    term.extend(ANN, 2)
    assert term.graded("start") == ["not in event", "bob", "no entry"]
    assert "code is gone" in term.grades("m1")["1"]["reason"]


def test_in_version_2_of_the_store_an_upload_keeps_the_time_at_which_it_arrived(serve, arena):
    """Its hand-in had the time of its verdict, which here is long after the deadline."""
    with zipfile.ZipFile(ROOT / "tests/releases/b8a81c3/served-home.zip") as archive:
        archive.extractall(arena.folder)
    with closing(sqlite3.connect(arena.home / "arena.db")) as database, database:
        late = "json_set(facts, '$.at', '2999-01-01T00:00:00+00:00')"
        uploaded = "author IN (SELECT author FROM uploads WHERE status = 'accepted')"
        assert database.execute(f"UPDATE hand_ins SET facts = {late} WHERE {uploaded}").rowcount
    text = (arena.folder / "term.yaml").read_text()
    assert "deadline" not in text
    server = serve(text.replace("server: {", f"server: {{deadline: {Clock().after(-1)}, "))
    book = rows(server.member("--admin").get("/admin/gradebook.csv?milestone=final"))
    found = {(row["status"], row["late"], row["handed_in"]) for row in book if row["team"]}
    assert found == {("accepted", "no", "2026-12-29T01:05:40+00:00")}


def test_with_no_deadline_the_final_closes_when_it_is_started(serve, arena):
    roster = "id,name,team\n1,Ann Archer,{}\n2,Ben Baker,Reds\n3,Cy Cole,"
    arena("roster", arena.write("class.csv", roster.format("Reds")))
    term = Term(serve(f"{QUICK}cycles: 1"))
    term.upload(term.ben, "bob")
    before = term.play("final")
    term.upload(term.ben, "draft")
    arena("roster", arena.write("class.csv", roster.format("")))
    assert term.grades("final") == before and code_of(before["1"]["hash"]) == "bob"


def test_an_import_for_a_milestone_of_its_own_does_not_hold_back_later_uploads(term, arena):
    arena("submit", arena.write("quiz.py", bot("cat")), "--for", "1", "--milestone", "quiz")
    term.upload(term.ann, "ann")
    assert "Version 2 is active" in words(term.ann.get("/me"))
