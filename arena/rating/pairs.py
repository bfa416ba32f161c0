"""Break matches into pairs of bots, summed within each table."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.records import Finish

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


class Pairs(NamedTuple):
    """One row for each pair at each table. `first` and `second` are places in `bots`."""

    bots: list[str]
    table: Ints
    first: Ints
    second: Ints
    games: Floats  # a match of k bots counts 1 / (k - 1) for each of its pairs
    won: Floats  # by `first`; a level pair counts half

    def matrix(self, forward: Floats, backward: Floats) -> Floats:
        """Sums `forward` at [first, second] and `backward` at [second, first]."""
        size = len(self.bots)
        ahead = np.bincount(self.first * size + self.second, forward, size * size)
        behind = np.bincount(self.second * size + self.first, backward, size * size)
        return np.asarray(ahead + behind, dtype=np.float64).reshape(size, size)


def split_into_pairs(finishes: Iterable[Finish]) -> Pairs:
    """A match of fewer than two bots says nothing, and is passed over."""
    bot_ids: dict[str, int] = {}
    table_ids: dict[object, int] = {}
    by_size = defaultdict[int, list[float]](list)
    for table, bots, places in finishes:
        if len(bots) > 1:
            row = by_size[len(bots)]
            row.append(table_ids.setdefault(table, len(table_ids)))
            row += [bot_ids.setdefault(bot, len(bot_ids)) for bot in bots]
            row += places

    names = sorted(bot_ids)
    count = len(names)
    by_name = np.argsort([bot_ids[name] for name in names])
    keys, games, won = [np.zeros(0, np.int64)], [np.zeros(0)], [np.zeros(0)]
    for size, flat in by_size.items():
        rows = np.array(flat, dtype=np.float64).reshape(-1, 1 + 2 * size)
        tables = rows[:, :1].astype(np.int64)
        who, place = by_name[rows[:, 1 : 1 + size].astype(np.int64)], rows[:, 1 + size :]
        left, right = np.triu_indices(size, 1)
        one, other = who[:, left], who[:, right]
        lead = np.sign(place[:, right] - place[:, left]) * np.sign(other - one)
        pair = np.minimum(one, other) * count + np.maximum(one, other)
        keys.append((tables * count * count + pair).ravel())
        games.append(np.full(lead.size, 1 / (size - 1)))
        won.append((lead.ravel() + 1) / 2 / (size - 1))

    key, slot = np.unique(np.concatenate(keys), return_inverse=True)
    sums = [np.bincount(slot, np.concatenate(part)).astype(np.float64) for part in (games, won)]
    return Pairs(names, key // count**2, key // count % count, key % count, sums[0], sums[1])
