"""What a user waits for, beside release b8a81c3. `waits.py WORD…` runs only those rows."""

import json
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


def records(run):
    return [json.loads(line) for line in run("export").splitlines()]


def review_and_thinking():
    """The CPU time of a review of 200 of expert's deals, and of its thinking in as many."""
    with event(["sample:expert", *["sample:counter"] * 3], cycles=6) as run:
        run.seconds()
        played = records(run)
        seats = [one["thinking"][one["seats"].index("bot 0")] for one in played]
        thinking = sum(seat["turns"] * seat["mean_ms"] for seat in seats) / 1000
        deals = sum(len(one["deals"]) for one in played)
        if deals < 200:
            raise RuntimeError("Too few deals were played.")
        return cpu_of(run, "review", "bot 0", "--event", "event"), thinking * 200 / deals


def verdicts():
    """Between greedy, and greedy with one weight changed a little."""
    with event([GREEDY, CLOSE]) as run:
        words = ("compare", "1.py", "0.py", "--seed", "1", "--tolerance", "2", "--format", "json")
        quick, its_answer = timed(run, *words, "--quick")
        run.command = [RELEASE]
        run.home = "the release's"
        usual, answer = timed(run, *words)
        if json.loads(answer) != json.loads(its_answer):
            raise RuntimeError(f"The answers differ: {answer} and {its_answer}")
        return usual, quick


def results(arena):
    """Five times."""
    with event([]) as run:
        run.command = [arena]
        run("demo")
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
    "review: its CPU ÷ expert's thinking": (3, review_and_thinking),
    "compare: release ÷ now, with --quick": (3, verdicts),
    "results: release ÷ now": (5, then_and_now(results)),
    "pyzmq: release ÷ now": (5, then_and_now(instant, "zeromq")),
    "stdio: release ÷ now": (5, then_and_now(instant, "stdio")),
    "thinking: all CPU ÷ thinking, in the release": (1, partial(cpu_and_thinking, RELEASE)),
    "thinking: all CPU ÷ thinking, now": (3, partial(cpu_and_thinking, ARENA)),
}

if __name__ == "__main__":
    print_ratios(ROWS)
