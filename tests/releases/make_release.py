"""Keep what a release stored and showed: `PYTHON make_release.py FOLDER`.

Run it once, with the Python of an environment in which that release is installed with numba, and
with that release's `tests/support` in PYTHONPATH. The tests then hold every later commit to the
folder.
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

import make_term
from asking import ask
from harness import Shell
from make_term import STRONG, WEAK, write_files
from surface import answered_fields, surface

EVENTS = ("league", "gauntlet", "swiss")
QUESTIONS = [
    *(f"export {event} --format {form}" for event in EVENTS for form in ("jsonl", "csv")),
    *(f"results {event} --format {form}" for event in EVENTS for form in ("json", "csv")),
    *(f"matches --event {event} --format json" for event in EVENTS),
    *(f"verify {event}" for event in EVENTS),
    *(f"logs {bot} --event league" for bot in ("slip", "quits", "broken")),
    "logs Zoë --event gauntlet",
    "results swiss --sort points --format json",
    "results league --all --format json",
    "results league --bot ada --format json",
    "results league --bot ada --format csv",
    "results league --head-to-head --format json",
    "results league --head-to-head --format csv",
    "bots --withdrawn --format json",
    "events --format json",
    *(
        question
        for event in ("m1", "m2", "cup")
        for question in (
            f"verify {event}",
            f"export {event} --format jsonl",
            f"results {event} --format json",
            f"gradebook {event} --format json",
            f"gradebook {event} --format csv",
        )
    ),
]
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

BASELINES = """
          - {name: easy, bot: "sample:random", ranked: false, marks: 3}
          - {name: hard, bot: "sample:lowest", ranked: false, marks: 2}
"""
COURSE_FILES = {
    "class.csv": """
        id,name,email,section,team
        001,Ann Test,ann@example.edu,A,Owls
        002,Bea Test,bea@example.edu,A,Owls
        003,Cy Test,cy@example.edu,A,
        004,Dée Test,dee@example.edu,B,
        005,Eli Test,eli@example.edu,B,
        006,Fay Test,fay@example.edu,B,
        007,Gus Test,gus@example.edu,A,
        008,Hal Test,hal@example.edu,B,
        009,Ivy Test,ivy@example.edu,B,
    """,
    "week1/testann_001_11_bot.py": f"{STRONG}OWNER = 'owls'\n",
    "week1/testcy_003_12_bot.py": f"{WEAK}OWNER = 'cy'\n",
    "week1/testeli_005_13_bot.py": "raise RuntimeError('no start')\n",
    "week1/testgus_007_14_bot.py": f"{STRONG}OWNER = 'gus'\n",
    "week1/testivy_009_15_bot.py": f"{WEAK}OWNER = 'ivy'\n",
    "dee.py": f"{STRONG}OWNER = 'dée'\n",
    "fay.py": f"{STRONG}OWNER = 'fay'\n",
    "cy.py": f"{STRONG}OWNER = 'cy'\n",
    "week2/testbea_002_21_bot.py": f"{WEAK}OWNER = 'owls'\n",
    "week2/testdée_LATE_004_22_bot.py": f"{STRONG}OWNER = 'dée, again'\n",
    "week2/testeli_005_23_bot.py": f"{STRONG}OWNER = 'eli'\n",
    "m1.yaml": f"""
        format: benchmark
        seed: the first milestone's own long seed
        rules: {{target: 60}}
        cycles: 12
        deadline: 2025-02-03 18:00 Europe/Berlin
        extensions: {{"004": 2025-02-05 18:00 Europe/Berlin}}
        late_per_day: 0.1
        bots:
          - {{milestone: m1}}{BASELINES}""",
    "m2.yaml": f"""
        format: benchmark
        seed: the second milestone's own long seed
        rules: {{target: 60}}
        cycles: 12
        bots:
          - {{milestone: m2, section: B}}{BASELINES}""",
    "cup.yaml": """
        seed: the cup's own long seed
        rules: {target: 60}
        table_size: 3
        bots: [Owls, Cy Test, Dée Test, sample:greedy, sample:random, sample:lowest]
        stages:
          - {name: heats, format: swiss, rounds: 2}
          - {name: last four, keep: 4, format: knockout, table_size: 4}
    """,
}


def matches_stored(folder):
    with closing(sqlite3.connect(folder / ".arena/arena.db")) as database:
        return database.execute("SELECT count(*) FROM matches").fetchone()[0]


def fill_course(folder):
    """Dée has an extension, Fay is a day late, and Cy replaces his entry two days late."""
    write_files(folder, COURSE_FILES)
    ask(folder, "roster class.csv")
    Shell(folder)("import", "week1", "--milestone", "m1", status=1)  # Eli's is refused
    for words in (
        "submit dee.py --for 004 --milestone m1 --at '2025-02-05 12:00 UTC'",
        "submit fay.py --for 006 --milestone m1 --at '2025-02-04 12:00 UTC'",
        "run m1.yaml",
        "submit cy.py --for 003 --milestone m1 --at '2025-02-05 12:00 UTC'",
        "extend m1 --add 003 --why 'sent by mail'",
        "disqualify 'Gus Test' --event m1 --why copied",
        "import week2 --milestone m2",
        "run m2.yaml",
        "run cup.yaml",
    ):
        ask(folder, words)


def fill_home(folder):
    write_files(folder, FILES)
    ask(folder, "submit ada.py Zoë.py gone.py")
    for words in ("submit better", "run league.yaml", "withdraw gone", "run gauntlet.yaml"):
        ask(folder, words)
    ask(folder, "disqualify slip")
    fill_course(folder)
    enough = matches_stored(folder) + 16  # into the third round
    command = [sys.executable, "-m", "arena", "run", "swiss.yaml", "--jobs", "1"]
    with subprocess.Popen(command, cwd=folder) as run:
        while run.poll() is None and matches_stored(folder) < enough:
            time.sleep(0.002)
        run.terminate()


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
    shutil.copy(Path(__file__).with_name("demo.yaml"), folder)
    ask(folder, "run demo.yaml")
    digests["demo"] = ask(folder, "verify").split()[-1]
    (out / "digests.json").write_text(json.dumps(digests, indent=2) + "\n")


def keep_server(folder, out):
    answers, lines = make_term.live_through(folder)
    pack_folder(folder, out / "served-home.zip")
    pack_answers(answers, out / "served-answers.zip")
    write_lines(lines | answered_fields(answers), out / "served-surface.txt")


if __name__ == "__main__":
    for keep in (keep_events, keep_server):
        with tempfile.TemporaryDirectory() as name:
            keep(Path(name), Path(sys.argv[1]))
