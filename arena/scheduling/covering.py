"""Groups of one size in which every pair of bots meets, and each bot plays about as often."""

import numpy as np

Group = tuple[int, ...]


def cover(bots: int, size: int) -> list[Group]:
    """Each group takes the bots that have played least, and of those the ones that meet most."""
    unmet = 1 - np.eye(bots, dtype=np.int64)
    played = np.zeros(bots, dtype=np.int64)
    groups = []
    while unmet.any():
        group: list[int] = []
        merit = unmet.sum(axis=1) - played * bots * bots * size
        for _ in range(size):
            group.append(bot := int(merit.argmax()))
            merit += unmet[bot] * bots
            merit[bot] = np.iinfo(np.int64).min
        unmet[np.ix_(group, group)] = 0
        played[group] += 1
        groups.append(tuple(group))
    return groups
