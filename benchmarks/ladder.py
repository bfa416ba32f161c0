"""The sample bots at one table, for a fixed 160 matches under each preset. It takes ten minutes."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

STEPS = [("greedy", "random"), ("counter", "greedy"), ("search", "counter"), ("search", "greedy")]
BOTS = "[sample:random, sample:greedy, sample:counter, sample:search]"


def leads(preset):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "e.yaml").write_text(f"bots: {BOTS}\nrules: {preset}\ncycles: 40\nseed: rungs")

        def arena(*words):
            command = [sys.executable, "-m", "arena", "--home", "home", *words]
            return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout

        arena("run", "e.yaml")
        for new, old in STEPS:
            rows = json.loads(arena("results", "--anchor", old, "--format", "json"))["standings"]
            row = next(row for row in rows if row["bot"] == new)
            ends = (row["elo"], row["elo_low"], row["elo_high"])
            yield "{} ({}..{})".format(*("" if e is None else f"{e - 1500:+.0f}" for e in ends))


if __name__ == "__main__":
    steps = [f"{new} over {old}" for new, old in STEPS]
    columns = {"Elo": steps, "classic": list(leads("classic")), "open": list(leads("open"))}
    print(tabulate(columns, "keys", "github"))
