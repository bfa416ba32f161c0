"""Each sample bot against the one below it, by `arena compare`. It takes about half an hour."""

import json
import subprocess
import sys

from tabulate import tabulate

STEPS = [("greedy", "random"), ("counter", "greedy"), ("search", "counter"), ("search", "greedy")]


def step(new, old, preset):
    words = [f"sample:{new}", f"sample:{old}", "--rules", preset, "--seed", "ladder"]
    command = [sys.executable, "-m", "arena", "compare", *words, "--format", "json"]
    found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    low, high = ("" if v is None else f"{v:+.0f}" for v in (found["elo_low"], found["elo_high"]))
    margin = f"{found['margin']:+.1f} ({found['margin_low']:+.1f}..{found['margin_high']:+.1f})"
    return (
        f"{new} over {old}",
        preset,
        found["matches"],
        f"{found['elo']:+.0f} ({low}..{high})",
        margin,
    )


if __name__ == "__main__":
    rows = [step(*pair, preset) for pair in STEPS for preset in ("classic", "open")]
    print(tabulate(rows, ["Step", "Rules", "Matches", "Elo", "Points a deal"], "github"))
