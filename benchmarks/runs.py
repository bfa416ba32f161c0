"""Whole runs of the `arena` command, for the benchmarks that time or watch one."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tabulate import tabulate

ARENA = str(Path(sys.executable).with_name("arena"))
INSTANT = """
from swoop import Bot

class Instant(Bot):
    def choose(self, view):
        for move in reversed(view.legal):
            if move.kind == "play" and move.rank not in (10, 14):
                return move
        return view.legal[0]
"""


def require_success(process, errors=""):
    if process.returncode != 0:
        raise RuntimeError(f"{process.args} ended with status {process.returncode}.\n{errors}")


def ratio_cells(figures, digits=2):
    """The median and the range of the ratios, from pairs of figures."""
    ratios = [one / other for one, other in figures]
    return f"{median(ratios):.{digits}f}×", f"{min(ratios):.{digits}f}–{max(ratios):.{digits}f}"


class Run:
    """An event in a folder of its own. `bots` holds each one's source, or a `sample:` name."""

    def __init__(self, folder, bots, **keys):
        self.command = [ARENA]
        self.home = "home"
        self.folder = Path(folder)
        entries = []
        for number, bot in enumerate(bots):
            if not bot.startswith("sample:"):
                (self.folder / f"{number}.py").write_text(f"{bot}# {number}\n")
                bot = f"{number}.py"
            entries.append({"name": f"bot {number}", "bot": bot})
        event = {"bots": entries, "seed": "the same for every benchmark", **keys}
        (self.folder / "event.yaml").write_text(json.dumps(event))

    def start(self, *words):
        quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(
            [*self.command, "--home", self.home, *words], cwd=self.folder, **quiet
        )

    def __call__(self, *words):
        process = self.start(*words)
        output, errors = process.communicate()
        require_success(process, errors)
        return output

    def seconds(self, *flags):
        began = time.perf_counter()
        self("run", "event.yaml", *flags)
        return time.perf_counter() - began

    def decisions(self):
        records = [json.loads(line) for line in self("export").splitlines()]
        if any(record["faults"] for record in records):
            raise RuntimeError("A bot had a fault, so the timing means nothing.")
        return sum(seat["turns"] for record in records for seat in record["thinking"])


@contextmanager
def event(bots, **keys):
    with tempfile.TemporaryDirectory() as folder:
        yield Run(folder, bots, **keys)


def decisions_a_second(bot, matches, *flags):
    """Of a whole run at tables of four, start-up and final standings included."""
    with event([bot] * 4, cycles=matches // 4) as run:
        seconds = run.seconds(*flags)
        return run.decisions() / seconds


def pair(one, other):
    return lambda: (one(), other())


def print_ratios(measures):
    """Each has a name, its rounds, and a function that gives two times.

    With words after the script's name, only those whose names start with one are run.
    """
    rows = []
    for name, (rounds, measure) in measures.items():
        if name.startswith(tuple(sys.argv[1:]) or ""):
            print(f"Timing {name}", file=sys.stderr)
            figures = [measure() for _ in range(int(os.environ.get("ROUNDS", rounds)))]
            medians = [f"{median(column):.2f} s" for column in zip(*figures, strict=True)]
            rows.append((name, *medians, *ratio_cells(figures)))
    print(tabulate(rows, ["Measure", "First", "Second", "Ratio", "Range"], "github"))
