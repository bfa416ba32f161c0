"""From a server to an author's own machine: its wheel, its conditions, and their matches."""

import io
import json
import re
import subprocess
import sys
import zipfile

import pytest
from harness import ROOT, Shell, bot_source, play_of
from servers import QUICK, Server, after_the_check
from terms import words

from arena.bots.server_client import fetch_event_file
from arena.events.event_file import read_event_file

pytestmark = pytest.mark.slow
CHATTY = after_the_check(
    "print('turn', self.turn, self.rng.random())\nif self.turn == 2: raise ValueError('my slip')"
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    arena = Shell(tmp_path_factory.mktemp("served"))
    with Server(arena, "rules: {preset: open, target: 1}\ntable_size: 3", "--jobs", 1) as server:
        server.ada = server.member("ada")
        server.ada.submit(CHATTY)
        server.wait_for_tables("ada", 3)
        server.member("--admin").send_form("/admin/bot", bot="ada", action="bench")
        yield server


def test_the_line_on_how_to_start_installs_it(server, arena):
    [address] = re.findall(r"pip install (\S+)", server.visitor.get("/start").text)
    names = zipfile.ZipFile(io.BytesIO(server.visitor.get(address).content)).namelist()
    tracked = subprocess.check_output(["git", "ls-files", "arena", "sdk"], cwd=ROOT, text=True)
    assert {name.removeprefix("sdk/") for name in tracked.split()} <= set(names)
    assert not [name for name in names if re.search("direct_url|pycache|championship", name)]
    # Its dependencies are this environment's, so that the test needs no network.
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--target", "site", address], cwd=arena.folder, check=True)
    arena.env["PYTHONPATH"] = str(arena.folder / "site")
    arena.command = [str(arena.folder / "site/bin/arena")]
    where = [sys.executable, "-c", "import arena; print(arena.__file__)"]
    assert "/site/" in subprocess.check_output(where, env=arena.env, cwd=arena.folder, text=True)
    arena("new", "mine")
    arena("check", "mine", "--matches", 1, "--event", server.url)
    assert read_event_file(fetch_event_file(server.url)).python == f"3.{sys.version_info.minor}"


def test_a_servers_address_gives_its_conditions(server, arena):
    played = arena("match", *["sample:greedy"] * 3, "--event", server.url, "--format", "json")
    rules = json.loads(played.stdout)["rules"]
    assert (rules["target"], rules["free_pickup"]) == (1, True)


def test_pulled_matches_read_as_they_do_on_the_server(server, arena):
    assert "ARENA_TOKEN" in arena("pull", "--server", server.url, status=2).stderr
    arena.env["ARENA_TOKEN"] = server.member("newcomer").token
    assert "Upload one first" in arena("pull", "--server", server.url, status=1).stderr
    arena.env["ARENA_TOKEN"] = server.ada.token
    for last in (6, 4):
        said = arena("pull", "--server", server.url, "--last", last).stderr
        assert "arena review ada --event pulled" in said
        assert "arena matches" in arena("replay", 10**6, "--event", "pulled", status=2).stderr
        assert len(arena.records("pulled")) == last
    ours = arena.records("pulled")
    theirs = [
        one for one in server.arena.records("ladder") if one["match"] in {r["match"] for r in ours}
    ]
    assert play_of(ours) == play_of(theirs)
    number = ours[0]["match"]
    for command in (
        ["logs", "ada", "--match", number],
        ["replay", number, "--seat", "ada", "--requests"],
    ):
        here = arena(*command, "--event", "pulled").stdout
        assert here == server.arena(*command, "--event", "ladder").stdout and here
    assert "my slip" in arena("logs", "ada", "--event", "pulled").stdout
    arena("replay", number, "--event", "pulled")
    arena.process("pull", "--server", server.url, "--lost")
    rows = json.loads(arena("matches", "--event", "pulled", "--format", "json").stdout)["matches"]
    assert all(row["places"][row["seats"].index("ada")] > 1 for row in rows)


def test_the_requests_are_those_that_the_bot_got(arena):
    echo = """
        import json, sys
        for line in sys.stdin:
            asked = json.loads(line)
            print(line, end="", file=sys.stderr, flush=True)
            if asked["id"] == 4:
                sys.exit(3)
            reply = {"type": "ready"}
            if asked["id"]:
                reply = {"type": "move", "move": asked["legal"][0]}
            print(json.dumps(reply | {"id": asked["id"]}), flush=True)
    """
    arena.write("echo/main.py", echo)
    arena.write("echo/bot.yaml", "command: [python, main.py]\ntransport: stdio")
    said = arena("check", "echo", status=1).stderr
    command = re.search(r"under a debugger: arena (.*)", said)[1].split()
    again = list(map(json.loads, arena(*command).stdout.splitlines()))
    logged = re.findall(r'\{"type".*', arena("logs", "echo", "--event", "check").stdout)
    got = list(map(json.loads, logged))[: len(again)]
    assert len(again) == 5
    assert [one | {"bank_ms": 0} for one in again] == [one | {"bank_ms": 0} for one in got]


def test_lists_filter_by_version_opponent_and_losses(serve):
    server = serve()
    ada = server.member("ada")
    for version, source in enumerate((bot_source(), bot_source(top="'second'")), 1):
        ada.submit(source)
        server.wait_for_tables("ada", 2, version=version)
    ada.send_form("/me/version", version=1)
    server.wait_for_tables("ada", version=3)

    def listed(**only):
        rows = server.visitor.api("matches", bot="ada", **only)["matches"]
        return {row["match"]: row for row in rows}

    every = listed()
    first, second = listed(version=1), listed(version=2)
    assert first and second and first | second == every and not first.keys() & second.keys()
    assert listed(version=3) == first
    assert listed(opponent="random") == {n: r for n, r in every.items() if "random" in r["seats"]}
    lost = {n: r for n, r in every.items() if r["places"][r["seats"].index("ada")] > 1}
    assert listed(lost="true") == lost != {}
    places = {n: dict(zip(r["seats"], r["places"], strict=True)) for n, r in lost.items()}
    for rival in {name for seats in places.values() for name in seats} - {"ada"}:
        behind = {n for n, place in places.items() if place.get(rival, 9) < place["ada"]}
        assert listed(opponent=rival, lost="true").keys() == behind, rival
    assert any(place["ada"] < max(place.values()) for place in places.values())
    shown = re.findall(r"</a></td>\s*<td>(\d)</td>", ada.get("/matches?bot=ada&version=any").text)
    assert set(shown) == {"2", "3"}
    assert "older code, which is now version 3" in words(ada.get("/me"))


def test_a_challenge_says_who_came_out_ahead_and_both_can_open_it(serve):
    server = serve()
    ada, bea, cy = map(server.member, ("ada", "bea", "cy"))
    ada.submit(), bea.submit()
    server.wait_for_tables("bea")
    ada.send_form("/me/challenge", rival="bea")
    server.until(lambda: "Yours came out" in words(ada.get("/me")))
    assert [one.get("/challenges/1").status_code for one in (ada, bea, cy)] == [200, 200, 404]


def test_a_failed_sign_in_keeps_the_name_and_times_are_in_one_zone(serve):
    server = serve(QUICK + "server: {deadline: 2999-01-01 12:00 Europe/Berlin}")
    page = server.client().send_form("/login", login="my name", password="my password").text
    assert 'value="my name"' in page and "my password" not in page
    ada = server.member("ada")
    ada.submit()
    assert "UTC" not in words(ada.get("/me"))
