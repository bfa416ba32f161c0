"""An author's commands on Windows' Python, under Wine. The script `wine` sets that up."""

import io
import json
import os
import re
import zipfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import httpx
import pytest
from harness import Shell, bot_source, play_of, wait_until
from processes import alive
from servers import Server
from terminal import terminal_running
from wheels import make_wheel, offline

VENV = Path(os.environ["WINDOWS_VENV"])
RIVALS = ("sample:greedy", "sample:random")
SHORT = ("--event", "short.yaml")
NOTICE = "Running these bots unconfined, because the sandbox needs Linux, and this is Windows."
# Its play depends on each thing that a seed must fix.
CHANCY = """
import random
import numpy
from swoop import Bot

class Zoë(Bot):
    def choose(self, view):
        print("thinking ♠")
        mixed = random.randrange(99) + numpy.random.randint(99) + self.rng.randrange(99)
        names = list({str(move) for move in view.legal})
        return next(move for move in view.legal if str(move) == names[mixed % len(names)])
"""


class WindowsShell(Shell):
    def __init__(self, folder):
        super().__init__(folder)
        self.command = ["wine", str(VENV / "Scripts/arena.exe")]
        del self.env["XDG_CACHE_HOME"]

    def process(self, *words, **options):
        """Into a pipe, Windows' Python writes in its code page."""
        options = {"encoding": "cp1252", "errors": "replace", "input": ""} | options
        done = super().process(*words, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def records(self, *words):
        """An export is in UTF-8 all the same."""
        lines = self("export", *words, encoding="utf-8").stdout.splitlines()
        return [json.loads(line) for line in lines]

    def write(self, name, text):
        """As Notepad once saved it."""
        path = super().write(name, text)
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
        return path


@pytest.fixture
def windows(request):
    folder = VENV.parent / f"Zoë's {request.node.name[5:25]} bots"
    folder.mkdir()
    shell = WindowsShell(folder)
    shell.write("short.yaml", "rules: {target: 1}\nlimits: {start_ms: 60000, turn_ms: 5000}")
    before = temporary_folders()
    yield shell
    wait_until(lambda: not windows_programs(), 10)
    wait_until(lambda: temporary_folders() <= before, 10)


def temporary_folders():
    return set(VENV.parents[1].glob("users/*/Temp/arena-*"))


def windows_programs():
    """Those of this Wine prefix that are ours, and not Wine's own."""
    prefix = f"WINEPREFIX={os.environ['WINEPREFIX']}".encode()
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            is_ours = (folder / "comm").read_text().strip() in (
                "python.exe",
                "arena.exe",
                "bot.exe",
            )
            if is_ours and prefix in (folder / "environ").read_bytes() and alive(folder.name):
                found.append(int(folder.name))
    return found


def test_new_check_pack_and_the_hash_that_the_organiser_sees(windows, arena):
    assert 'arena check "my bot"' in windows("new", "my bot").stdout
    windows.write("my bot/données/résumé.txt", "two\nlines\n")
    packed = windows("pack", "my bot", *SHORT)
    assert NOTICE in packed.stderr and "PASS" in packed.stdout
    submitted = arena("submit", windows.folder / "my bot.zip", "--format", "json").stdout
    assert json.loads(submitted)["entries"][0]["hash"] == packed.stdout.split()[-1]
    assert "WSL2" in windows("match", "my bot.zip", *RIVALS, status=2).stderr


def test_a_seed_gives_the_same_match_as_on_linux(windows, arena):
    bot = windows.write("zoë.py", CHANCY)
    words = (*RIVALS, "--seed", "7", "--format", "json", *SHORT)
    arena.write("short.yaml", "rules: {target: 1}")
    on_linux = play_of([json.loads(arena("match", bot, *words).stdout)])
    assert (
        play_of([json.loads(windows("match", bot.name, *words, encoding="utf-8").stdout)])
        == on_linux
    )
    assert "thinking \\u2660" in windows("replay", "1", "--event", "match").stdout
    windows("match", bot.name, *RIVALS, "--seed", "7", "--debug", *SHORT)
    assert play_of(windows.records("match")) == on_linux


def test_a_hung_bot_times_out_and_an_error_is_shown(windows):
    windows.write(
        "short.yaml", "rules: {target: 1}\nlimits: {turn_ms: 300, bank_ms: 0, strikes: 1}"
    )
    windows.write("hung.py", bot_source("while True: pass"))
    windows.write("wrong.py", bot_source("print('about to fail'); 1 / 0"))
    windows.write("exits.py", bot_source("exit(3)"))
    windows("match", "hung.py", "wrong.py", "exits.py", *SHORT)
    [record] = windows.records("match")
    faults = {fault["seat"]: fault["kind"] for fault in record["faults"]}
    assert faults == {0: "timeout", 1: "error", 2: "crash"}
    shown = windows("logs", "wrong", "--event", "match").stdout
    assert "about to fail" in shown and "ZeroDivisionError" in shown


def test_a_build_makes_an_exe_that_plays(windows):
    """The program is pip's launcher, with a script behind it."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", STDIO_BOT)
    windows.write("ada/bot.yaml", "build: [python, make.py]\ncommand: [./bot]\ntransport: stdio")
    (windows.folder / "ada/script.zip").write_bytes(script.getvalue())
    make = """
        import pathlib, sys, pip._vendor.distlib as distlib
        launcher = pathlib.Path(distlib.__file__).with_name("t64.exe").read_bytes()
        first_line = f'#!"{sys.executable}"\\n'.encode()
        pathlib.Path("bot.exe").write_bytes(launcher + first_line + open("script.zip", "rb").read())
    """
    windows.write("ada/make.py", make)
    first, again = (windows("check", "ada", "--matches", "1", *SHORT) for _ in range(2))
    assert "PASS" in first.stdout and "Building" in first.stderr and "Building" not in again.stderr


STDIO_BOT = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    reply = {"type": "ready"}
    if "legal" in request:
        reply = {"type": "move", "move": request["legal"][0]}
    print(json.dumps(reply | {"id": request["id"]}), flush=True)
"""


def test_an_event_and_the_commands_that_read_it(windows):
    bots = "bots: [sample:greedy, sample:random, {name: Zoë 王, bot: 'sample:lowest'}]"
    windows.write("cup.yaml", f"cycles: 1\nrules: {{target: 1}}\n{bots}")
    assert "WSL2" in windows("run", "cup.yaml", status=2).stderr
    assert "Protection: no sandbox" in windows("run", "cup.yaml", "--no-sandbox").stdout
    assert "Zoë" in windows("results").stdout and "cup" in windows("events").stdout
    assert "Zoë 王" in windows("export", "--format", "csv", encoding="utf-8").stdout
    on_linux = Shell(windows.folder)
    assert windows("verify").stdout.split()[-1] == on_linux("verify").stdout.split()[-1]
    windows("site", "--out", "my site")
    assert "Zoë 王" in (windows.folder / "my site/index.html").read_text()
    windows("backup", "all.zip")
    windows("delete", "cup", "--yes")
    assert not list((windows.home / "bots").iterdir())
    assert "WSL2" in windows("doctor", status=1).stdout
    assert "WSL2" in windows("serve", "--port", "0", status=2).stderr


def test_compare(windows):
    found = windows("compare", *RIVALS, "--max-matches", "16", "--table-size", "3", *SHORT)
    assert NOTICE in found.stderr and "12 matches" in found.stdout


def test_ctrl_c_in_a_console_leaves_no_process(windows):
    """The fixture looks for what is left."""
    windows.write("short.yaml", "limits: {turn_ms: 600000}")
    mark = "Z:" + str(windows.folder / "thinking")
    windows.write("hung.py", bot_source(f"open({mark!r}, 'w')\nwhile True: pass"))
    with terminal_running(windows, "match", "hung.py", *RIVALS, *SHORT) as terminal:
        wait_until((windows.folder / "thinking").exists)
        assert len(windows_programs()) > 5
        terminal.press("C-c")
        assert "Traceback" not in terminal.shows("status 130")
        wait_until(lambda: not windows_programs(), 10)


def test_the_demo_plays_and_can_be_stopped(windows):
    with terminal_running(windows, "demo") as terminal:
        wait_until(lambda: re.search(r"\b[3-9]/96", terminal.shows("/96")))
        terminal.press("C-c")
        assert "arena resume" in terminal.shows("status 130")
    assert windows.records()


def test_a_person_plays_in_a_console(windows):
    with terminal_running(windows, "play", "--seed", "1", *SHORT) as terminal:
        terminal.shows("Your move")
        terminal.press("quit", "Enter")
        assert "You left" in terminal.shows("status 0")


def test_a_person_plays_on_the_web(windows):
    with terminal_running(windows, "play", "--web", *SHORT, DISPLAY="") as terminal:
        address = re.search(r"http://[\d.:]+", terminal.shows("Press Ctrl-C"))[0]
        with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
            form = client.get("/play/new").text
            csrf = re.search(r'name="csrf" value="([\w.]+)"', form)[1]
            sat = client.post(
                "/play/new", data={"csrf": csrf, "rules": "house", "opponent": RIVALS}
            )
            assert sat.status_code == 303, sat.text
            turn = wait_until(lambda: client.get("/play/state").json()["turn"])
            assert turn["choices"]
        terminal.press("C-c")
        assert "Traceback" not in terminal.shows("status ")


def test_push(windows, arena):
    windows.write("ada/bot.py", bot_source())
    with Server(arena) as server:
        windows.env["ARENA_TOKEN"] = arena("token", "ada").stdout.strip()
        assert "ccepted" in windows("push", "ada", "--server", server.url).stdout


def test_the_packages_that_it_brings_are_those_for_linux(windows):
    index = windows.folder / "index"
    needs = ("suits; sys_platform == 'linux'", "absent; os_name == 'nt'")
    make_wheel(index, "trumps", "1.0", *needs)
    make_wheel(index, "suits", "2.0")
    windows.env |= offline(index) | {
        "PIP_CONFIG_FILE": "nul",
        "PIP_FIND_LINKS": f"file:///Z:{quote(str(index))}",
    }
    windows.write("ada/bot.py", bot_source())
    windows.write("ada/requirements.txt", "trumps\n")
    windows("pack", "ada", "--with-requirements", *SHORT)
    with zipfile.ZipFile(windows.folder / "ada.zip") as packed:
        assert "bot-packages/suits/__init__.py" in packed.namelist()
