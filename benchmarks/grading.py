"""How often a benchmark calls an equal bot better, and what it costs for 30 and 300 students."""

import json
import tempfile
import time
from pathlib import Path

from equal_bots import verdicts
from runs import INSTANT, Run
from tabulate import tabulate

RUNS = 5000
BASELINES = [
    {"name": "easy", "bot": "sample:lowest", "ranked": False, "marks": 3},
    {"name": "hard", "bot": "sample:greedy", "ranked": False, "marks": 2},
]


def false_verdicts():
    rows = []
    for cycles, baselines in ((6, 2), (10, 2), (30, 2), (30, 3), (10, 7)):
        found = verdicts(RUNS, cycles, baselines)
        rows.append(
            [cycles, baselines, *(f"{found[one] / RUNS:.2%}" for one in ("better", "worse"))]
        )
    print(tabulate(rows, ["Cycles", "Baselines", "Called better", "Called worse"]))


def timed(run, *words):
    began = time.perf_counter()
    run(*words)
    return time.perf_counter() - began


def cost(students):
    with tempfile.TemporaryDirectory() as folder:
        run = Run(folder, [])
        event = {"format": "benchmark", "cycles": 2, "rules": {"target": 1}}
        event["bots"] = ["submitted", *BASELINES]
        Path(folder, "event.yaml").write_text(json.dumps(event))
        Path(folder, "class").mkdir()
        for number in range(students):
            Path(folder, "class", f"student{number}.py").write_text(f"{INSTANT}MARK = {number}")
        Path(folder, "late.py").write_text(INSTANT)
        run("import", "class", "--event", "event.yaml")
        seconds = [timed(run, "run", "event.yaml"), timed(run, "gradebook")]
        run("submit", "late.py", "--event", "event.yaml")
        return [*seconds, timed(run, "extend", "event", "--add", "late")]


def costs():
    small, large = cost(30), cost(300)
    names = ("run", "gradebook", "extend --add")
    rows = [
        [name, few, many, many / few] for name, few, many in zip(names, small, large, strict=True)
    ]
    print(tabulate(rows, ["Seconds", "30 students", "300", "Ratio"], floatfmt=".1f"))


if __name__ == "__main__":
    false_verdicts()
    costs()
