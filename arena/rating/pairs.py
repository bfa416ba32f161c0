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
    """No table is split between two batches.

    A pair at a table is known by one key: (table * bots + first) * bots + second.
    """
    count = len(finishes.numbers)
    by_name = np.argsort([finishes.numbers[name] for name in sorted(finishes.numbers)])
    tables = np.asarray(finishes.tables)
    sizes = np.asarray(finishes.sizes)
    bots = np.asarray(finishes.bots)
    places = np.asarray(finishes.places)
    ends = np.cumsum(sizes, dtype=np.uint32)  # of each match's seats
    order = np.argsort(tables, kind="stable")
    step = max(1, _BATCH // math.comb(int(sizes.max(initial=2)), 2))
    # The keys, games and wins of a table whose matches go on into the next batch.
    carried: list[NDArray[Any]] = [np.zeros(0, np.int64), np.zeros(0), np.zeros(0)]
    for start in range(0, len(order), step):
        matches = order[start : start + step]
        # Each match's table, numbered from 0 within this batch.
        local = np.cumsum(np.diff(tables[matches], prepend=tables[matches[0]]) != 0)
        parts = [carried]
        for size in map(int, np.unique(sizes[matches])):
            alike = sizes[matches] == size
            seats = ends[matches[alike], None].astype(np.int64) - size + np.arange(size)
            parts.append(_split(local[alike], by_name[bots[seats]], places[seats], count))

        all_keys, games, won = map(np.concatenate, zip(*parts, strict=True))
        keys, slots = np.unique(all_keys, return_inverse=True)
        games = np.bincount(slots, games).astype(np.float64)
        won = np.bincount(slots, won).astype(np.float64)
        table = keys // count**2

        next_match = order[start + step : start + step + 1]  # empty after the last batch
        last_table_goes_on = tables[matches[-1]] in tables[next_match]
        cut = np.searchsorted(table, local[-1]) if last_table_goes_on else len(keys)
        carried = [keys[cut:] % count**2, games[cut:], won[cut:]]
        if cut:
            yield Pairs(
                table=table[:cut],
                first=keys[:cut] // count % count,
                second=keys[:cut] % count,
                games=games[:cut],
                won=won[:cut],
            )


def _split(tables: Ints, bots: Ints, places: NDArray[np.uint8], count: int) -> list[NDArray[Any]]:
    """Matches of one size, a row each, as every pair's key, games and wins."""
    size = bots.shape[1]
    left, right = np.triu_indices(size, 1)
    left_bot, right_bot = bots[:, left], bots[:, right]
    left_lead = np.sign(places[:, right].astype(np.int8) - places[:, left])
    first_lead = left_lead * np.sign(right_bot - left_bot)  # 1 for a win, 0 level, -1 for a loss
    first = np.minimum(left_bot, right_bot)
    second = np.maximum(left_bot, right_bot)
    keys = (tables[:, None] * count + first) * count + second
    games = np.full(first_lead.size, 1 / (size - 1))
    won = (first_lead.ravel() + 1) / 2 / (size - 1)
    return [keys.ravel(), games, won]


def wins_and_tables(finishes: Finishes) -> tuple[Floats, list[int]]:
    """What each bot won against each other, and how many tables each sat at."""
    count = len(finishes.numbers)
    wins = np.zeros((count, count))
    tables = np.zeros(count, np.int64)
    for pairs in batches_of_pairs(finishes):
        np.add.at(wins, (pairs.first, pairs.second), pairs.won)
        np.add.at(wins, (pairs.second, pairs.first), pairs.games - pairs.won)
        tables += tables_of_each(pairs, count)
    return wins.round(12), [int(number) for number in tables]


def tables_of_each(pairs: Pairs, count: int) -> Ints:
    """How many of these tables each of so many bots sat at."""
    seats = np.unique(np.stack([pairs.first, pairs.second]) + pairs.table * count)
    return np.bincount(seats % count, minlength=count)
