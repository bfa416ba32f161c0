"""The sample bots, four at a table, under each preset. It takes some ten minutes."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

TABLES = {  # each one's bots, its cycles, and the leads to show
    "simple": ("random lowest greedy counter", 40, [(2, 0)]),
    "strong": ("greedy counter search expert", 40, [(1, 0), (2, 1), (2, 0), (3, 2)]),
}


def lead(elo):
    return "" if elo is None else f"{elo - 1500:+.0f}"


def leads(preset, names, cycles, steps):
    bots = [f"sample:{name}" for name in names]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "e.yaml").write_text(
            f"bots: {bots}\nrules: {preset}\ncycles: {cycles}\nseed: rungs"
        )

        def arena(*words):
            command = [sys.executable, "-m", "arena", "--home", "home", *words]
            return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout

        arena("run", "e.yaml")
        profile = json.loads(arena("results", "--bot", names[-1], "--format", "json"))
        print(names[-1], profile["mean_ms"], "ms a move")
        for new, old in steps:
            rows = json.loads(arena("results", "--anchor", old, "--format", "json"))["standings"]
            row = next(row for row in rows if row["bot"] == new)
            yield f"{lead(row['elo'])} ({lead(row['elo_low'])}..{lead(row['elo_high'])})"


if __name__ == "__main__":
    for words, cycles, pairs in map(TABLES.get, sys.argv[1:] or TABLES):
        names = words.split()
        steps = [(names[new], names[old]) for new, old in pairs]
        columns = {
            preset: list(leads(preset, names, cycles, steps)) for preset in ("classic", "open")
        }
        print(tabulate({"Elo": map(" over ".join, steps)} | columns, "keys", "github"))
