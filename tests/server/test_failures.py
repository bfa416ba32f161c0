"""A failure stays with its cause, whether or not anyone foresaw it."""

import io
import os
import pkgutil
import signal
import sqlite3
import zipfile
from contextlib import closing

import pytest
from classes import zipped
from harness import bot_source, wait_until
from processes import children
from servers import QUICK, Server

from arena.competition.worker.duty import LADDER
from arena.competition.worker.queue import JobQueue
from arena.competition.worker.report import Report
from arena.competition.worker.upload_checks import places_for_checks
from arena.pools.runner import Runner
from arena.store.jobs import Jobs, RunRequest, UploadRequest

pytestmark = pytest.mark.slow
WORKER = "arena.competition.worker"
STEPS = [
    "arena.store.jobs.Jobs.begin",
    f"{WORKER}.unpacking.read_entry",
    "arena.bots.entry_check.built",
    f"{WORKER}.upload_checks.first_failure",
    "arena.store.frozen.FrozenCopies.copy_from",
    "arena.store.jobs.Jobs.finish",
    f"{WORKER}.upload_checks.record_refusal",
    f"{WORKER}.ladder_matches.active_entrants",
    "arena.scheduling.matchmaking.Matchmaker.table_around",
    f"{WORKER}.ladder_matches.plans_for",
    f"{WORKER}.conduct.Conduct.note_times",
    "arena.store.ladder.Ladder.add_played_table",
    f"{WORKER}.ladder_ratings.add_match",
    f"{WORKER}.ladder_ratings.ladder_ratings",
    "arena.store.ladder.Ladder.add_history",
    "arena.events.create.prepare_event",
    f"{WORKER}.runs.play_event",
    "arena.api.serving.write_results",
    f"{WORKER}.run_results.RunReport",
    "arena.events.create.enrol",
    f"{WORKER}.papers.gradebook",
    f"{WORKER}.old_logs.Registry",
]


def break_it(monkeypatch, step, when):
    """It raises an error that nobody foresaw, at each call for which `when` holds."""
    real = pkgutil.resolve_name(step)

    def broken(*arguments, **keywords):
        if when(*arguments):
            raise ZeroDivisionError("unforeseen")
        return real(*arguments, **keywords)

    monkeypatch.setattr(step, broken)


def damaged_inside():
    with zipfile.ZipFile(inner := io.BytesIO(), "w") as archive:
        archive.writestr("bot.py", bot_source())
        archive.filelist[0].header_offset = 2**64 - 1
    return zipped({"a.zip": inner.getvalue()})


def test_a_damaged_zip_is_refused_and_costs_a_rival_nothing(serve):
    server = serve()
    ada, bea = server.member("ada"), server.member("bea")
    ids = ada.upload(damaged_inside(), "bot.zip").json()["id"], bea.upload().json()["id"]
    assert "cannot be read as a zip" in ada.verdict(ids[0])["reason"]
    assert bea.verdict(ids[1])["status"] == "accepted"
    assert "19 uploads left" in ada.get("/me").text


@pytest.mark.parametrize("step", STEPS)
def test_a_term_outlasts_an_unforeseen_error_at_each_step(serve, monkeypatch, step):
    server = serve(QUICK + "cycles: 1\ntable_size: 3")
    server.expects_trouble = True
    ada, bea, admin = server.member("ada"), server.member("bea"), server.member("--admin")
    fails_at = 2 if step.endswith("add_match") else 1  # half-way through the new matches
    calls = []
    break_it(monkeypatch, step, lambda *_: calls.append(1) or len(calls) == fails_at)

    def eventually(condition):
        server.until(lambda: server.clock.skip(5) or condition())

    ada.upload()
    bea.upload("1 / 0")
    eventually(lambda: not Jobs(server.database, UploadRequest).pending())
    assert [ada.verdict(1)["status"], bea.verdict(2)["status"]] == ["accepted", "refused"]
    assert ada.send_form("/me/challenge", rival="greedy").status_code == 303
    assert admin.send_form("/admin/milestone", milestone="final", action="start").status_code == 303
    eventually(lambda: ada.get("/challenges/1").status_code == 200 and "ada" in server.rows())
    eventually(lambda: admin.get("/final/index.html").status_code == 200)
    eventually(lambda: "accepted" in admin.get("/admin/gradebook.csv").text)
    server.step(server.old_logs, server.old_logs, server.matches, server.ratings)

    assert len(calls) > fails_at
    assert sum("Traceback" in notice and "unforeseen" in notice for notice in server.notices) == 1
    assert "ZeroDivisionError" in admin.get("/admin").text
    assert all(words in ada.get("/me").text for words in ("19 uploads left", "9 challenges left"))
    assert "19 uploads left" in bea.get("/me").text
    counted = sum(row["matches"] for row in server.rows().values())
    assert counted == 3 * server.reporter.report.live.last_match
    assert server.visitor.get("/healthz").status_code == 200


