"""What real bots cost beside their thinking. `bots.py WORD…` runs the rows with those words."""

import json
import os
import resource
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median

from runs import ARENA, INSTANT, event, ratio_cells
from tabulate import tabulate
from wheels import FETCHED, offline

from arena.sandbox.linux import prctl

RELEASE = str(Path(__file__).parents[1] / ".venv/release/bin/arena")
TORCH = """
import torch
from swoop import Bot
nn = torch.nn

class Net(Bot):
    def __init__(self):
        self.net = nn.Sequential(nn.Linear(2, 32), nn.ReLU(), nn.Linear(32, 1))

    def choose(self, view):
        if len(view.plays) < 2:
            return (view.plays or view.legal)[0]
        rows = torch.tensor([[float(m.rank % 10 and m.rank % 14), m.count] for m in view.plays])
        with torch.no_grad():
            return view.plays[int((rows.sum(1) + self.net(rows)[:, 0] / 10).argmax())]
"""
COLD = TORCH.replace("import torch", "torch = __import__('torch')")  # which no keeper foresees
FRAMES = f"import pandas, sklearn.ensemble{INSTANT}"
THINKER = "import time" + INSTANT.replace(
    "        for move",
    "        until = time.perf_counter() + 0.001\n"
    "        while time.perf_counter() < until:\n            pass\n        for move",
)


def seconds(bot, matches, arena=ARENA, **keys):
    """Of a whole run at tables of four. Installing the packages is not counted."""
    with event([bot] * 4, cycles=matches // 4, **keys) as run:
        run.command = [arena]
        if "packages" in keys:
            run("check", "sample:greedy", "--event", "event.yaml")
        taken = run.seconds()
        if not run.decisions():
            raise RuntimeError("No move was made.")
        return taken


def cpu_and_thinking(**keys):
    with event([THINKER] * 4, cycles=10, **keys) as run:
        prctl(36, 1)  # PR_SET_CHILD_SUBREAPER, so that a process that outlives its parent counts
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        run.seconds()
        with suppress(ChildProcessError):
            while os.wait():
                pass
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        records = map(json.loads, run("export").splitlines())
        return cpu, sum(seat["turns"] for record in records for seat in record["thinking"]) / 1000


def unconfined(bot, matches):
    with event([bot] * 4, cycles=matches // 4) as run:
        return run.seconds("--no-sandbox")


def pair(one, other):
    return lambda: (one(), other())


torch = partial(seconds, matches=48, packages=["torch", "numpy"])
frames = partial(seconds, matches=160, packages=["pandas", "scikit-learn"])
instant = partial(seconds, INSTANT, 200)
ROWS = {
    "torch: cold ÷ warm": (1, pair(partial(torch, COLD), partial(torch, TORCH))),
    "pandas: with ÷ without": (3, pair(partial(frames, FRAMES), partial(frames, INSTANT))),
    "thinking: all CPU ÷ thinking": (3, cpu_and_thinking),
    "unconfined: without the sandbox ÷ with": (
        3,
        pair(partial(unconfined, INSTANT, 60), partial(seconds, INSTANT, 60)),
    ),
    "pyzmq: release ÷ now": (3, pair(partial(instant, RELEASE), instant)),
    "stdio: release ÷ now": (
        3,
        pair(partial(instant, RELEASE), partial(instant, transport="stdio")),
    ),
}

if __name__ == "__main__":
    os.environ.update(offline(FETCHED), XDG_CACHE_HOME=str(FETCHED.with_name("cache")))
    rows = []
    for name, (rounds, measure) in ROWS.items():
        if name.partition(":")[0] in sys.argv[1:] or not sys.argv[1:]:
            print(f"Timing {name}", file=sys.stderr)
            figures = [measure() for _ in range(int(os.environ.get("ROUNDS", rounds)))]
            medians = [f"{median(column):.1f} s" for column in zip(*figures, strict=True)]
            rows.append((name, *medians, *ratio_cells(figures)))
    print(tabulate(rows, ["Measure", "First", "Second", "Ratio", "Range"], "github"))
