"""Uploads: their verdicts, limits and quotas, and what the commands do to a running server."""

import json
import re
import shutil
import socket
import zipfile
from contextlib import ExitStack, closing

import pytest
from classes import import_files, packed, zipped
from harness import bot_source
from servers import PASSWORD, QUICK, Clock, Server, forfeiter

from arena.store.database import Database
from arena.store.hand_ins import HandIns
from arena.store.public_names import public_names

LIMITS = QUICK + (
    "server: {signup: open, uploads_per_day: 6, upload_mb: 2, storage_mb: 3, challenges_per_day: 1}"
)


@pytest.fixture
def server(serve):
    return serve(LIMITS)


@pytest.fixture
def real(arena):
    with Server(arena, LIMITS, "--jobs", 1) as server:
        yield server


@pytest.mark.slow
def test_push_a_refusal_and_going_back(real):
    arena, ada = real.arena, real.signed_up("ada")

    def push(status, token=ada.token):
        env = arena.env | {"ARENA_TOKEN": token}
        return arena("push", "mine", "--server", f"{real.url}/", status=status, env=env)

    arena.write("mine/bot.py", bot_source())
    arena.write("mine/bot.yaml", "name: greedy")
    assert push(0).stdout.startswith("ada@1 ")
    first = real.wait_for_tables("ada", 2)
    arena.write("mine/bot.py", bot_source("print('so far'); 1 / 0"))
    assert "ZeroDivisionError" in push(1).stdout
    assert all(words in ada.verdict(2)["reason"] for words in ("position(", "so far", "in choose"))
    assert "ARENA_TOKEN" in push(2, "wrong").stderr and real.rows()["ada"]["version"] == 1
    assert ada.submit(bot_source(top="'second'"))["version"] == 2
    assert ada.send_form("/me/version", version=1).status_code == 303
    again = real.wait_for_tables("ada", version=3)
    assert again["hash"] == first["hash"] and again["tables"] >= first["tables"]
    (arena.folder / "ladder.yaml").write_bytes(ada.get("/api/v1/competition").content)
    assert "PASS" in arena("check", "ada", "--event", "ladder.yaml", "--matches", 1).stdout
    assert [ada.send_form("/me/challenge", rival="greedy").status_code for _ in "12"] == [303, 429]


def test_a_name_cannot_be_taken(server):
    server.signed_up("taken")
    for login, name in (("TAKEN", "other"), ("other", "Taken"), ("admin", "x"), ("xy", "greedy")):
        answer = server.client().send_form("/signup", login=login, name=name, password=PASSWORD)
        assert answer.status_code == 409


@pytest.mark.slow
def test_the_quota_holds_under_concurrent_requests(real):
    """Each is sent in one write, since a third file on its way from an account ends the oldest."""
    body = '--x\r\nContent-Disposition: form-data; name="file"; filename="a.zip"\r\n\r\n?\r\n--x--'
    request = (
        f"POST /api/v1/submissions HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n"
        f"Authorization: Bearer {real.signed_up('eager').token}\r\n"
        f"Content-Type: multipart/form-data; boundary=x\r\n\r\n{body}"
    )
    with ExitStack() as stack:
        address = "127.0.0.1", real.port
        links = [stack.enter_context(socket.create_connection(address, 20)) for _ in range(20)]
        for link in links:
            link.sendall(request.encode())
        statuses = sorted(int(link.recv(12)[-3:]) for link in links)
    assert statuses == [202] * 6 + [429] * 14


@pytest.mark.slow
@pytest.mark.parametrize(("token", "length", "status"), [(False, 1000, 401), (True, 3 << 20, 413)])
def test_it_answers_before_the_body_is_sent(real, token, length, status):
    header = f"Authorization: Bearer {real.signed_up('early').token}\r\n" if token else ""
    with socket.create_connection(("127.0.0.1", real.port), 20) as link:
        start = f"POST /api/v1/submissions HTTP/1.1\r\nHost: x\r\nContent-Length: {length}\r\n"
        link.sendall(f"{start}{header}\r\n".encode())
        assert link.recv(12).endswith(b"%d" % status)


@pytest.mark.slow
@pytest.mark.parametrize(("megabytes", "status"), [(1, 202), (64, 413)])
def test_a_chunked_body_is_cut_off_at_the_limit(real, megabytes, status):
    sent = []

    def body():
        yield b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.zip"\r\n\r\n'
        for _ in range(megabytes):
            sent.append(1)
            yield bytes(1 << 20)
        yield b"\r\n--x--\r\n"

    kind = {"content-type": "multipart/form-data; boundary=x"}
    answer = real.signed_up(f"chunks{status}").post(
        "/api/v1/submissions", content=body(), headers=kind
    )
    assert answer.status_code == status and len(sent) < 32


