"""Keep what a release stored and showed: `PYTHON make_release.py FOLDER`.

Run it once, with the Python of an environment in which that release is installed. The tests then
hold every later commit to the folder.
"""

import csv
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import httpx
import psutil
import served
from served import PASSWORD, Person, ask_server, server_surface, serving, until
from surface import QUESTIONS, answered_fields, ask, surface

BOT = """from swoop import Bot

class It(Bot):
    turn = 0

    def choose(self, view):
        self.turn += 1
        {}
        return (view.plays or view.legal)[-1]
"""
FILES = {
    "ada.py": BOT.format("pass"),
    "better/bot.py": BOT.format("if view.top is None: return view.legal[0]"),
    "better/bot.yaml": "name: ada\nauthor: Team 4\n",
    "Zoë.py": BOT.format("if self.turn == 2: print('thinking')"),
    "gone.py": BOT.format("'gone'"),
    "slip.py": BOT.format("if self.turn == 3: print('oops'); raise ValueError('slip')"),
    "quits.py": BOT.format("if self.turn == 9 and view.seat == 0: raise SystemExit(3)"),
    "broken.py": "print('starting')\nraise RuntimeError('no start')\n",
    "league.yaml": """
        name: league
        format: round-robin
        table_size: 4
        cycles: 2
        duplicate: true
        seed: the league's own long seed
        rules: {preset: classic, target: 60}
        limits: {turn_ms: 2000, bank_ms: 9000, start_ms: 20000, memory_mb: 512, strikes: 1}
        bots: [ada@1, ada, gone, slip.py, quits.py, broken.py]
    """,
    "gauntlet.yaml": """
        format: gauntlet
        challenger: ada
        cycles: 4
        duplicate: false
        seed: the gauntlet's own long seed
        rules: {free_pickup: true, overfill: false, join_flip: true, target: 60, decks: 3,
                swoop_ranks: [2, joker], swoop_set: 3, stall_moves: 30}
        bots: [ada, Zoë, sample:random, {name: "=twin", bot: "sample:greedy"}, slip.py]
    """,
    "swiss.yaml": """
        format: swiss
        table_size: 3
        rounds: 6
        seed: the Swiss event's own long seed
        rules: {target: 60}
        bots: [ada, Zoë, slip.py, quits.py, sample:greedy, sample:lowest, sample:random]
    """,
}

TERM = """name: Term
bots: [sample:greedy, sample:random]
cycles: 1
rules: {target: 60}
transport: stdio
"""
CLASS_FILES = {
    "class.csv": "id,name,email,team\n"
    "001,Ada Test,ada@example.edu,Owls\n"
    "002,Bea Test,bea@example.edu,Owls\n"
    "003,Cy Test,cy@example.edu,\n"
    "004,Dée Test,dee@example.edu,\n"
    "005,Eli Test,eli@example.edu,\n"
    "006,Fay Test,fay@example.edu,\n",
    "week1/testcy_003_11_bot.py": BOT.format("'cy'"),
    "week1/testdée_004_12_bot.py": BOT.format("'dée'"),
    "week1/testeli_005_13_bot.py": "raise RuntimeError('no start')\n",
    "week2/testdée_LATE_004_21_bot.py": BOT.format("if view.top is None: return view.legal[0]"),
    "cup.yaml": """
        name: cup
        seed: the cup's own long seed
        rules: {target: 60}
        table_size: 3
        bots: [Cy Test, Dée Test, sample:greedy, sample:random, sample:lowest, sample:counter]
        stages:
          - {name: heats, format: swiss, rounds: 2}
          - {name: last four, keep: 4, format: knockout, table_size: 4}
    """,
    "term.yaml": TERM,
}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def matches_stored(folder):
    with closing(sqlite3.connect(folder / ".arena/arena.db")) as database:
        return database.execute("SELECT count(*) FROM matches").fetchone()[0]


def fill_home(folder):
    write_files(folder, FILES)
    ask(folder, "submit ada.py Zoë.py gone.py")
    for words in ("submit better", "run league.yaml", "withdraw gone", "run gauntlet.yaml"):
        ask(folder, words)
    ask(folder, "disqualify slip")
    enough = matches_stored(folder) + 16  # into the third round
    command = [sys.executable, "-m", "arena", "run", "swiss.yaml", "--jobs", "1"]
    with subprocess.Popen(command, cwd=folder) as run:
        while run.poll() is None and matches_stored(folder) < enough:
            time.sleep(0.002)
        run.terminate()


