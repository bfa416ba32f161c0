"""Reviews on a server: private, within the allowance, and behind the freeze."""

import re

import pytest
from harness import ROOT
from servers import QUICK
from terms import words

from arena.competition.worker import review_moves, try_matches
from arena.events.advise import advise as really_advise
from arena.store.jobs import Jobs, ReviewRequest

pytestmark = pytest.mark.slow
WEAK = (ROOT / "sample_bots/lowest.py").read_text()


@pytest.fixture(autouse=True)
def few_deals(monkeypatch):
    monkeypatch.setattr(try_matches, "DEALS", 80)
    monkeypatch.setattr(try_matches, "SECONDS", 600)
    monkeypatch.setattr(review_moves, "REVIEWED_DEALS", 40)
    monkeypatch.setattr(review_moves, "ADVICE_SECONDS", 600)


def with_a_try(server, name="ada", against="greedy"):
    client = server.member(name)
    client.post("/api/v1/tries", data={"against": against}, files={"file": ("bot.py", WEAK)})
    server.step(server.checks, server.tries)
    return client


def review_try(client, number=1):
    return client.send_form("/reviews", **{"try": number})


def test_a_try_is_reviewed_for_its_author_alone(serve):
    server = serve()
    ada = with_a_try(server)
    assert "Review its moves" in words(ada.get("/tries/1"))
    assert review_try(server.member("bea")).status_code == 404
    assert review_try(ada).headers["location"] == "/reviews/1"
    assert "queued" in words(ada.get("/reviews/1"))
    assert review_try(ada).headers["location"] == "/reviews/1"
    server.step(server.reviews)
    page = ada.get("/reviews/1")
    assert "Over 40 deals, it loses" in words(page) and "That costs" in words(page)
    replay = re.search(r'"(/reviews/1/\d+)#', page.text)[1]
    assert "It was better to" in ada.get(f"{replay}/replay.js").text
    for other in (server.member("cal"), server.member("--admin")):
        for path in ("/reviews/1", replay, f"{replay}/replay.js"):
            assert other.get(path).status_code == 404
    server.arena("erase", "ada", "--yes")
    assert not server.database.rows("SELECT * FROM jobs WHERE kind = 'review'")


def test_the_habits_are_shown_while_advice_is_tried_and_a_button_takes_it(serve, monkeypatch):
    server = serve()
    ada = with_a_try(server, against="random")
    review_try(ada)
    meanwhile = []

    def advise(*arguments):
        meanwhile.append(words(ada.get("/reviews/1")))
        return really_advise(*arguments)

    monkeypatch.setattr("arena.events.review.advise", advise)
    server.step(server.reviews)
    assert "trying advice" in meanwhile[0] and "That costs" in meanwhile[0]
    page = words(ada.get("/reviews/1"))
    assert page.index("We tried that in your bot") < page.index("These habits are not advice")
    assert "The draft is different now" in page
    ada.send_form("/edit/history/try-1")
    assert "Put it in my draft" in words(ada.get("/edit"))
    for _ in "12":
        assert ada.send_form("/edit/advice", review=1, advice=1).status_code == 303
    assert "Put it in my draft" not in words(ada.get("/edit"))
    assert ada.get("/tries/3").status_code == 404
    assert '<option value="random" selected>' in ada.get("/edit").text
    server.step(server.tries)
    assert ada.api("tries/2")["status"] == "done"
    assert "<bdi>random</bdi>" in ada.get("/tries/2").text
    ada.send_form("/edit/save", files={"file": ("bot.py", "# nothing")}, revision=2)
    assert "no `def choose" in words(ada.send_form("/edit/advice", review=1, advice=1))


def test_a_review_uses_up_the_allowance_of_tries(serve):
    server = serve()
    ada = with_a_try(server)
    review_try(ada)
    server.step(server.reviews)
    [(seconds,)] = server.database.rows("SELECT seconds FROM jobs WHERE kind = 'review'")
    assert seconds > 0
    server.database.rows("UPDATE jobs SET seconds = 1200 WHERE kind = 'review'")
    assert review_try(ada).status_code == 429
    assert ada.post("/api/v1/tries", files={"file": ("bot.py", WEAK)}).status_code == 429
    server.clock.skip(86_400)
    assert review_try(ada).status_code == 303


def test_ladder_matches_are_reviewed_only_as_far_as_the_freeze_shows_them(serve):
    server = serve()
    server.clock.skip(-3600)
    ada = server.member("ada")
    assert ada.send_form("/reviews").status_code == 404
    ada.submit(WEAK)
    server.wait_for_tables("ada")
    shown = {one["match"] for one in ada.api("matches", bot="ada")["matches"]}
    server.stop()
    server.configure(QUICK + f"server: {{freeze: {server.clock.after(2)}}}")
    server.clock.skip(10)
    server.start()
    admin = server.member("--admin")
    server.until(lambda: admin.api("matches", bot="ada")["matches"][0]["match"] > max(shown))
    shown = {one["match"] for one in ada.api("matches", bot="ada")["matches"]}
    hidden = admin.api("matches", bot="ada")["matches"][0]["match"]
    assert hidden not in shown
    ada.send_form("/reviews")
    server.step(server.reviews)
    reviewed = {int(one) for one in re.findall(r'"/reviews/1/(\d+)"', ada.get("/reviews/1").text)}
    assert reviewed and reviewed <= shown
    page = words(ada.get("/reviews/1"))
    assert "It is of version 1" in page and "code is not here" not in page
    assert ada.get(f"/reviews/1/{max(reviewed)}").status_code == 200
    assert ada.get(f"/reviews/1/{hidden}").status_code == 404


def test_a_failed_review_is_not_charged_and_holds_up_no_other(serve, monkeypatch):
    server = serve()
    server.expects_trouble = True
    ada = with_a_try(server)
    review_try(ada)
    jobs = Jobs(server.database, ReviewRequest)
    jobs.begin(jobs.pending()[0])  # and the worker dies
    server.step(server.reviews)
    assert "not your bot's fault" in words(ada.get("/reviews/1"))
    review_try(ada)
    with monkeypatch.context() as patch:
        patch.setattr(review_moves, "review_matches", lambda *_, **__: 1 / 0)
        server.step(server.reviews)
    assert "not your bot's fault" in words(ada.get("/reviews/2"))
    assert "ZeroDivisionError" in server.reporter.report.trouble.traceback
    assert server.database.rows("SELECT total(seconds) FROM jobs WHERE kind = 'review'") == [(0,)]
    review_try(ada)
    server.step(server.reviews)
    assert "Over 40 deals" in words(ada.get("/reviews/3"))