def test_the_oldest_code_goes_when_storage_is_full(server):
    client = server.signed_up("large")
    verdicts = [client.submit(bot_source(top=f"#{n}" + "x" * 1_200_000)) for n in range(3)]
    found = [client.get(f"/code?bot=large&version={n}").status_code for n in (1, 2, 3)]
    assert found == [404, 200, 200]
    assert not (server.arena.home / "bots" / verdicts[0]["hash"]).exists()
    large = zipped({"bot.py": bot_source(top="#" * 4_000_000)})
    assert "over 3 MB" in client.submit(large, "large.zip")["reason"]
    assert client.get("/code?bot=large&version=2").status_code == 200


@pytest.mark.slow
def test_a_version_that_only_forfeits_is_benched_until_there_is_another(server):
    client = benched(server, "quitter")
    client.submit()
    server.until(lambda: "so it is benched" not in client.get("/me").text)
    server.wait_for_tables("quitter", version=2)


@pytest.mark.slow
def test_a_name_that_was_erased_starts_afresh(server):
    benched(server, "reused")
    server.arena("erase", "reused", "--yes")
    server.until(lambda: "reused" not in server.rows())
    server.signed_up("reused").submit()
    server.wait_for_tables("reused", version=1)


def benched(server, name):
    client = server.signed_up(name)
    client.submit(forfeiter())
    server.until(lambda: "so it is benched" in client.get("/me").text)
    return client


def test_a_roster_that_comes_late(server):
    arena, ann = server.arena, server.member("ann")
    server.signed_up("bob")
    assert ann.submit()["bot"] == "ann"
    said = arena(
        "roster", arena.write("class.csv", "id,name,team\nann,Ann One,Reds\nbob,Bob Two,Reds")
    )
    assert "1 of them new" in said.stdout and 'signed up as "bob"' in said.stdout
    assert ann.submit(bot_source(top="'ours'"))["bot"] == "Reds"
    server.wait_for_tables("Reds")
    assert "ann" not in server.rows() and ann.get("/code?bot=ann&version=1").status_code == 200
    assert "house bot" in arena("submit", "sample:greedy", status=1).stdout

    admin = server.member("--admin")
    number = re.search(r'person=(\d+)"><bdi>Ann One', admin.get("/admin/people").text)[1]
    admin.send_form("/admin/shut-out", person=number)
    assert ann.get("/me").status_code == 303 and ann.upload().status_code == 401
    assert ann.send_form("/login", login="ann", password=PASSWORD).status_code == 401
    links = admin.send_form("/admin/invitations").text
    assert "Bob Two" in links and "Ann One" not in links


def test_an_imported_group_shares_its_bot(server):
    files = packed("gradescope", [("Pat One", {"bot.py": bot_source(top="'the pair'")})])
    pair = [{":name": "Pat One", ":sid": "p1"}, {":name": "Sam Two", ":sid": "p2"}]
    metadata = {"submission_1000": {":submitters": pair}}
    files["assignment_1_export/submission_metadata.yml"] = json.dumps(metadata)
    [bot] = import_files(server.arena, files)
    clients = server.member("p2"), server.signed_up("outsider")
    found = [one.get("/code", params={"bot": bot, "version": 1}).status_code for one in clients]
    assert found == [200, 403] and clients[0].submit()["bot"] == clients[0].api("me")["bot"] != bot


@pytest.mark.slow
def test_commands_work_while_it_serves(real):
    arena, name = real.arena, "Wilhelmina Q"
    client = real.member(name)
    content = client.submit(bot_source("print('her output')", "'her code'"), f"{name}.py")["hash"]
    client.send_form("/me/challenge", rival="greedy")
    real.wait_for_tables(name)
    assert "her output" in arena("logs", name, "--event", "ladder").stdout
    assert "must be named: ladder" in arena("results", status=2).stderr
    assert "arena serve" in arena("resume", "ladder", status=2).stderr
    assert "Another server" in arena("serve", "term.yaml", "--port", 0, status=1).stderr
    arena.write("class/newcomer/bot.py", bot_source())
    arena("import", "class", "--from", "plain")
    with closing(Database(arena.home)) as database:
        in_public = public_names(database).by_bot["newcomer"]
    real.wait_for_tables(in_public)
    arena("disqualify", "newcomer", "--event", "ladder")
    real.until(lambda: in_public not in real.rows())
    arena("backup", "all.zip")
    zipfile.ZipFile(arena.folder / "all.zip").extractall(arena.folder / "restored")
    assert name in arena("--home", "restored", "results", "ladder").stdout

    arena("erase", name, "--yes")
    real.until(lambda: name not in real.rows())
    assert client.get("/api/v1/submissions/1").status_code == 401
    played = real.visitor.api("matches")["matches"][0]["match"]
    real.until(lambda: real.visitor.api("matches")["matches"][0]["match"] > played)
    assert real.stop() == 0 and not (arena.home / "bots" / content).exists()
    stored = b"".join(path.read_bytes() for path in arena.home.glob("arena.db*")).lower()
    assert b"wilhelmina" not in stored and b"newcomer" in stored
    assert "all agree" in arena("verify", "ladder").stdout


