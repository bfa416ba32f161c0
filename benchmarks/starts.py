"""The searching starts: their engines beside `swoop.fast`, and their play beside the samples'.

The C++ and Rust bots make the same moves, as a test shows, so only one of them plays here.
"""

import json
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numba
import numpy as np
from runs import event, ratio_cells
from tabulate import tabulate

from arena.results.margins import margin_of
from swoop import fast
from swoop.testing import position

BUILDS = {
    "cpp": ("playouts.cpp", "g++ -std=c++17 -O2"),
    "rust": ("playouts.rs", "rustc --edition 2021 -O"),
}
START = "A2345679TQK+258J/4 | #11+369Q/4 | #11+47TK/4 | #11+A8J*/4"
TABLES = 48


@numba.njit
def random_moves(start):
    rng, legal, moves = fast.make_rng(1), np.empty(fast.MOST_MOVES, np.int64), 0
    state = start.copy()
    for _ in range(50_000):
        state[:] = start
        fast.resample(state, 0, rng)
        while not fast.is_over(state):
            fast.step(state, legal[fast.below(rng, fast.legal(state, legal))])
            moves += 1
    return moves


def fast_rate():
    began = time.perf_counter()
    return random_moves(fast.from_view(position(START))) / (time.perf_counter() - began)


def playouts():
    fast_rate()
    rows = []
    with event([]) as run:
        for language, (source, compiler) in BUILDS.items():
            run("new", language, "--language", language, "--search")
            folder = run.folder / language
            shutil.copy(Path(__file__).with_name(source), folder)
            subprocess.run([*compiler.split(), "-o", "playouts", source], cwd=folder, check=True)
            rates = [
                (float(subprocess.check_output(folder / "playouts")), fast_rate()) for _ in range(5)
            ]
            rows.append((language, f"{rates[0][0] / 1e6:.0f} million", *ratio_cells(rates)))
    print(tabulate(rows, ["Engine", "Moves a second", "÷ swoop.fast", "Range"], "github"))


def play(preset):
    """By bot: its points a deal at each table; and its milliseconds a move."""
    with event([], rules=preset) as run:
        for language in ("python", "cpp"):
            run("new", language, "--language", language, "--search")
        bots = ["python", "cpp", "sample:search", "sample:expert"]
        keys = {"bots": bots, "rules": preset, "cycles": TABLES, "seed": "the searching starts"}
        (run.folder / "event.yaml").write_text(json.dumps(keys))
        run.seconds()
        run.decisions()
        records = list(map(json.loads, run("export").splitlines()))
    points, thinking = defaultdict(lambda: [0.0] * TABLES), defaultdict(list)
    for record in records:
        for name, total, usage in zip(
            record["seats"], record["totals"], record["thinking"], strict=True
        ):
            points[name][record["table"] - 1] += total / len(record["deals"]) / len(bots)
            thinking[name].append(usage["mean_ms"])
    return points, {name: fmean(times) for name, times in thinking.items()}


def strength():
    columns = {
        "": ["Python over search", "C++ over search", "C++ over expert", "C++ ÷ expert, in time"]
    }
    for preset in ("classic", "open"):
        points, thinking = play(preset)
        columns[preset] = []
        for new, old in (("python", "search"), ("cpp", "search"), ("cpp", "expert")):
            lead = margin_of(np.subtract(points[old], points[new]).tolist())
            columns[preset].append(f"{lead.margin:+.1f} ({lead.low:+.1f} to {lead.high:+.1f})")
        columns[preset].append(f"{thinking['cpp'] / thinking['expert']:.2f}×")
        print(preset, "ms a move:", {name: round(ms, 2) for name, ms in thinking.items()})
    print(tabulate(columns, "keys", "github"))


if __name__ == "__main__":
    for part in sys.argv[1:] or ("playouts", "strength"):
        {"playouts": playouts, "strength": strength}[part]()
