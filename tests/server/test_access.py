"""Every route, as a visitor, a rival, the owner, staff and an admin, before and in the freeze."""

import csv
import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import parse_qs, quote

import pytest
from harness import SCRIPT, Shell, bot_source, wait_until
from servers import PASSWORD, QUICK, Server, SteppedServer, after_the_check
from starlette.routing import compile_path
from terms import confirm, is_a_question, words

from arena.results.review.habits import Advice
from arena.server import wheel
from arena.server.app import ROUTES

EVENT = QUICK + (
    "cycles: 1\nformat: gauntlet\nchallenger: sample:greedy\nbots: [sample:greedy]\nseed: "
    "the file's own seed\n"
)
BOT = after_the_check(
    "print('PRIVATE <b>log')\nif self.turn == 2 and view.seat: raise ValueError('PRIVATE fault')",
    "'PRIVATE code'",
)
PRIVATE = ("PRIVATE", "owner@example.edu", "s4711")
FILES = {"bot": bot_source(), "roster": "id,name\ns4,New\n", "sheet": "id,Week\ns4711,\n"}

# What a visitor, a rival, the owner, staff and an admin get, in that order. None is not tried.
OPEN = (200,) * 5
NOBODY = (404,) * 5
OWNER = (303, 404, 200, 404, 404)
OWNER_AND_STAFF = (303, 403, 200, 200, 200)
AUTHORS = (303, 200, 200, 200, 403)
STAFF = (303, 403, 403, 200, 200)
ADMINS = (303, 403, 403, 403, 200)
UNPUBLISHED = (404, 404, 404, 404, 200)
SEATED = (404, 404, 200, 404, 404)


def by_authors(status):
    return (401, status, status, status, 403)


def by_admins(status=303):
    return (401, 403, 403, 403, status)


