"""Swiss: each round seats bots that have not met, and have done about equally well."""

from collections.abc import Sequence

from arena.scheduling.grouping import group, table_sizes
from arena.scheduling.seating import History
from arena.scheduling.stable_random import Group, StableRandom


def default_rounds(bots: int) -> int:
    """Twice the rounds of a knock-out, and no fewer than honest intervals need."""
    return max(6, 2 * (bots - 1).bit_length())


def pair_round(
    points: Sequence[float], size: int, history: History, rng: StableRandom
) -> list[Group]:
    """The next round's tables, the leaders' first."""
    tables = group(points, table_sizes(len(points), size), history, rng)
    return [history.order(table, rng) for table in tables]
