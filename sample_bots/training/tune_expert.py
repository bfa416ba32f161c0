"""Make the weights of sample:expert, by the cross-entropy method in self-play. It takes minutes."""

import numpy as np
from numpy.typing import NDArray

from swoop import Rules, fast

Floats = NDArray[np.float64]
GENERATIONS, TRIES, KEPT, DEALS = 50, 48, 10, 3000


@fast.njit
def lead(state: NDArray[np.int16], ours: Floats, theirs: Floats, seed: int) -> float:
    """The mean margin of seat 0."""
    rng = fast.make_rng(seed)
    total = 0.0
    for _ in range(DEALS):
        fast.deal(state, rng)
        while not fast.is_over(state):
            fast.step(state, fast.choose(state, theirs if fast.seat_to_move(state) else ours))
        total += fast.margin(state, 0)
    return total / DEALS


def tune(rules: Rules) -> Floats:
    state = fast.new_state(4, rules)
    rng = np.random.default_rng(1)
    best = fast.WEIGHTS.copy()
    spread = np.array([5.0] * 14 + [15] * 14 + [3, 3, 8, 1, 5, 10, 0.5, 5, 2, 8])
    for generation in range(GENERATIONS):
        tries = rng.normal(best, spread * 0.97**generation, (TRIES, len(best)))
        leads = [lead(state, weights, best, generation) for weights in tries]  # on the same deals
        best = tries[np.argsort(leads)[-KEPT:]].mean(axis=0)
    print(f"# {lead(state, best, fast.WEIGHTS, GENERATIONS):+.1f} points a deal on the start")
    return best


if __name__ == "__main__":
    for preset in ("classic", "open"):
        print(preset, *(f"{weight:.1f}" for weight in tune(Rules.preset(preset))), flush=True)
