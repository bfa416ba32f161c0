"""Every route, as a visitor, a rival, the owner, staff and an admin, before and in the freeze."""

import csv
import io
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from harness import SCRIPT, Shell
from servers import PASSWORD, QUICK, Server, SteppedServer, after_the_check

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
OPEN = (200,) * 5
MEMBERS = (303, 200, 200, 200, 200)
OWNER = (303, 404, 200, 404, 404)
STAFF = (303, 403, 403, 200, 200)
ADMINS = (303, 403, 403, 403, 200)


def sent(status, authors_only=False):
    """A form with nothing in it, so that whoever is let through gets this, and changes nothing."""
    return (401, status, status, status, 403 if authors_only else status)


def admin_form(status):
    return (401, 403, 403, 403, status)


# A route; then each address to try it at, with what a visitor, a rival, the owner, staff and an
# admin get.
# Match {old} was played before the freeze, and {new} after it.
TABLE = {
    "GET /api/v1/standings": {"": OPEN},
    "GET /api/v1/competition": {"": OPEN},
    "GET /api/v1/openapi.json": {"": OPEN},
    "GET /api/v1/matches": {"": OPEN, "/api/v1/matches?bot={bot}": OPEN},
    "GET /api/v1/matches/{match}": {"/api/v1/matches/{old}": OPEN},
    "GET /api/v1/matches/{match}/log": {"/api/v1/matches/{old}/log": (401, 403, 200, 200, 200)},
    "POST /api/v1/submissions": {"": sent(400, True)},
    "GET /api/v1/submissions/{id}": {"/api/v1/submissions/1": (401, 404, 200, 200, 200)},
    "POST /api/v1/tries": {"": sent(400, True)},
    "GET /api/v1/tries/{id}": {"/api/v1/tries/1": (401, 404, 200, 404, 404)},
    "GET /edit": {"": (303, 200, 200, 200, 403)},
    "POST /edit/save": {"": sent(400, True)},
    "POST /tries": {"": sent(400, True)},
    "GET /tries/{id}": {"/tries/1": OWNER},
    "GET /tries/{id}/{which}": {"/tries/1/fault": OWNER},
    "GET /tries/{id}/{which}/replay.js": {"/tries/1/fault/replay.js": OWNER},
    "POST /reviews": {"/reviews?try=9": sent(404, True)},  # test_reviews has one to read
    "GET /reviews/{id}": {"/reviews/1": (303, 404, 404, 404, 404)},
    "GET /reviews/{id}/{match}": {"/reviews/1/1": (303, 404, 404, 404, 404)},
    "GET /reviews/{id}/{match}/replay.js": {"/reviews/1/1/replay.js": (303, 404, 404, 404, 404)},
    f"GET /download/{wheel.NAME}": {},  # which test_own_machine installs
    "GET /api/v1/me": {"": (401, 200, 200, 200, 403)},
    "GET /healthz": {"": OPEN},
    "GET /metrics": {"": (401, 403, 403, 403, 200)},
    "GET /": {"": OPEN},
    "GET /start": {"": OPEN},
    "GET /bot": {"/bot?name={bot}": OPEN},
    "GET /matches": {"": OPEN, "/matches?bot={bot}&faults=1": OPEN},
    "GET /matches/{match}": {"/matches/{old}": OPEN},
    "GET /matches/{match}/replay.js": {"/matches/{old}/replay.js": OPEN},
    "GET /challenges/{match}": {"/challenges/1": (404, 404, 200, 200, 200)},
    "GET /challenges/{match}/replay.js": {"/challenges/1/replay.js": (404, 404, 200, 200, 200)},
    "GET /final-matches/{match}": {"/final-matches/1": (404, 404, 404, 404, 200)},
    "GET /final-matches/{match}/replay.js": {
        "/final-matches/1/replay.js": (404, 404, 404, 404, 200)
    },
    "GET /final/{file:path}": {
        "/final/index.html": (404, 404, 404, 404, 200),
        "/final/%2e%2e/arena.db": (404,) * 5,
    },
    "GET /login": {"": OPEN},
    "POST /login": {"": (401,) * 5},
    "POST /logout": {},  # which test_sessions_and_forms tries
    "GET /signup": {"": (403,) * 5},
    "POST /signup": {"": (403,) * 5},
    "GET /invite/{secret}": {"/invite/guess": (404,) * 5},
    "POST /invite/{secret}": {"/invite/guess": (404,) * 5},
    "GET /account": {"": MEMBERS},
    "POST /account/password": {"": sent(403)},
    "POST /account/tokens": {"": sent(200)},
    "POST /account/revoke": {"": sent(400)},
    "GET /me": {"": (303, 200, 200, 200, 403)},
    "POST /me/upload": {"": sent(400, True)},
    "POST /me/version": {"": sent(400, True)},
    "POST /me/challenge": {"": sent(400, True)},
    "GET /code": {"/code?bot={bot}&version=1": (303, 403, 200, 200, 200)},
    "GET /logs": {"/logs?bot={bot}": (303, 403, 200, 200, 200)},
    "GET /logs/{match}": {"/logs/{old}": (303, 403, 200, 200, 200)},
    "GET /play": {"": OPEN},
    "GET /play/new": {"": OPEN},
    "POST /play/new": {"": (400,) * 5},
    "POST /play/leave": {"": (303,) * 5},
    "GET /play/state": {"": (404,) * 5},  # test_open_tables tries these with a table
    "POST /play/move": {"": (404,) * 5},
    "GET /play/replay": {"": (404,) * 5},
    "GET /play/replay.js": {"": (404,) * 5},
    "GET /results/{milestone}/{file:path}": {
        "/results/final/index.html": (404, 404, 404, 404, 200),
        "/results/final/%2e%2e/own/1.html": (404,) * 5,
    },
    "GET /me/result": {"": (303, 404, 404, 404, 404)},
    "GET /sso": {"": (404,) * 5},  # test_campus tries these two with a provider
    "GET /sso/callback": {"": (404,) * 5},
    "GET /admin": {"": STAFF},
    "GET /admin/people": {"": STAFF},
    "GET /admin/people.csv": {"": STAFF},
    "GET /admin/person": {"/admin/person?person=1": STAFF},
    "GET /admin/bot": {"/admin/bot?bot={bot}": STAFF},
    "GET /admin/actions.csv": {"": ADMINS},
    "GET /admin/milestone": {"": ADMINS},
    "GET /admin/live": {"": ADMINS},
    "GET /admin/feedback.zip": {"": ADMINS},
    "GET /admin/sheet": {"": (303, 403, 403, 403, 404)},
    "POST /admin/sheet": {"": admin_form(400)},
    "POST /admin/milestone": {"": admin_form(400)},
    "POST /admin/roster/confirm": {"": admin_form(404)},
    "POST /admin/helper": {"": admin_form(400)},
    "POST /admin/role": {"": admin_form(400)},
    "POST /admin/drop": {"": admin_form(400)},
    "POST /admin/team": {"": admin_form(400)},
    "POST /admin/rename": {"": admin_form(400)},
    "POST /admin/extension": {"": admin_form(400)},
    "POST /admin/hand-in": {"": admin_form(400)},
    "GET /admin/actions": {"": ADMINS},
    "GET /admin/gradebook.csv": {"": ADMINS},
    "POST /admin/bot": {"": admin_form(404)},
    "POST /admin/refuse": {"/admin/refuse?upload=1": admin_form(409)},
    "POST /admin/lift": {"": (401, 403, 403, 403, None)},  # an admin does it last
    "POST /admin/final": {"": admin_form(409)},
    "POST /admin/publish": {"/admin/publish?hide=1": admin_form(303)},
    "POST /admin/roster": {"": admin_form(400)},
    "POST /admin/invitations": {"": admin_form(200)},
    "POST /admin/invite": {"": admin_form(400)},
    "POST /admin/shut-out": {"": admin_form(400)},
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
    """A home with a bot that has played, a challenge and a final. Each test has a copy of it."""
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
        assert owner.submit(BOT, '"><b>PRIVATE\r\n.py')["status"] == "accepted"
        assert owner.send_form("/me/challenge", rival="greedy").status_code == 303
        assert admin.send_form("/admin/final").status_code == 303
        owner.post("/api/v1/tries", files={"file": ("bot.py", BOT)})
        server.step(server.tries)
        server.wait_for_tables(SCRIPT)
        server.until(lambda: owner.get("/challenges/1").status_code == 200)
        server.until(lambda: admin.get("/final/site.css").status_code == 200)
        matches = server.visitor.api("matches", bot=SCRIPT)["matches"]
        server.old = next(one["match"] for one in matches if sum(one["faults"]))
    return server


@pytest.fixture
def server(term, arena, serve):
    shutil.copytree(term.arena.home, arena.home)
    server = serve(EVENT)
    server.old = term.old
    for name, earlier in term.people.items():
        client = server.client(earlier.token)
        client.cookies = earlier.cookies
        setattr(server, name, client)
    return server


def try_everything(server, more=(), new=None):
    tries = [
        (route.split()[0], path or route.split()[1], row)
        for route, paths in TABLE.items()
        for path, row in paths.items()
    ]
    tries += [(*route.split(), row) for route, row in dict(more).items()]
    people = server.visitor, server.rival, server.owner, server.staff, server.admin
    forms = [{"csrf": client.csrf()} for client in people]
    for method, path, row in tries:
        address = path.format(old=server.old, new=new, bot=SCRIPT)
        for number, (client, status) in enumerate(zip(people, row, strict=True)):
            if status is None:
                continue
            answer = client.request(
                method, address, data=None if method == "GET" else forms[number]
            )
            assert answer.status_code == status, (method, address, number, answer.text[-1500:])
            assert "unsafe" not in answer.headers["content-security-policy"]
            assert "the file's own seed" not in answer.text
            if number < 2:
                assert not [word for word in PRIVATE if word in answer.text], address
            if "html" in answer.headers.get("content-type", ""):
                assert SCRIPT not in answer.text and "<b>log" not in answer.text, address
                assert "<b>PRIV" not in answer.text and "style=" not in answer.text, address
            elif status >= 400:
                assert set(answer.json()) == {"error"}


def test_every_route_is_in_the_table():
    assert {f"{route.method} {route.path}" for route in ROUTES} == set(TABLE)


def test_every_change_by_an_organiser_is_for_admins_alone():
    changes = [one for one in ROUTES if one.method == "POST" and one.path.startswith("/admin")]
    assert changes and {route.role for route in changes} == {"admin"}


def test_before_the_freeze(server):
    try_everything(server)
    owner, old = server.owner, server.old
    assert "PRIVATE &lt;b&gt;log" in owner.get(f"/matches/{old}").text
    assert "PRIVATE fault" in owner.get(f"/api/v1/matches/{old}/log").text
    assert all(word in server.admin.get("/admin/person?person=1").text for word in PRIVATE[1:])
    code = zipfile.ZipFile(
        io.BytesIO(owner.get("/code", params={"bot": SCRIPT, "version": 1}).content)
    )
    assert code.read("bot.py").decode() == BOT


@pytest.mark.slow
def test_the_api_is_as_its_document_says(term, arena):
    shutil.copytree(term.arena.home, arena.home)
    with Server(arena, EVENT, "--jobs", 1) as server:
        words = [
            Path(sys.executable).with_name("schemathesis"),
            *("run", f"{server.url}/api/v1/openapi.json"),
            *("-H", f"Authorization: Bearer {server.member('s3').token}"),
            *("--seed", "1", "-n", "15"),
            *("--phases", "coverage,fuzzing", "--generation-database", "none"),
        ]
        done = subprocess.run(words, cwd=arena.folder, capture_output=True, text=True, timeout=300)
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
    try_everything(server, WHILE_FROZEN, new)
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
        == admin.send_form("/admin/publish").status_code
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
