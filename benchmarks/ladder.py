"""The sample bots at one table, under each preset. It takes some twenty minutes."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

TABLES = {  # each one's bots, its cycles, and the leads to show
    "first": ("random greedy counter search", 40, [(1, 0), (2, 1), (3, 2), (3, 1)]),
    "expert": ("greedy counter search expert", 40, [(3, 2)]),
}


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
        print(
            names[-1],
            json.loads(arena("results", "--bot", names[-1], "--format", "json"))["mean_ms"],
            "ms a move",
        )
        for new, old in steps:
            rows = json.loads(arena("results", "--anchor", old, "--format", "json"))["standings"]
            row = next(row for row in rows if row["bot"] == new)
            ends = (row["elo"], row["elo_low"], row["elo_high"])
            yield "{} ({}..{})".format(*("" if e is None else f"{e - 1500:+.0f}" for e in ends))


if __name__ == "__main__":
    for words, cycles, pairs in map(TABLES.get, sys.argv[1:] or TABLES):
        steps = [(words.split()[new], words.split()[old]) for new, old in pairs]
        columns = {
            one: list(leads(one, words.split(), cycles, steps)) for one in ("classic", "open")
        }
        print(tabulate({"Elo": map(" over ".join, steps)} | columns, "keys", "github"))
