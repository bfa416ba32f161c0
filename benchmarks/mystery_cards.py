"""Whether `evaluate` may count unflipped mystery cards at their mean, and what that saves."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

from mystery import effect
from tabulate import tabulate

TABLES = 20_000
PAIRS = (("counter", "greedy"), ("greedy", "random"))

if __name__ == "__main__":
    seats = [(f"sample:{bot}",) + (f"sample:{rival}",) * 3 for bot, rival in PAIRS]
    with ProcessPoolExecutor() as pool:
        effects = pool.map(partial(effect, TABLES), seats)
    rows = [
        (" against ".join(pair), f"{change:+.2f} ± {1.96 * error:.2f}", f"{1 - 1 / ratio:.0%}")
        for pair, (change, error, ratio) in zip(PAIRS, effects, strict=True)
    ]
    print(tabulate(rows, ["Bots", "Change in the margin, 95%", "Deals saved"], "github"))