# Match {old} was played before the freeze, and {new} after it. The upload, the try,
# the challenge and person 1 are the owner's.
READING = {
    "GET /api/v1/standings": OPEN,
    "GET /api/v1/competition": OPEN,
    "GET /api/v1/versions": OPEN,
    "GET /api/v1/openapi.json": OPEN,
    "GET /api/v1/matches": OPEN,
    "GET /api/v1/matches?bot={bot}": OPEN,
    "GET /api/v1/matches/{old}": OPEN,
    "GET /api/v1/matches/{old}/log": (401, 403, 200, 200, 200),
    "GET /api/v1/submissions/{upload}": (401, 404, 200, 200, 200),
    "GET /api/v1/tries/{tried}": (401, 404, 200, 404, 404),
    "GET /api/v1/me": (401, 200, 200, 200, 403),
    "GET /healthz": OPEN,
    "GET /metrics": (401, 403, 403, 403, 200),
    "GET /": OPEN,
    "GET /start": OPEN,
    "GET /login": OPEN,
    "GET /signup": (403,) * 5,
    "GET /bot?name={bot}": OPEN,
    "GET /matches": OPEN,
    "GET /matches?bot={bot}&faults=1": OPEN,
    "GET /matches/{old}": OPEN,
    "GET /matches/{old}/replay.js": OPEN,
    "GET /challenges/1": (404, 404, 200, 200, 200),
    "GET /challenges/1/replay.js": (404, 404, 200, 200, 200),
    "GET /final/index.html": UNPUBLISHED,
    "GET /final/%2e%2e/arena.db": NOBODY,
    "GET /results/final/index.html": UNPUBLISHED,
    "GET /results/final/%2e%2e/own/1.html": NOBODY,
    "GET /play": OPEN,
    "GET /play/new": OPEN,
    "GET /account": (303, 200, 200, 200, 200),
    "GET /me": AUTHORS,
    "GET /me/result?milestone=final": (303, 404, 404, 404, 404),  # until it is published, below
    "GET /edit": AUTHORS,
    "GET /edit/news": AUTHORS,
    "GET /edit/history": AUTHORS,
    "GET /edit/history/try-{tried}": (303, 404, 200, 404, 403),
    "GET /edit/history/version-1": (303, 404, 200, 404, 403),
    "GET /tries/{tried}": OWNER,
    "GET /tries/{tried}/fault": OWNER,
    "GET /tries/{tried}/fault/replay.js": OWNER,
    "GET /code?bot={bot}&version=1": OWNER_AND_STAFF,
    "GET /logs?bot={bot}": OWNER_AND_STAFF,
    "GET /logs/{old}": OWNER_AND_STAFF,
    "GET /admin": STAFF,
    "GET /admin/people": STAFF,
    "GET /admin/people.csv": STAFF,
    "GET /admin/person?person=1": STAFF,
    "GET /admin/bot?bot={bot}": STAFF,
    "GET /admin/actions": ADMINS,
    "GET /admin/actions.csv": ADMINS,
    "GET /admin/milestone?milestone=final": ADMINS,
    "GET /admin/live?milestone=final": ADMINS,
    "GET /admin/live.js?milestone=final": ADMINS,
    "GET /admin/feedback.zip?milestone=final": ADMINS,
    "GET /admin/gradebook.csv?milestone=final": ADMINS,
}
# In this order, since each really happens. A POST's query is sent as its form. Person 3 is s3.
CHANGING = {
    "POST /api/v1/submissions?file=bot": by_authors(202),
    "POST /api/v1/tries?file=bot": by_authors(202),
    "POST /tries?file=bot": by_authors(303),
    "POST /edit/save?file=bot&revision=0": by_authors(200),
    "POST /edit/history/version-1": (401, 404, 303, 404, 403),
    "POST /me/upload?file=bot": by_authors(303),
    "POST /me/version?version=1": (401, 404, 303, 404, 403),
    "POST /me/name?name=Rival": (401, 303, 409, 400, 403),
    "POST /me/challenge?rival=greedy": (401, None, 303, None, 403),
    "POST /admin/refuse?upload={stuck}": by_admins(),
    "POST /admin/sheet?file=sheet&milestone=final&column=Week": by_admins(200),
    "GET /admin/sheet?ticket={ticket}": ADMINS,
    "POST /admin/milestone?milestone=final&action=publish&anyway=1": by_admins(),
    "GET /final/index.html": OPEN,
    "GET /results/final/index.html": OPEN,
    "GET /results/final/%2e%2e/own/1.html": NOBODY,
    "GET /admin/result?milestone=final&person=1": ADMINS,
    "GET /me/result?milestone=final": (303, 200, 200, 404, 404),  # each student's own
    "POST /admin/bot?bot={bot}&action=bench": by_admins(),
    "POST /admin/lift": by_admins(),
    "POST /admin/roster?file=roster": by_admins(200),
    "POST /admin/invitations": by_admins(200),
    "POST /admin/helper?name=Another&role=staff": by_admins(200),
    "POST /admin/extension?person=3&milestone=final&until=2100-01-01 12:00": by_admins(),
    "POST /admin/hand-in?person=3&milestone=final&file=bot": by_admins(),
    "POST /admin/rename?person=3&name=Later": by_admins(),
    "POST /admin/team?person=3&team=Owls": by_admins(),
    "POST /admin/role?person=3&role=staff": by_admins(),
    "POST /admin/shut-out?person=3": by_admins(),
    "POST /admin/invite?person=3": by_admins(200),
    "GET /invite/guess": NOBODY,
    "POST /invite/guess?password={password}": NOBODY,
    "GET /invite/{invitation}": OPEN,
    "POST /invite/{invitation}?password={password}": (303, 404, 404, 404, 404),  # it works once
    "POST /admin/drop?person=3": (None, 403, 403, 403, 303),
    "POST /logout": (401, 303, None, None, None),  # the visitor had become s3, who was dropped
    "POST /login?login=s2&password=wrong": (401,) * 5,
    "POST /login?login=s2&password={password}": (None, 303, None, None, None),
    "POST /account/tokens": (401, 200, 200, 200, 200),
    "POST /account/revoke?id={token}": (401, 303, 303, 303, 303),
    "POST /account/password?old={password}&password={password}": (401, 200, 200, 200, 200),
    "GET /signup": OPEN,
    "POST /signup?login=newcomer&password={password}": (303, 409, 409, 409, 409),
}
SITTING_DOWN = {
    "POST /play/new?opponent=sample:random&opponent={bot}&rules=house": (
        400,
        None,
        303,
        None,
        None,
    ),
    "GET /play/state": SEATED,
    "GET /play/replay.js": NOBODY,
}
MOVING = {"POST /play/move?turn={turn}&move={move}": SEATED}
LEAVING = {
    "GET /play/replay": SEATED,
    "GET /play/replay.js": SEATED,
    "POST /play/leave": (303,) * 5,
    "GET /play/state": NOBODY,
}
ASKING_FOR_A_REVIEW = {
    "POST /reviews?try={tried}": (401, 404, 400, 404, 403),  # it ended at a fault
    "POST /reviews": (401, 404, 303, 404, 403),
}
REVIEWED = {
    "GET /reviews/{review}": OWNER,
    "GET /reviews/{review}/{match}": OWNER,
    "GET /reviews/{review}/{match}/replay.js": OWNER,
    "POST /edit/advice?review={review}&advice=1": (401, 404, 303, 404, 403),
}
ELSEWHERE = {
    f"GET /download/{wheel.NAME}",  # test_own_machine installs it
    "GET /sso",  # test_campus has a provider for these two
    "GET /sso/callback",
}
WHILE_FROZEN = {
    "GET /api/v1/matches/{new}": (404, 404, 404, 200, 200),
    "GET /api/v1/matches/{new}/log": (401, 403, 200, 200, 200),
    "GET /api/v1/matches/999999/log": (401, 403, 403, 404, 404),
    "GET /matches/{new}": (404, 404, 404, 200, 200),
    "GET /matches/{new}/replay.js": (404, 404, 404, 200, 200),
    "GET /logs/{new}": (303, 403, 200, 200, 200),
    "GET /bot?name=Rival": (404, 200, 404, 200, 200),
    "GET /api/v1/matches?bot=Rival": (404, 200, 404, 200, 200),
}


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """A home with a bot that has played, a try, a challenge and a final. Each test has a copy."""
    arena = Shell(tmp_path_factory.mktemp("access"))
    arena.write(
        "class.csv", f"id,name,email\ns4711,{SCRIPT},owner@example.edu\ns2,Rival,\ns3,Late,"
    )
    arena("roster", "class.csv")
    with SteppedServer(arena, EVENT) as server:
        server.clock.skip(-3600)  # so that a freeze can lie between it and the commands of a test
        server.people = {
            "rival": server.member("s2"),
            "owner": server.member("s4711"),
            "staff": server.member("helper", "--staff"),
            "admin": server.member("--admin"),
        }
        _, owner, _, admin = server.people.values()
        for who, name in (("owner", SCRIPT), ("rival", "Rival")):
            assert server.people[who].send_form("/me/name", name=name).status_code == 303
        upload = owner.submit(BOT, '"><b>PRIVATE\r\n.py')
        assert upload["status"] == "accepted"
        assert owner.send_form("/me/challenge", rival="greedy").status_code == 303
        assert (
            admin.send_form("/admin/milestone", milestone="final", action="start").status_code
            == 303
        )
        tried = owner.post("/api/v1/tries", files={"file": ("bot.py", BOT)}).json()
        server.step(server.tries)
        server.wait_for_tables(SCRIPT)
        server.until(lambda: owner.get("/challenges/1").status_code == 200)
        server.until(lambda: admin.get("/final/site.css").status_code == 200)
        matches = server.visitor.api("matches", bot=SCRIPT)["matches"]
        old = next(one["match"] for one in matches if sum(one["faults"]))
        server.things = {"bot": SCRIPT, "old": old, "upload": upload["id"], "tried": tried["id"]}
    return server


