"""Round-robin: in each cycle, every pair of bots shares a table."""

from collections.abc import Iterator

from arena.scheduling.covering import Group, cover
from arena.scheduling.dice import Dice


def round_robin(bots: int, size: int, dice: Dice) -> Iterator[list[Group]]:
    """Cycle after cycle. Each even one mirrors the last, since who moves before you matters."""
    groups = cover(bots, size)
    while True:
        label = dice.shuffled(range(bots))
        cycle = [tuple(dice.shuffled(label[bot] for bot in group)) for group in groups]
        yield cycle
        yield [seating[::-1] for seating in cycle]