def test_an_upload_that_we_cannot_check_waits_and_keeps_its_time(serve, monkeypatch):
    server = serve()
    server.restart(f"{QUICK}server: {{deadline: {server.clock.after(60)}}}").expects_trouble = True
    ada, bea = server.member("ada"), server.member("bea")
    ada.upload(bot_source(top="'poison'"))
    with monkeypatch.context() as patch:
        break_it(patch, f"{WORKER}.unpacking.read_entry", lambda path: "poison" in path.read_text())
        assert bea.submit()["status"] == "accepted"
        for _ in range(30):
            server.clock.skip(600)
            server.step(server.checks)
        waiting = ada.api("submissions/1")
        assert waiting["status"] == "queued" and "keeps its time" in waiting["reason"]
        assert "unforeseen" not in waiting["reason"] and ada.upload().status_code == 403
    server.clock.skip(600)
    assert ada.verdict(1)["status"] == "accepted"


def test_one_that_waits_can_be_overtaken_by_its_author_or_refused_by_an_admin(serve, monkeypatch):
    server = serve()
    server.expects_trouble = True
    ada, admin = server.member("ada"), server.member("--admin")
    step = f"{WORKER}.unpacking.read_entry"
    break_it(monkeypatch, step, lambda path: "poison" in path.read_text())
    ada.upload("'poison'")
    assert ada.submit()["version"] == 1
    assert ada.api("submissions/1")["status"] == "queued"
    ada.upload("'poison'")
    server.step(server.checks)
    assert "Upload 3, of <bdi>ada</bdi>, could not be checked" in admin.get("/admin").text
    assert admin.send_form("/admin/refuse", upload=3).status_code == 303
    assert "has given up" in ada.verdict(3)["reason"]
    assert "18 uploads left" in ada.get("/me").text


def test_uploads_that_were_under_way_when_the_worker_died_are_checked_apart(serve):
    """Any of them may be the cause, so the innocent must get a turn without it."""
    server = serve()
    for name in ("ada", "bea", "cy"):
        server.member(name).upload()

    def begun_before_it_dies():
        places = places_for_checks(server.tools, JobQueue(server.tools))
        return [job.number for job in iter(places.take, None)]

    server.database.rows("UPDATE jobs SET attempts = 1 WHERE id < 3")
    assert sorted(begun_before_it_dies()) == [1, 2, 3]
    assert sorted(begun_before_it_dies()) == [1, 3]
    assert sorted(begun_before_it_dies()) == [2]
    server.database.rows("UPDATE jobs SET attempts = 99, state = 'working'")
    assert not begun_before_it_dies()
    assert all(upload.reason for upload in Jobs(server.database, UploadRequest).pending())


def test_a_bot_whose_tables_fail_is_rested_and_its_author_is_told(serve, monkeypatch):
    server = serve()
    server.expects_trouble = True
    ada = server.member("ada")
    ada.submit()

    def is_adas_table(runner, plan):
        return runner.priority >= LADDER and "ada" in [seat.name for seat in plan.seats]

    break_it(monkeypatch, f"{Runner.__module__}.Runner.submit", is_adas_table)
    ada.send_form("/me/challenge", rival="greedy")
    server.until(lambda: server.clock.skip(1) or "keeps failing" in ada.get("/me").text)
    server.until(lambda: "could not play it" in ada.get("/me").text)
    played = server.rows().get("greedy", {"tables": 0})["tables"]
    server.wait_for_tables("greedy", played + 3)
    assert "10 challenges left" in ada.get("/me").text
    monkeypatch.undo()
    server.clock.skip(60)
    server.wait_for_tables("ada")