@pytest.fixture
def server(term, arena, serve):
    shutil.copytree(term.arena.home, arena.home)
    server = serve(EVENT)
    server.things = dict(term.things)
    for name, earlier in term.people.items():
        client = server.client(earlier.token)
        client.cookies = earlier.cookies
        setattr(server, name, client)
    return server


def try_rows(server, table, **things):
    """Gives the last success. A ticket or an invitation that one shows is kept for later rows."""
    server.things |= things
    people = server.visitor, server.rival, server.owner, server.staff, server.admin
    success = None
    for request, row in table.items():
        quoted = {name: quote(str(thing), safe="") for name, thing in server.things.items()}
        method, address = request.format(**quoted).split(" ", 1)
        for number, (client, status) in enumerate(zip(people, row, strict=True)):
            if status is None:
                continue
            answer = client.get(address) if method == "GET" else post(client, address)
            if is_a_question(answer):
                answer = confirm(client, answer)
            assert answer.status_code == status, (method, address, number, words(answer)[-600:])
            assert_is_safe(answer, is_stranger=number < 2)
            if status < 400:
                success = answer
            if ticket := re.search(r'ticket(?:=|" value=")(\w+)', answer.text):
                server.things["ticket"] = ticket[1]
            if invitation := re.search(r"/invite/([\w-]+)", answer.text):
                server.things["invitation"] = invitation[1]
    return success


