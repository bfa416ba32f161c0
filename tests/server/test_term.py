"""Things that happen in a term, and that must not change a board or reach the wrong person."""

import gc
import os
import re
import signal
import threading

import pytest
from classes import zipped
from harness import ROOT, bot_source, wait_until
from servers import PASSWORD, QUICK, Server
from terms import words

from arena.competition.worker.report import Leaderboard
from arena.rating import elo
from arena.store.authors import Authors
from arena.store.jobs import ChallengeRequest, Jobs

pytestmark = pytest.mark.slow
SMALL = QUICK + "table_size: 3\n"


def test_the_frozen_board_is_stored_once(serve, arena):
    server = serve(SMALL)
    server.clock.skip(-600)
    clients = {name: server.member(name) for name in ("ada", "bea")}
    for name, client in clients.items():
        client.submit(bot_source(top=repr(name)))
    server.wait_for_tables("ada"), server.wait_for_tables("bea")
    server.database.rows("UPDATE bots SET withdrawn = ? WHERE name = 'ada'", "2020-01-01T00:00:00Z")
    text = f"{SMALL}server: {{freeze: {server.clock.after(60)}}}"
    server.clock.skip(600)
    frozen = server.restart(text).rows()
    assert "bea" in frozen and "ada" not in frozen
    assert clients["ada"].submit(bot_source(top="'again'"))["version"] == 2
    assert server.restart(text).rows() == frozen
    arena("withdraw", "ada", "--undo")
    arena("withdraw", "bea")
    assert server.restart(text).rows() == frozen


def test_the_scale_stays_when_the_anchor_is_disqualified(serve, arena):
    server = serve()
    server.wait_for_tables("greedy", 3)
    before = {bot: row["elo"] for bot, row in server.rows().items() if bot != "greedy"}
    arena("disqualify", "greedy", "--event", "ladder")
    server.step(server.ratings)
    assert {bot: row["elo"] for bot, row in server.rows().items()} == pytest.approx(before)
    assert {row["bot"]: row["elo"] for row in arena.standings("ladder")} == pytest.approx(before)


def test_an_older_event_called_ladder_is_pointed_out(serve, arena):
    bots = "bots: [sample:greedy, sample:random, sample:lowest]\ncycles: 1"
    arena("run", arena.write("ladder.yaml", QUICK + bots), "--jobs", 1)
    server = serve()
    assert 'call this server\'s "ladder-2"' in server.notices[0]
    assert "<code>ladder-2</code>" in server.member("--admin").get("/admin").text
    server.stop()
    assert "`arena delete ladder-2`" in arena("serve", "--port", 0, status=2).stderr


def test_a_new_password_ends_the_tokens(serve, arena):
    server = serve()
    from_the_organiser = server.client(arena("token", "ada").stdout.strip())
    ada = server.member("ada")
    assert from_the_organiser.upload().status_code == 202  # a first password is no change
    assert ada.send_form("/account/password", old=PASSWORD, password="another one").is_success
    assert ada.upload().status_code == from_the_organiser.upload().status_code == 401
    assert ada.with_new_token().upload().status_code == 202
    server.member("ada")  # by a new link, which resets it
    assert ada.upload().status_code == 401


@pytest.mark.parametrize(("scheme", "status"), [("https", 403), ("http", 401)])
def test_under_https_a_cookie_that_a_sibling_host_could_set_is_not_used(serve, scheme, status):
    server = serve(f"{QUICK}server: {{url: '{scheme}://swoop.example.edu'}}")
    page = server.client().get("/login")
    assert page.headers["set-cookie"].startswith("__Host-") == (scheme == "https")
    value = re.search("=(.+?);", page.headers["set-cookie"])[1]
    form = {"csrf": re.search(r'name="csrf" value="(\w+)"', page.text)[1]}
    answer = server.client().post("/login", data=form, headers={"cookie": f"arena_session={value}"})
    assert answer.status_code == status


def test_a_form_that_is_sent_twice_is_done_once(serve):
    server = serve()
    ada = server.member("ada")
    form = ada.hidden_fields("/me", "/me/upload")
    for source in (bot_source(), bot_source(), bot_source(top="'another file'")):
        assert (
            ada.post("/me/upload", data=form, files={"file": ("bot.py", source)}).status_code == 303
        )
    assert "18 uploads left" in ada.get("/me").text and ada.verdict(2)["version"] == 2
    for _ in range(2):
        form = ada.hidden_fields("/me", "/me/challenge") | {"rival": "greedy"}
        assert [ada.post("/me/challenge", data=form).status_code for _ in "12"] == [303, 303]
    assert "8 challenges left" in ada.get("/me").text
    form = ada.hidden_fields("/account", "/account/tokens")
    assert len({ada.post("/account/tokens", data=form).text for _ in "12"}) == 1
    assert ada.get("/account").text.count("Revoke") == 2
    assert [ada.send_form("/me/version", version=1).status_code for _ in "12"] == [303, 303]
    assert "Version 3 is active" in ada.get("/me").text


