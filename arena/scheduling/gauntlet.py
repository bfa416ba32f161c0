"""Gauntlet: a challenger sits at every table, and meets each other bot once a cycle."""

from collections.abc import Iterator

from arena.scheduling.grouping import group, table_sizes
from arena.scheduling.seating import History, mirror
from arena.scheduling.stable_random import Group, StableRandom


def gauntlet(bots: int, size: int, challenger: int, rng: StableRandom) -> Iterator[list[Group]]:
    """Cycle after cycle. Each odd one brings new company, and the next one mirrors it."""
    last = bots - 1  # the challenger is worked with as the last bot
    label = {last: challenger, challenger: last}
    sizes = table_sizes(last, size, regulars=1)
    history = History()
    while True:
        cycle = []
        for others in group([0] * last, sizes, history, rng, regulars=1):
            table = history.order([*others, last], rng)
            history.add(table)
            cycle.append(tuple(label.get(bot, bot) for bot in table))
        yield cycle
        yield mirror(cycle)