def post(client, address):
    path, _, query = address.partition("?")
    fields = parse_qs(query)
    files = [("file", ("file.py", FILES[name])) for name in fields.pop("file", ())]
    return client.send_form(path, files=files or None, **fields)


def assert_is_safe(answer, is_stranger):
    text, address = answer.text, answer.url
    assert "unsafe" not in answer.headers["content-security-policy"]
    assert "the file's own seed" not in text
    if is_stranger:
        assert not [word for word in PRIVATE if word in text], address
    if "html" in answer.headers.get("content-type", ""):
        assert SCRIPT not in text and "<b>log" not in text, address
        assert "<b>PRIV" not in text and "style=" not in text, address
    elif answer.status_code >= 400:
        assert set(answer.json()) == {"error"}


def route_of(request):
    method, path = request.partition("?")[0].split()
    return next(
        f"{method} {route.path}"
        for route in ROUTES
        if route.method == method and compile_path(route.path)[0].match(path)
    )


def test_every_route_succeeds_for_someone_in_the_tables():
    """So a refusal is of the person, and not of the address. A GET's 303 leads to signing in."""
    tables = READING, CHANGING, SITTING_DOWN, MOVING, LEAVING, ASKING_FOR_A_REVIEW, REVIEWED
    succeeding = {
        route_of(request)
        for table in tables
        for request, row in table.items()
        if 200 in row or (request.startswith("POST") and {202, 303} & set(row))
    }
    assert {f"{route.method} {route.path}" for route in ROUTES} == succeeding | ELSEWHERE


def test_every_change_by_an_organiser_is_for_admins_alone():
    changes = [one for one in ROUTES if one.method == "POST" and one.path.startswith("/admin")]
    assert changes and {route.role for route in changes} == {"admin"}


def test_before_the_freeze(server):
    try_rows(server, READING)
    owner, old = server.owner, server.things["old"]
    assert "PRIVATE &lt;b&gt;log" in owner.get(f"/matches/{old}").text
    assert "PRIVATE fault" in owner.get(f"/api/v1/matches/{old}/log").text
    assert all(word in server.admin.get("/admin/person?person=1").text for word in PRIVATE[1:])
    code = zipfile.ZipFile(
        io.BytesIO(owner.get("/code", params={"bot": SCRIPT, "version": 1}).content)
    )
    assert code.read("bot.py").decode() == BOT


def test_who_may_change_what(server, monkeypatch):
    freeze, deadline = server.clock.after(-60), server.clock.after(3600)
    server.restart(f"{EVENT}server: {{signup: open, freeze: {freeze}, deadline: {deadline}}}")
    with monkeypatch.context() as patch:  # so that the server cannot check it
        patch.setattr("arena.competition.worker.unpacking.read_entry", lambda *_: 1 / 0)
        stuck = server.rival.upload().json()["id"]
        server.step(server.checks)
    token = server.owner.hidden_fields("/account", "/account/revoke")["id"]
    try_rows(server, CHANGING, stuck=stuck, token=token, password=PASSWORD)


def test_a_table_is_for_whoever_sat_down(server):
    def turn():
        """None once the match is over."""

        def waiting():
            state = server.owner.get("/play/state").json()
            return (state["turn"] or state["result"]) and state

        return wait_until(waiting)["turn"]

    try_rows(server, SITTING_DOWN)
    for _ in range(500):
        if not (now := turn()):
            break
        try_rows(server, MOVING, turn=now["id"], move=now["hint"])
    try_rows(server, LEAVING)


def test_a_review_is_for_its_author(server, monkeypatch):
    monkeypatch.setattr("arena.competition.worker.review_moves.REVIEWED_DEALS", 4)
    advice = [Advice("Flip.", "pass", 2, 1, 3, 30)]
    monkeypatch.setattr("arena.events.review.advise", lambda *_: advice)
    address = try_rows(server, ASKING_FOR_A_REVIEW).headers["location"]
    server.step(server.reviews)
    review, match = re.search(r'"/reviews/(\d+)/(\d+)', server.owner.get(address).text).groups()
    try_rows(server, REVIEWED, review=review, match=match)


@pytest.mark.slow
def test_the_api_is_as_its_document_says(term, arena):
    shutil.copytree(term.arena.home, arena.home)
    with Server(arena, EVENT, "--jobs", 1) as server:
        command = [
            Path(sys.executable).with_name("schemathesis"),
            *("run", f"{server.url}/api/v1/openapi.json"),
            *("-H", f"Authorization: Bearer {server.member('s3').token}"),
            *("--seed", "1", "-n", "15"),
            *("--phases", "coverage,fuzzing", "--generation-database", "none"),
        ]
        done = subprocess.run(
            command, cwd=arena.folder, capture_output=True, text=True, timeout=300
        )
    assert done.returncode == 0, done.stdout[-6000:]


