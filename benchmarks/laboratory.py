"""The compiled engine and `evaluate` beside their peers. It takes the peers' Python."""

import os
import time
from functools import partial
from statistics import median

import numpy as np
from peers import repeat
from runs import event, ratio_cells
from speed import peer
from tabulate import tabulate

from swoop import evaluate, fast, rl

GAMES = 1024
ROUNDS = 5
STATE = fast.new_state(4)
RNG = fast.make_rng(1)


@fast.njit
def playouts(state, rng):
    moves = np.empty(fast.MOST_MOVES, np.int64)
    decisions = 0
    for _ in range(1000):
        fast.deal(state, rng)
        while not fast.is_over(state):
            fast.step(state, moves[fast.below(rng, fast.legal(state, moves))])
            decisions += 1
    return decisions


@fast.njit
def random_actions(states, rng):
    moves = np.empty(fast.MOST_MOVES, np.int64)
    actions = np.empty(len(states), np.int64)
    for game in range(len(states)):
        actions[game] = moves[fast.below(rng, fast.legal(states[game], moves))]
    return actions


def batch_steps():
    batch = rl.Batch(GAMES, seed=1)
    random_actions(batch.states, RNG)

    def step():
        batch.step(random_actions(batch.states, RNG))
        return GAMES

    return repeat(step)


def evaluated():
    began = time.perf_counter()
    evaluation = evaluate("sample:greedy", ["sample:greedy"] * 3, tables=1000, progress=False)
    return evaluation.deals / (time.perf_counter() - began)


def compared():
    """Two equal bots, with no tolerance, so that it plays to its cap."""
    with event([]) as run:
        flags = ("--tolerance", "0", "--max-matches", "200")
        began = time.perf_counter()
        run("compare", "sample:greedy", "sample:greedy", *flags)
        seconds = time.perf_counter() - began
        return run("export", "compare").count('"first"') / seconds


def row(names, ours, theirs):
    figures = [(ours(), theirs()) for _ in range(ROUNDS)]
    medians = [f"{median(column):,.0f}" for column in zip(*figures, strict=True)]
    return *names, *medians, *ratio_cells(figures, digits=1)


def main():
    rows = [row(("`evaluate`, deals", "`arena compare`"), evaluated, compared)]
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    playouts(STATE, RNG)
    for names, ours, theirs in (
        (
            ("random playouts", "open_spiel"),
            partial(repeat, partial(playouts, STATE, RNG)),
            ("open_spiel", "legal_actions"),
        ),
        (("`Batch`", "open_spiel, with observations"), batch_steps, ("open_spiel_observed",)),
        (("`Batch`", "pgx"), batch_steps, ("pgx", GAMES)),
    ):
        rows.append(row(names, ours, partial(peer, *theirs)))
    print(tabulate(rows, ["Measure", "Beside", "Ours", "Theirs", "Ratio", "Range"], "github"))


if __name__ == "__main__":
    main()
