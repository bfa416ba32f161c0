"""Round-robin: in each cycle, every pair of bots shares a table."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, count
from math import comb

from arena.scheduling.covering import cover
from arena.scheduling.seating import History, mirror
from arena.scheduling.stable_random import Group, StableRandom

_EFFORT = 100_000  # trios looked at in choosing a cycle
_MOST_TRIES = 60
_CHOSEN_CYCLES = 12  # after this many odd cycles, chance mixes the company well enough


def round_robin(bots: int, size: int, rng: StableRandom) -> Iterator[list[Group]]:
    """Cycle after cycle. Each odd one brings new company, and the next one mirrors it."""
    groups = cover(bots, size)
    load = Counter(point for group in groups for point in group)
    tries = min(_MOST_TRIES, _EFFORT // (len(groups) * comb(size, 3)))
    history = History()
    played = Counter[int]()
    trios = Counter[Group]()

    def relabelled() -> list[Group]:
        # The places in the design that have a table more go to the bots that have had fewest.
        points = sorted(rng.shuffled(range(bots)), key=lambda point: -load[point])
        label = dict(zip(points, sorted(range(bots), key=lambda bot: played[bot]), strict=True))
        return [tuple(label[point] for point in group) for group in groups]

    for number in count():
        cycle = relabelled()
        if tries > 1 and number < _CHOSEN_CYCLES:
            if number > 0:  # the first cycle has no earlier company to avoid
                candidates = [cycle] + [relabelled() for _ in range(tries - 1)]
                cycle = min(
                    candidates, key=lambda cycle: sum(trios[trio] for trio in _trios(cycle))
                )
            trios.update(_trios(cycle))
        seated = []
        for group in rng.shuffled(cycle):
            seated.append(history.turn(tuple(rng.shuffled(group))))
            history.add(seated[-1])
            played.update(group)
        yield seated
        yield mirror(seated)


def _trios(cycle: list[Group]) -> Iterator[Group]:
    return (trio for group in cycle for trio in combinations(sorted(group), 3))
