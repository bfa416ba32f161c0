"""How much `arena tune` gains beside Optuna's TPE and CMA-ES, and how often it claims a false gain.

Each tunes the weights of `fast.choose` in 1,000 matches to 500. The matches are played in the
compiled engine, so that hundreds of runs take minutes; `tuning.py speed` times the command itself.
"""

import json
import sys
import time
from collections import deque
from statistics import fmean, stdev

import cma
import numba
import numpy as np
import optuna
from runs import INSTANT, event, ratio_cells
from tabulate import tabulate

from arena.rating.sequential import judge
from arena.scheduling.spsa import Spsa
from swoop import fast
from swoop.params import Param

TABLES, RUNS, SEATS = 250, 6, 4
START = fast.WEIGHTS
STATE = fast.new_state(SEATS)
REACH = [5 if at in (28, 31, 34, 36) else 10 if 1 <= at <= 13 else 40 for at in range(38)]
PROBLEMS = {
    "6 weights": {0: (0, 50), 28: (-5, 10), 29: (0, 20), 30: (0, 60), 33: (-20, 60), 36: (-10, 5)},
    "38 weights": {at: (START[at] - REACH[at], START[at] + REACH[at]) for at in range(38)},
}


@numba.njit
def table(state, weights, salts, seed):
    """Each bot's points a deal, over the deals that all four matches reached.

    A bot with a salt makes one move in twenty at random, by a generator of its own.
    """
    points, shared = np.zeros((200, SEATS)), 200
    moves = np.empty(fast.MOST_MOVES, np.int64)
    for turn in range(SEATS):
        cards, totals, deals = fast.make_rng(seed), np.zeros(SEATS), 0
        own = [fast.make_rng(seed + salt) for salt in salts]
        while totals.max() < 500:
            fast.deal(state, cards)
            while not fast.is_over(state):
                bot = (fast.seat_to_move(state) + turn) % SEATS
                if salts[bot] and not fast.below(own[bot], 20):
                    fast.step(state, moves[fast.below(own[bot], fast.legal(state, moves))])
                else:
                    fast.step(state, fast.choose(state, weights[bot]))
            for seat in range(SEATS):
                totals[seat] += fast.points(state, seat)
                points[deals, (seat + turn) % SEATS] += fast.points(state, seat)
            deals += 1
        shared = min(shared, deals)
    return points[:shared].sum(0) / shared / SEATS


def play(bots, rng, salts=(0,) * SEATS):
    return table(STATE, np.array(bots), np.array(salts), rng.integers(1 << 60))


def lead(weights, tables, rng):
    """Over three of the start."""
    costs = np.mean([play([weights, START, START, START], rng) for _ in range(tables)], 0)
    return costs[1:].mean() - costs[0]


def weights_of(ranges, values):
    weights = START.copy()
    weights[list(ranges)] = list(values)
    return weights


def search(params, seed, costs_of):
    """As events/tune.py runs it, with its lag and its seatings."""
    spsa, in_play = Spsa(params, TABLES, seed), deque()
    for number in range(TABLES + spsa.lag):
        if number >= spsa.lag:
            pairs, costs = in_play.popleft()
            spsa.learn(pairs, [costs[1] - costs[0], costs[3] - costs[2]])
        if number < TABLES:
            pairs = [spsa.next_pair(), spsa.next_pair()]
            tries = [side for pair in pairs for side in (pair.plus, pair.minus)]
            seating = spsa.seating(SEATS)
            in_play.append((pairs, costs_of([tries[at] for at in seating])[np.argsort(seating)]))
    return spsa.answer()


def ours(ranges, seed):
    rng = np.random.default_rng(seed)
    params = {str(at): Param(float(START[at]), *ends) for at, ends in ranges.items()}

    def costs_of(tries):
        return play([weights_of(ranges, values.values()) for values in tries], rng)

    return weights_of(ranges, search(params, seed, costs_of).values())


def tpe(ranges, seed):
    """Three tables against the start for each trial."""
    rng = np.random.default_rng(seed)

    def objective(trial):
        values = [trial.suggest_float(str(at), *ends) for at, ends in ranges.items()]
        return lead(weights_of(ranges, values), 3, rng)

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.enqueue_trial({str(at): START[at] for at in ranges})
    study.optimize(objective, n_trials=TABLES // 3)
    return weights_of(ranges, [study.best_params[str(at)] for at in ranges])


def cma_es(ranges, seed):
    """Four candidates at each table, and four tables to a generation."""
    rng = np.random.default_rng(seed)
    low, high = np.array(list(ranges.values()), float).T
    options = {"bounds": [0, 1], "popsize": 16, "seed": seed + 1, "verbose": -9}
    strategy = cma.CMAEvolutionStrategy((START[list(ranges)] - low) / (high - low), 0.15, options)
    for _ in range(TABLES // 4):
        points = strategy.ask()
        bots = [weights_of(ranges, low + (high - low) * point) for point in points]
        costs = [play(bots[at : at + SEATS], rng) for at in range(0, 16, SEATS)]
        strategy.tell(points, [cost - one.mean() for one in costs for cost in one])
    return weights_of(ranges, low + (high - low) * strategy.result.xfavorite)


def gains():
    optuna.logging.disable_default_handler()
    rows = []
    for name, tuner in {"`arena tune`": ours, "CMA-ES": cma_es, "Optuna's TPE": tpe}.items():
        rows.append([name])
        for ranges in PROBLEMS.values():
            found = [
                lead(tuner(ranges, seed), 600, np.random.default_rng(1000 + seed))
                for seed in range(RUNS)
            ]
            rows[-1].append(f"{fmean(found):+.2f} ± {stdev(found) / RUNS**0.5:.2f}")
    print(tabulate(rows, ["Tuner", *PROBLEMS], "github"))


def false_verdicts(runs=100):
    """The one parameter only reseeds the bot's random moves."""
    better = 0
    for seed in range(runs):
        rng = np.random.default_rng(seed)

        def costs_of(tries, rng=rng):
            return play([START] * SEATS, rng, [values["salt"] for values in tries])

        answer = search({"salt": Param(500, 1, 1000, integer=True)}, seed, costs_of)
        margins = []
        while len(margins) < TABLES and judge(margins, 1.0).verdict == "undecided":
            costs = costs_of([answer, *[{"salt": 500}] * 3])
            margins.append(costs[1:].mean() - costs[0])
        better += judge(margins, 1.0).verdict == "better"
    print(f'"Better" in {better} of {runs} runs.')


def speed(matches=400):
    """Matches a second, over those of `arena run`. The verdict's matches count too."""
    figures = []
    for _ in range(3):
        with event([INSTANT] * 4, cycles=matches // 4) as run:
            (run.folder / "ada").mkdir()
            (run.folder / "ada/bot.py").write_text(INSTANT)
            (run.folder / "ada/bot.yaml").write_text("params: {idle: {value: 0, min: 0, max: 1}}")
            began = time.perf_counter()
            run("tune", "ada", "--matches", str(matches))
            seconds = time.perf_counter() - began
            more = json.loads(run("matches", "--event", "tune", "--format", "json"))["matches"]
            figures.append(((matches + len(more)) / seconds, matches / run.seconds()))
    print("tune ÷ run, in matches a second:", *ratio_cells(figures))


if __name__ == "__main__":
    for part in sys.argv[1:] or ("gains", "false_verdicts", "speed"):
        {"gains": gains, "false_verdicts": false_verdicts, "speed": speed}[part]()
