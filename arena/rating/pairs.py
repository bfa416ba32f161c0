"""Break matches into pairs of bots, summed within each table.

A match of 64 has 2,016 pairs, so they are made a batch at a time, and never all kept.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.rating.ratings import Finishes

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
_BATCH = 100_000  # pairs


class Pairs(NamedTuple):
    """One row for each pair at each table, in order of table. Tables are numbered from 0."""

    table: Ints
    first: Ints  # a bot is its place in the sorted names
    second: Ints
    games: Floats  # a match of k bots counts 1 / (k - 1) for each of its pairs
    won: Floats  # by `first`; a level pair counts half


def batches_of_pairs(finishes: Finishes) -> Iterator[Pairs]:
    """No table is split between two batches."""
    count = len(finishes.numbers)
    by_name = np.argsort([finishes.numbers[name] for name in sorted(finishes.numbers)])
    tables, sizes, bots, places = map(
        np.asarray, (finishes.tables, finishes.sizes, finishes.bots, finishes.places)
    )
    ends, order = np.cumsum(sizes, dtype=np.uint32), np.argsort(tables, kind="stable")
    step = max(1, _BATCH // math.comb(int(sizes.max(initial=2)), 2))
    held: list[NDArray[Any]] = [np.zeros(0, np.int64), np.zeros(0), np.zeros(0)]  # an open table
    for start in range(0, len(order), step):
        matches, parts = order[start : start + step], [held]
        local = np.cumsum(np.diff(tables[matches], prepend=tables[matches[0]]) != 0)
        for size in map(int, np.unique(sizes[matches])):
            alike = sizes[matches] == size
            seats = ends[matches[alike], None].astype(np.int64) - size + np.arange(size)
            parts.append(_split(local[alike], by_name[bots[seats]], places[seats], count))
        keys, games, won = map(np.concatenate, zip(*parts, strict=True))
        key, slot = np.unique(keys, return_inverse=True)
        games, won = (np.bincount(slot, part).astype(np.float64) for part in (games, won))
        table = key // count**2
        following = tables[order[start + step : start + step + 1]]
        cut = np.searchsorted(table, local[-1]) if tables[matches[-1]] in following else len(key)
        held = [key[cut:] % count**2, games[cut:], won[cut:]]
        if cut:
            key, table = key[:cut], table[:cut]
            yield Pairs(table, key // count % count, key % count, games[:cut], won[:cut])


def _split(tables: Ints, who: Ints, place: NDArray[np.uint8], count: int) -> list[NDArray[Any]]:
    """Matches of one size, a row each, as every pair's key, games and wins."""
    size = who.shape[1]
    left, right = np.triu_indices(size, 1)
    one, other = who[:, left], who[:, right]
    lead = np.sign(place[:, right].astype(np.int8) - place[:, left]) * np.sign(other - one)
    keys = (tables[:, None] * count + np.minimum(one, other)) * count + np.maximum(one, other)
    return [keys.ravel(), np.full(lead.size, 1 / (size - 1)), (lead.ravel() + 1) / 2 / (size - 1)]


def wins_and_tables(finishes: Finishes) -> tuple[Floats, list[int]]:
    """What each bot won against each other, and how many tables each sat at."""
    count = len(finishes.numbers)
    wins, tables = np.zeros((count, count)), np.zeros(count, np.int64)
    for pairs in batches_of_pairs(finishes):
        np.add.at(wins, (pairs.first, pairs.second), pairs.won)
        np.add.at(wins, (pairs.second, pairs.first), pairs.games - pairs.won)
        seats = np.unique(np.stack([pairs.first, pairs.second]) + pairs.table * count)
        tables += np.bincount(seats % count, minlength=count)
    return wins.round(12), [int(number) for number in tables]
