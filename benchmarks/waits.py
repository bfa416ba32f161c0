"""What a user waits for, beside release 6754e08. `waits.py WORD…` runs only those rows."""

import os
import resource
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from runs import ARENA, INSTANT, event, pair, print_ratios

from arena.sandbox.linux import prctl

ROOT = Path(__file__).parents[1]
RELEASE = str(ROOT / ".venv/release/bin/arena")
GREEDY = (ROOT / "sample_bots/greedy.py").read_text()
CLOSE = GREEDY.replace("2 * move.face_up", "3 * move.face_up")
THINKER = "import time" + INSTANT.replace(
    "        for move",
    "        until = time.perf_counter() + 0.001\n"
    "        while time.perf_counter() < until:\n            pass\n        for move",
)


def timed(run, *words):
    began = time.perf_counter()
    output = run(*words)
    return time.perf_counter() - began, output


def cpu_of(run, *words):
    prctl(36, 1)  # PR_SET_CHILD_SUBREAPER, so that a process that outlives its parent counts
    before = cpu_of_children()
    run(*words)
    return cpu_of_children() - before


def cpu_of_children():
    with suppress(ChildProcessError):
        while os.wait():
            pass
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def review(arena):
    """Its CPU time, for the starter. The first compiles the engine."""
    with event([]) as run:
        run.command = [arena]
        run("new", "ada")
        run("review", "ada", "--deals", "3")
        return cpu_of(run, "review", "ada", "--seed", "1")


def verdict(arena):
    """Between greedy, and greedy with one weight changed a little."""
    with event([GREEDY, CLOSE]) as run:
        run.command = [arena]
        return timed(run, "compare", "1.py", "0.py", "--seed", "1", "--tolerance", "2", "--quick")[
            0
        ]


def results(arena):
    """Five times."""
    with event([]) as run:
        run.command = [arena]
        run("run", ROOT.resolve() / "tests/releases/demo.yaml")
        return sum(timed(run, "results")[0] for _ in range(5))


def instant(arena, transport):
    with event([INSTANT] * 4, cycles=25, transport=transport) as run:
        run.command = [arena]
        taken = run.seconds()
        if not run.decisions():
            raise RuntimeError("No move was made.")
        return taken


def cpu_and_thinking(arena):
    with event([THINKER] * 4, cycles=10) as run:
        run.command = [arena]
        return cpu_of(run, "run", "event.yaml"), run.decisions() / 1000


def then_and_now(measure, *arguments):
    return pair(partial(measure, RELEASE, *arguments), partial(measure, ARENA, *arguments))


ROWS = {
    "review, in CPU time: release ÷ now": (3, then_and_now(review)),
    "compare --quick: release ÷ now": (3, then_and_now(verdict)),
    "results: release ÷ now": (5, then_and_now(results)),
    "pyzmq: release ÷ now": (5, then_and_now(instant, "zeromq")),
    "stdio: release ÷ now": (5, then_and_now(instant, "stdio")),
    "thinking: all CPU ÷ thinking, in the release": (1, partial(cpu_and_thinking, RELEASE)),
    "thinking: all CPU ÷ thinking, now": (3, partial(cpu_and_thinking, ARENA)),
}

if __name__ == "__main__":
    print_ratios(ROWS)