def fill_class(folder):
    write_files(folder, CLASS_FILES)
    ask(folder, "roster class.csv")
    subprocess.run([sys.executable, "-m", "arena", "import", "week1"], cwd=folder)  # one is refused
    ask(folder, "import week2")
    ask(folder, "run cup.yaml")


def invitation(folder, words):
    [row] = csv.DictReader(ask(folder, f"invite {words}").lstrip("\ufeff").splitlines())
    return httpx.URL(row["link"]).path


def join(folder, url, word):
    person = Person(url, ask(folder, f"token {word}").strip()) if word != "admin" else Person(url)
    person.send_form(invitation(folder, "--admin" if word == "admin" else word), password=PASSWORD)
    return person


def play_a_term(folder):
    """Gives the notes that the tests need."""
    with serving(folder) as (_, url):
        ids = {"ada": "001", "bea": "002", "cy": "003", "admin": "admin"}
        people = {name: join(folder, url, id) for name, id in ids.items()}
        ada, admin = people["ada"], people["admin"]
        talker = BOT.format("if self.turn == 2: print('thinking')")
        assert ada.verdict(ada.upload(talker))["status"] == "accepted"
        assert people["cy"].verdict(people["cy"].upload("1 / 0"))["status"] == "refused"
        [match] = until(lambda: ada.get("/api/v1/matches?bot=Owls&limit=1").json()["matches"])
        until(lambda: "Owls" in ada.get("/api/v1/standings").text)
        ada.send_form("/me/challenge", rival="greedy")
        until(lambda: ada.get("/challenges/1").status_code == 200)
        admin.send_form("/admin/bot", bot="Dée Test", action="bench")
    return {
        "tokens": {name: ask(folder, f"token {id}").strip() for name, id in ids.items()},
        "session": ada.cookies["arena_session"],
        "invitation": invitation(folder, "006"),
        "match": match["match"],
    }


def end_the_term(folder, notes):
    """Freeze, publish a final, and leave an upload waiting. Gives the answers and the surface."""
    freeze = datetime.fromtimestamp(int(time.time()) + 1, UTC)
    (folder / "term.yaml").write_text(f"{TERM}server: {{freeze: '{freeze.isoformat()}'}}\n")
    with serving(folder) as (process, url):
        admin = Person(url, notes["tokens"]["admin"])
        admin.send_form("/login", login="admin", password=PASSWORD)
        admin.send_form("/admin/final")
        until(lambda: admin.get("/final/index.html").status_code == 200)
        admin.send_form("/admin/publish")
        answers, lines = ask_server(url, notes), server_surface(url, notes)
        [worker] = psutil.Process(process.pid).children()
        with closing(sqlite3.connect(folder / ".arena/arena.db", 60)) as database:
            database.execute("BEGIN IMMEDIATE")  # so that the worker is not stopped as it writes
            os.kill(worker.pid, signal.SIGSTOP)
        notes["waiting"] = Person(url, notes["tokens"]["cy"]).upload(BOT.format("'waiting'"))
        worker.kill()
    with closing(sqlite3.connect(folder / ".arena/arena.db")) as database, database:
        database.execute("UPDATE credentials SET expires = 4e9")  # or the tests would expire too
    (folder / "notes.json").write_text(json.dumps(notes))
    return answers, lines


def pack_folder(folder, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.rglob("*")):
            archive.write(file, file.relative_to(folder))


def pack_answers(answers, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for words, text in answers.items():
            archive.writestr(words, text)


def write_lines(lines, path):
    path.write_text("\n".join(sorted(lines)) + "\n")


def keep_events(folder, out):
    fill_home(folder)
    pack_folder(folder, out / "home.zip")
    answers = {words: ask(folder, words) for words in QUESTIONS}
    pack_answers(answers, out / "answers.zip")
    write_lines(surface(folder, answers), out / "surface.txt")
    ask(folder, "resume swiss")
    digests = {"resumed": ask(folder, "verify swiss").split()[-1]}
    shutil.rmtree(folder / ".arena")
    ask(folder, "demo")
    digests["demo"] = ask(folder, "verify").split()[-1]
    (out / "digests.json").write_text(json.dumps(digests, indent=2) + "\n")


def keep_server(folder, out):
    fill_class(folder)
    answers, lines = end_the_term(folder, play_a_term(folder))
    answers |= {words: ask(folder, words) for words in served.QUESTIONS}
    pack_folder(folder, out / "served-home.zip")
    pack_answers(answers, out / "served-answers.zip")
    write_lines(lines | answered_fields(answers), out / "served-surface.txt")


if __name__ == "__main__":
    for keep in (keep_events, keep_server):
        with tempfile.TemporaryDirectory() as name:
            keep(Path(name), Path(sys.argv[1]))