def test_sessions_and_forms(server):
    client = server.client()
    form = {"login": "OWNER@example.edu", "password": PASSWORD}
    assert client.post("/login", data=form).status_code == 403
    assert client.post("/login", data=form | {"csrf": server.rival.csrf()}).status_code == 403
    for wanted in ("//elsewhere.example", "/\\elsewhere.example", "https://x.example", "/\t/x"):
        assert client.send_form("/login", **form, next=wanted).headers["location"] == "/me"
    answer = client.send_form("/login", **form, next="/logs?bot=x")
    assert answer.headers["location"] == "/logs?bot=x"
    assert "HttpOnly" in answer.headers["set-cookie"] and "SameSite" in answer.headers["set-cookie"]
    session = client.cookies["arena_session"]
    stored = b"".join(path.read_bytes() for path in server.arena.home.glob("arena.db*"))
    assert b"$argon2id$" in stored
    assert not any(word.encode() in stored for word in (session, server.owner.token, PASSWORD))
    assert client.get("/api/v1/submissions/1").status_code == 401
    assert client.get("/me").status_code == 200 and client.send_form("/logout").status_code == 303
    assert client.get("/me", headers={"cookie": f"arena_session={session}"}).status_code == 303
    server.member("s3")
    tries = [
        client.send_form("/login", login="s3", password="wrong").status_code for _ in range(11)
    ]
    assert tries == [401] * 10 + [429] and client.send_form("/login", **form).status_code == 303


def test_during_the_freeze_and_after(server):
    server.clock.skip(-120)
    text = f"{EVENT}server: {{freeze: {server.clock.after(60)}}}"
    admin, visitor = server.restart(text).admin, server.visitor
    assert not visitor.api("standings")["frozen"]
    server.clock.skip(120)
    assert visitor.api("standings")["frozen"]
    assert server.owner.submit(BOT + "# again")["version"] == 2
    server.wait_for_tables(SCRIPT, client=admin, version=2)
    new = admin.api("matches", bot=SCRIPT)["matches"][0]["match"]
    pages = ["/", "/matches", f"/bot?name={SCRIPT}", "/api/v1/standings", "/api/v1/matches"]
    before = [visitor.get(page).text for page in pages]
    assert server.rival.submit()["status"] == "accepted"
    server.wait_for_tables("Rival", client=admin)
    try_rows(server, READING | WHILE_FROZEN, new=new)
    assert server.rows(server.owner)[SCRIPT]["version"] == 1 and "Rival" not in server.rows()
    assert f"/matches/{new}#" not in server.owner.get("/me").text
    [log] = server.owner.api(f"matches/{new}/log")["logs"]
    assert log["entries"] and not any(entry["position"] for entry in log["entries"])
    assert ["alert(1)" in one.get("/play/new").text for one in (server.rival, server.owner)] == [
        False,
        True,
    ]
    assert server.rival.send_form("/me/challenge", rival=SCRIPT).status_code == 400
    assert server.rival.send_form("/me/challenge", rival="greedy").status_code == 303
    server.arena("withdraw", SCRIPT)
    server.restart(text)
    assert [server.visitor.get(page).text for page in pages] == before
    server.arena("withdraw", SCRIPT, "--undo")

    assert (
        admin.send_form("/admin/lift").status_code
        == admin.send_form("/admin/milestone", milestone="final", action="publish").status_code
        == 303
    )
    assert "Rival" in server.rows() and server.visitor.api(f"matches/{new}")
    assert "Results: " in server.visitor.get("/final/index.html").text
    assert "lifted the freeze" in admin.get("/admin/actions").text
    grades = csv.DictReader(admin.get("/admin/gradebook.csv").text.splitlines())
    assert {row["id"]: row["status"] for row in grades}["s4711"] == "accepted"


def test_the_final_can_be_extended_while_it_serves(server):
    def played():
        events = json.loads(server.arena("events", "--format", "json").stdout)["events"]
        return next(one["finished"] and one["played"] for one in events if one["name"] == "final")

    before = played()
    server.arena("extend", "final", "--rounds", 1)
    assert server.until(played) > before