@pytest.mark.slow
def test_erasing_names_a_house_bot_that_stays_and_the_way_to_remove_it(arena, serve):
    arena("submit", arena.write("Wilhelmina.py", bot_source(top="'her code'")))
    server = serve(QUICK + "bots: [Wilhelmina@1]")
    server.wait_for_tables("Wilhelmina@1")
    said = " ".join(arena("erase", "Wilhelmina", "--yes").stdout.split())
    assert "stay, under the same names: Wilhelmina@1." in said and not server.stop()

    def traces():
        stored = b"".join(path.read_bytes() for path in arena.home.rglob("*") if path.is_file())
        return [word in stored for word in (b"Wilhelmina", b"her code")]

    assert traces() == [True, True]
    for event in ("ladder", "challenges"):
        arena("delete", event, "--yes")
    assert traces() == [False, False]


@pytest.mark.slow
def test_a_challenge_cannot_bench_a_rival(arena, serve):
    house = [{"name": f"house{n}", "bot": "sample:greedy"} for n in range(6)]
    server = serve(f"{QUICK}bots: {house}")
    victim, rival = server.member("victim"), server.member("rival")
    victim.submit(bot_source("if self.players == 8: os._exit(1)", "import os"))
    rival.submit()
    server.wait_for_tables("victim")
    rival.send_form("/me/challenge", rival=["victim", *(one["name"] for one in house)])
    forfeits = server.until(lambda: arena("export", "challenges").stdout)
    assert [len(json.loads(line)["forfeits"]) for line in forfeits.splitlines()] == [1] * 8
    server.wait_for_tables("victim", server.rows()["victim"]["tables"] + 3)


@pytest.mark.slow
def test_restarts_old_logs_and_the_deadline(arena, serve):
    server = serve()
    ada = server.member("ada")
    ada.submit(bot_source("print('old')"))
    server.wait_for_tables("ada")
    old = ada.api("matches", bot="ada")["matches"][0]["match"]
    ada.submit(bot_source("print('new')"))
    server.wait_for_tables("ada", version=2)
    server.until(lambda: "new" in str(ada.api(f"matches/{latest_match(ada, 'ada')}/log")))
    new = latest_match(ada, "ada")
    server.stop()
    assert "arena delete ladder" in arena("serve", "--port", 0, status=2).stderr

    server.restart(
        QUICK + "limits: {strikes: 0}\nserver: {deadline: 2021-01-01 9:00 europe/berlin}"
    )
    assert "2021-01-01 09:00 Europe/Berlin" in ada.upload().json()["error"]
    assert ada.send_form("/me/version", version=1).status_code == 403

    def have_logs_after(days):
        server.clock.skip(days * 86_400)
        server.old_logs.step()
        return [bool(ada.api(f"matches/{n}/log")["logs"][0]["entries"]) for n in (old, new)]

    assert have_logs_after(6) == [True, True]
    assert have_logs_after(2) == [False, True]
    server.stop()
    arena("delete", "ladder", "--yes")
    assert server.restart("rules: {target: 2}").wait_for_tables("ada")["version"] == 2


def latest_match(client, bot):
    return client.api("matches", bot=bot)["matches"][0]["match"]


def test_pages_stop_inviting_uploads_when_the_deadline_passes(serve):
    """The worker takes no step, so the board stays, and the deadline alone renews the kept page."""
    server = serve(f"{QUICK}server: {{deadline: {Clock().after(3600)}}}")
    visitor, board = server.visitor, server.reporter.report.live
    assert "Enter your own bot" in visitor.get("/").text
    assert all("The deadline is" in visitor.get(page).text for page in ("/", "/start"))
    server.clock.skip(3601)
    assert "Enter your own bot" not in visitor.get("/").text
    assert all("The deadline was" in visitor.get(page).text for page in ("/", "/start"))
    assert server.reporter.report.live is board


def test_going_back_is_accepted_as_an_upload_is(server):
    ada = server.signed_up("ada")
    first = ada.submit()["hash"]
    ada.submit(bot_source(top="'second'"))
    assert ada.send_form("/me/version", version=1).status_code == 303
    hand_ins = HandIns(server.database).all()
    assert [hand_in.version for hand_in in hand_ins] == [1, 2, 3]
    assert ada.send_form("/me/version", version=2).status_code == 303
    shutil.rmtree(server.arena.home / "bots" / first)
    assert ada.send_form("/me/version", version=1).status_code == 503
    assert "Version 4 is active" in ada.get("/me").text


def test_a_teams_bot_withdraws_its_members_own_from_a_command_too(arena):
    arena("roster", arena.write("class.csv", "id,name\nann,Ann One\nbob,Bob Two"))
    arena("submit", arena.write("bot.py", bot_source()), "--name", "Ann One")
    arena("roster", arena.write("class.csv", "id,name,team\nann,Ann One,Reds\nbob,Bob Two,Reds"))
    assert "Ann One is withdrawn" in arena("submit", "bot.py", "--name", "Reds").stdout
    assert "Ann One" not in arena("bots").stdout


def test_a_plan_for_the_final_is_checked_at_the_start(arena):
    arena.write("term.yaml", "stages:\n- {}\n- {keep: 4}\n- {keep: 5}")
    assert "line 4: this keeps 5" in arena("serve", "term.yaml", "--port", 0, status=2).stderr