def test_a_duty_that_keeps_failing_shows_in_the_health_check(serve, monkeypatch):
    server = serve()
    break_it(monkeypatch, "arena.store.jobs.Jobs.in_turn", lambda jobs: jobs._request is RunRequest)
    server.step(server.runs)
    answer = server.visitor.get("/healthz")
    assert answer.status_code == 503
    error = "The worker cannot play a milestone's event."
    assert answer.json() == {"status": "failing", "error": error}
    monkeypatch.undo()
    server.step(server.runs)
    assert server.visitor.get("/healthz").json() == {"status": "ok"}


def test_one_death_is_soon_forgotten_and_two_are_not():
    assert Report(deaths=(0,)).ailment(5) is None
    assert Report(deaths=(0, 4)).ailment(60) == "The worker keeps dying."
    assert Report(deaths=(0, 4)).ailment(600) is None


def test_a_worker_that_keeps_dying_shows_in_the_health_check(arena):
    with Server(arena, QUICK, "--jobs", 1) as server:
        for words in ("has died", "keeps dying"):
            [worker] = wait_until(lambda: children(server.process.pid))
            os.kill(worker, signal.SIGKILL)
            wait_until(lambda words=words: words in server.visitor.get("/healthz").text)
            wait_until(lambda worker=worker: worker not in children(server.process.pid))
        assert server.visitor.get("/healthz").status_code == 503


def test_a_damaged_match_is_named_with_the_way_out(serve, arena):
    server = serve()
    server.wait_for_tables("greedy")
    server.stop()
    with closing(sqlite3.connect(arena.home / "arena.db")) as database, database:
        database.execute("UPDATE matches SET summary = x'00' WHERE number = 2")
    said = arena.process("serve", "term.yaml", "--port", 0, status=1, timeout=60).stderr
    assert said.count("match 2 of ladder") == 1 and "arena delete ladder" in said
    arena("delete", "ladder", "--yes")
    assert server.start().wait_for_tables("greedy")


def test_an_upload_that_waits_does_not_replace_what_the_organiser_has_submitted(serve, arena):
    server = serve()
    ada = server.member("ada")
    ada.upload(bot_source(top="'older'"))
    arena("submit", arena.write("newer.py", bot_source()), "--name", "ada")
    assert ada.api("submissions/1")["status"] == "queued"
    assert "Version 1 is active" in ada.get("/me").text


@pytest.mark.parametrize("is_checked_first", [False, True])
def test_uploads_count_in_the_order_in_which_they_arrived(serve, is_checked_first):
    """The earlier one is stored second, as when both have waited for the store."""
    server = serve()
    ada = server.member("ada")
    ada.upload(bot_source(top="'later'"))
    if is_checked_first:
        ada.verdict(1)
    server.clock.skip(-5)
    ada.upload(bot_source(top="'earlier'"))
    later, earlier = ada.verdict(1), ada.verdict(2)
    assert (earlier["version"], later["version"]) == ((2, 1) if is_checked_first else (1, 2))
    assert f"Version {later['version']} is active" in ada.get("/me").text


def test_tables_that_fail_do_not_count_towards_enough(serve, monkeypatch):
    server = serve()
    server.expects_trouble = True
    monkeypatch.setattr("arena.scheduling.matchmaking.ENOUGH", 2)
    with monkeypatch.context() as patch:
        break_it(patch, f"{WORKER}.ladder_matches.plans_for", lambda *_: True)
        for _ in range(10):
            server.clock.skip(60)
            server.step(server.matches)
    server.clock.skip(60)
    assert server.wait_for_tables("greedy", 2)
