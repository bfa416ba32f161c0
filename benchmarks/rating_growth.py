"""Time and memory of rating 200 bots from 100,000 matches, beside 10,000."""

import random
import time
import tracemalloc
from statistics import median

from worlds import World

from arena.rating.elo import rate


def measure(matches):
    world, rng = World(200, seed=1), random.Random(1)
    while len(world.finishes) < matches:
        world.play(tuple(rng.sample(range(200), 4)))
    times = []
    for _ in range(5):
        began = time.perf_counter()
        rate(world.finishes)
        times.append(time.perf_counter() - began)
    tracemalloc.start()
    rate(world.finishes)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return median(times), peak


if __name__ == "__main__":
    (short, small), (long, large) = measure(10_000), measure(100_000)
    print(
        f"time {long / short:.1f}x ({long:.2f} s), memory {large / small:.1f}x ({large >> 20} MB)"
    )
