"""Tries: private, bounded, and no part of the ladder."""

import re

import pytest
from classes import zipped
from harness import BOTS, ROOT, bot_source
from servers import QUICK
from terms import words

from arena.competition.worker import places, try_matches

STRONG = (ROOT / "sample_bots/greedy.py").read_text()


@pytest.fixture
def few_deals(monkeypatch):
    monkeypatch.setattr(try_matches, "DEALS", 16)


def ask(client, source, name="bot.py", **fields):
    return client.post("/api/v1/tries", data=fields, files={"file": (name, source)})


def tried(client, source, **more):
    answer = ask(client, source, **more)
    assert answer.status_code == 202, answer.text
    client.server.step(client.server.checks, client.server.tries)
    return client.api(f"tries/{answer.json()['id']}")


def save(client, text, revision):
    return client.send_form("/edit/save", files={"file": ("bot.py", text)}, revision=revision)


@pytest.mark.slow
def test_a_try_gives_the_lead_and_is_no_version(serve, monkeypatch):
    monkeypatch.setattr(try_matches, "SECONDS", 600)  # so that the count is the same on any machine
    ada = serve().member("ada")
    found = tried(ada, STRONG, against="lowest")
    assert (found["status"], found["deals"]) == ("done", 400)
    assert 0 < found["low"] < found["margin"] < found["high"]
    assert "It is better than lowest" in words(ada.get("/tries/1"))
    page = words(ada.get("/me"))
    assert "no bot yet" in page and "20 uploads left" in page


def test_its_replays_have_its_own_prints_alone(serve, few_deals):
    ada = serve().member("ada")
    assert "one of these" in ask(ada, STRONG, against="active").json()["error"]
    ada.submit(bot_source("print('from the active one')"))
    found = tried(ada, bot_source("print('from the draft')"), against="active")
    assert (found["status"], found["margin"]) == ("done", 0)
    for which in ("best", "worst"):
        page = ada.get(f"/tries/1/{which}").text
        assert "from the draft" in page and "from the active one" not in page


def test_another_authors_bot_cannot_be_met(serve):
    server = serve()
    server.member("bea").submit()
    assert ask(server.member("ada"), STRONG, against="bea").status_code == 400


def test_a_file_that_must_be_built_can_be_tried(serve, few_deals):
    files = {path.name: path.read_bytes() for path in (BOTS / "built/make").iterdir()}
    assert tried(serve().member("ada"), zipped(files), name="mine.zip")["status"] == "done"


def test_a_slow_build_is_charged_and_uses_up_the_allowance(serve):
    server = serve(QUICK + "server: {try_minutes_per_day: 0.02}")
    ada = server.member("ada")
    sleepy = zipped({"bot.py": bot_source(), "bot.yaml": "build: [sleep, '200']"})
    assert "time was up" in tried(ada, sleepy, name="mine.zip")["reason"]
    assert ask(ada, STRONG).status_code == 429
    assert ask(server.member("bea"), STRONG).status_code == 202
    server.clock.skip(86_400)
    assert ask(ada, STRONG).status_code == 202


def test_only_a_few_wait_and_only_a_few_keep_their_replays(serve):
    server = serve()
    ada = server.member("ada")
    assert [ask(ada, "(").status_code for _ in range(4)] == [202, 202, 202, 429]
    server.step(server.checks, *[server.tries] * 3)
    assert ada.get("/tries/1/fault").status_code == 200
    for _ in range(3):
        assert 'bot.py", line 1' in tried(ada, "(")["reason"]
    assert ada.get("/tries/1/fault").status_code == 404


def test_a_try_that_a_restart_cut_short_is_answered(serve):
    server = serve()
    ada = server.member("ada")
    ask(ada, STRONG)
    server.database.rows("UPDATE jobs SET state = 'working', attempts = 1")
    server.step(server.checks, server.tries)
    assert "not your bot's fault" in ada.api("tries/1")["reason"]


def test_a_try_says_which_code_it_is_of(serve):
    ada = serve().member("ada")
    save(ada, "# one", 0)
    ask(ada, "# one")
    assert 'id="stale" hidden' in ada.get("/tries/1").text
    save(ada, "# two", 1)
    assert 'id="stale">The draft is different' in ada.get("/tries/1").text
    assert "- # two + # one" in words(ada.get("/edit/history/try-1"))


def test_each_rival_is_listed_once(serve):
    ada = serve().member("ada")
    listed = re.findall('<option value="(.+?)"', ada.get("/edit").text)
    assert "greedy" in listed and "sample:greedy" not in listed and "sample:expert" in listed
    assert ask(ada, STRONG, against="sample:greedy").status_code == 202


def test_sleeping_builds_hold_up_no_other_try(serve, monkeypatch, few_deals):
    server = serve()
    sleepy = zipped({"bot.py": bot_source(), "bot.yaml": "build: [sleep, '200']"})
    for client in map(server.member, "abc"):
        for _ in range(3):
            ask(client, sleepy, name="mine.zip")
    assert [server.try_places.take().number for _ in "ab"] == [1, 4]
    with monkeypatch.context() as patch:
        patch.setattr(places, "EXPRESS_SECONDS", 0.5)
        server.step(server.tries)
    assert client.api("tries/7")["status"] == "queued"
    assert tried(server.member("honest"), STRONG)["status"] == "done"


def test_a_bot_that_hangs_is_told_its_line_however_busy_the_server(serve, monkeypatch):
    monkeypatch.setattr(try_matches, "SECONDS", 0)
    ada = serve(QUICK + "limits: {turn_ms: 20, bank_ms: 0}").member("ada")
    source = bot_source("while True: pass")
    line = 1 + [one.strip() for one in source.splitlines()].index("while True: pass")
    reason = tried(ada, source)["reason"]
    assert "ran out of time" in reason and f'File "bot.py", line {line}, in choose' in reason


def test_both_go_with_an_erasure(serve, arena):
    ada = serve().member("ada")
    save(ada, "# words of a draft", 0)
    tried(ada, "words of a try (")
    ask(ada, "# words that wait")

    def traces():
        data = b"".join(path.read_bytes() for path in arena.home.glob("arena.db*"))
        return [text in data for text in (b"of a draft", b"of a try", b"that wait")]

    assert all(
        ada.server.database.rows(f"SELECT count(*) FROM {t}")[0][0] for t in ("drafts", "jobs")
    )
    arena("erase", "ada", "--yes")
    assert not any(traces())


def test_an_unforeseen_error_fails_that_try_alone_and_costs_nothing(serve, monkeypatch, few_deals):
    server = serve(QUICK + "server: {try_minutes_per_day: 5}")
    ada = server.member("ada")
    with monkeypatch.context() as patch:
        patch.setattr(try_matches, "margin_of", lambda leads: 1 / 0)
        assert "not your bot's fault" in tried(ada, STRONG)["reason"]
    assert "ZeroDivisionError" in server.notices[-1]
    assert server.database.rows("SELECT seconds FROM jobs WHERE kind = 'try'") == [(0,)]
    assert tried(ada, STRONG)["status"] == "done"
