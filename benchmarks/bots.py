"""What real bots cost beside their thinking. `bots.py WORD…` runs the rows with those words."""

import os
from functools import partial

from runs import INSTANT, event, pair, print_ratios
from wheels import FETCHED, offline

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


def seconds(bot, matches, **keys):
    """Of a whole run at tables of four. Installing the packages is not counted."""
    with event([bot] * 4, cycles=matches // 4, **keys) as run:
        if "packages" in keys:
            run("check", "sample:greedy", "--event", "event.yaml")
        taken = run.seconds()
        if not run.decisions():
            raise RuntimeError("No move was made.")
        return taken


def unconfined(bot, matches):
    with event([bot] * 4, cycles=matches // 4) as run:
        return run.seconds("--no-sandbox")


torch = partial(seconds, matches=16, packages=["torch", "numpy"])
frames = partial(seconds, matches=80, packages=["pandas", "scikit-learn"])
ROWS = {
    "torch: cold ÷ warm": (1, pair(partial(torch, COLD), partial(torch, TORCH))),
    "pandas: with ÷ without": (3, pair(partial(frames, FRAMES), partial(frames, INSTANT))),
    "unconfined: without the sandbox ÷ with": (
        3,
        pair(partial(unconfined, INSTANT, 40), partial(seconds, INSTANT, 40)),
    ),
}

if __name__ == "__main__":
    os.environ.update(offline(FETCHED), XDG_CACHE_HOME=str(FETCHED.with_name("cache")))
    print_ratios(ROWS)