def test_a_password_that_is_set_twice_signs_in(serve):
    server = serve()
    link = server.link("ada").removeprefix(server.url)
    client = server.client()
    fields = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', client.get(link).text))
    before = dict(client.cookies)
    for _ in "12":
        client.cookies = before  # as the first answer was never read
        assert client.post(link, data=fields | {"password": "a long password"}).status_code == 303
    assert client.get("/me").status_code == 200
    page = words(server.client().send_form("/me/name"))
    assert "You are signed out" in page and "token" not in page


def test_going_back_is_possible_with_no_uploads_left_and_one_waiting(serve):
    server = serve(QUICK + "server: {uploads_per_day: 3}")
    ada = server.member("ada")
    first = ada.submit()
    ada.submit(bot_source(top="'bad'"))
    assert [ada.upload(bot_source(top="'worse'")).status_code for _ in "12"] == [202, 429]
    assert ada.send_form("/me/version", version=1).status_code == 303
    assert "Version 3 came later, and stays the latest" in ada.verdict(3)["reason"]
    assert (ada.verdict(4)["version"], ada.verdict(4)["hash"]) == (3, first["hash"])


def test_kept_pages_hold_no_old_board(serve):
    server = serve()
    made = []
    for tables, bot in enumerate(("greedy", "counter", "random"), 1):
        server.wait_for_tables(bot, tables)
        assert (
            f"at {server.rows()[bot]['tables']} table"
            in server.visitor.get(f"/bot?name={bot}").text
        )
        made.append(server.reporter.report.live.made)
    gc.collect()
    held = [one.made for one in gc.get_objects() if type(one) is Leaderboard and one.made in made]
    assert held == made[-1:]


def test_without_duplicate_deals_a_challenge_is_one_match(serve, arena):
    server = serve(SMALL + "duplicate: false")
    ada, bea = server.member("ada"), server.member("bea")
    for number, client in enumerate((ada, bea), 1):
        client.submit()
        client.send_form("/me/challenge", rival="greedy")
        server.until(lambda: not Jobs(server.database, ChallengeRequest).pending(), server.matches)
        assert client.get(f"/challenges/{number}").status_code == 200
    arena("erase", "bea", "--yes")
    assert [ada.get(f"/challenges/{number}").status_code for number in (1, 2)] == [200, 404]


def test_a_stale_form_does_not_reach_the_next_person(serve, arena):
    server = serve()
    admin = server.member("--admin")
    server.member("ada")
    number = re.search(r"person=(\d+)", admin.get("/admin/people").text)[1]
    arena("erase", "ada", "--yes")
    bea = server.member("bea")
    assert admin.send_form("/admin/shut-out", person=number).status_code == 404
    assert bea.get("/me").status_code == 200


def test_a_script_has_another_address_once_it_has_changed(serve):
    from arena.server import pages

    visitor = serve().visitor
    [address] = re.findall(r'src="(/static/\w{10}/live.js)"', visitor.get("/").text)
    assert visitor.get(address).text == (ROOT / "arena/server/static/live.js").read_text()
    assert not re.search(r'"/static/\w+\.', visitor.get("/play/new").text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pages, "_STATIC_PACKAGES", ("arena.server",))
        assert pages._static_version() not in address


def test_no_request_fits_a_rating_or_reads_every_author(serve, monkeypatch):
    server = serve(QUICK + "server: {signup: open}")
    admin = server.member("--admin")
    server.signed_up("ada").submit()
    server.wait_for_tables("ada"), server.wait_for_tables("greedy")
    threads = []
    real = elo.fit_elo
    monkeypatch.setattr(
        elo,
        "fit_elo",
        lambda *given: threads.append(threading.current_thread().name) or real(*given),
    )
    assert "vs greedy" in admin.get("/admin/gradebook.csv").text
    assert threads and all(name.endswith("(repeat)") for name in threads)  # the worker's

    monkeypatch.delattr(Authors, "all")
    bea = server.signed_up("bea")
    assert bea.upload().status_code == 202
    assert bea.send_form("/login", login="bea", password=PASSWORD).status_code == 303
    pages = ("/", "/me", "/bot?name=ada", "/matches", "/matches/1", "/api/v1/submissions/2")
    assert all(bea.get(page).status_code == 200 for page in pages)


def test_erasing_after_ctrl_c_in_a_check_leaves_none_of_the_code(arena):
    source = bot_source("time.sleep(0.5)", "import time  # the code of ada")

    def copies():
        files = (path for path in arena.home.rglob("*") if path.is_file())
        return [path for path in files if b"the code of ada" in path.read_bytes()]

    with Server(arena, QUICK, "--jobs", 1) as server:
        server.member("ada").upload(zipped({"bot.py": source}), "bot.zip")
        wait_until(lambda: list(arena.home.glob("checking/*/*/bot.py")))
        server.stop(signal.SIGINT)
    stray = arena.write(f".arena/bots/{'5' * 64}/bot.py", source)  # as an older version left one
    os.utime(stray.parent, (0, 0))
    assert len(copies()) >= 2
    arena("erase", "ada", "--yes")
    assert not copies()
