"""Keep what a release stored and showed: `PYTHON make_release.py FOLDER`.

Run it once, with the Python of an environment in which that release is installed. The tests then
hold every later commit to the folder.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import closing
from pathlib import Path

from surface import QUESTIONS, ask, surface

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


def matches_stored(folder):
    with closing(sqlite3.connect(folder / ".arena/arena.db")) as database:
        return database.execute("SELECT count(*) FROM matches").fetchone()[0]


def fill_home(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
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


def main(out):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        fill_home(folder)
        with zipfile.ZipFile(out / "home.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(folder.rglob("*")):
                archive.write(path, path.relative_to(folder))
        answers = {words: ask(folder, words) for words in QUESTIONS}
        (out / "surface.txt").write_text("\n".join(sorted(surface(folder, answers))) + "\n")
        ask(folder, "resume swiss")
        digests = {"resumed": ask(folder, "verify swiss").split()[-1]}
        shutil.rmtree(folder / ".arena")
        ask(folder, "demo")
        digests["demo"] = ask(folder, "verify").split()[-1]
    (out / "digests.json").write_text(json.dumps(digests, indent=2) + "\n")
    with zipfile.ZipFile(out / "answers.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for words, text in answers.items():
            archive.writestr(words, text)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
