"""Who sits where at a table, so that seats and neighbours even out over an event."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations

from arena.scheduling.stable_random import Group, StableRandom

_TRIES = 30  # random orders; a table of four has only six


class History:
    """The tables so far."""

    def __init__(self, tables: Iterable[Group] = ()) -> None:
        self._met: list[list[int]] = []
        self.sizes = Counter[tuple[int, int]]()  # (bot, size of table)
        self._before = Counter[tuple[int, int]]()  # (bot, the bot that moves next)
        self._seats = Counter[tuple[int, int]]()  # (bot, seat)
        for table in tables:
            self.add(table)

    def add(self, table: Group) -> None:
        met = self.meetings(max(table, default=0) + 1)
        for one, other in permutations(table, 2):
            met[one][other] += 1
        self.sizes.update((bot, len(table)) for bot in table)
        self._before.update(_neighbours(table))
        self._seats.update((bot, seat) for seat, bot in enumerate(table))

    def meetings(self, bots: int) -> list[list[int]]:
        """How often each has met each other, for at least so many bots. It is not a copy."""
        more = bots - len(self._met)
        if more > 0:
            for row in self._met:
                row += [0] * more
            self._met += ([0] * bots for _ in range(more))
        return self._met

    def order(self, bots: Sequence[int], rng: StableRandom) -> Group:
        """Seat them so that each follows a bot that it has more often led, and in a rare seat."""

        def imbalance(table: Group) -> int:
            return sum(self._before[a, b] - self._before[b, a] for a, b in _neighbours(table))

        orders = [tuple(rng.shuffled(bots)) for _ in range(_TRIES)]
        return self.turn(min(orders, key=imbalance))

    def turn(self, table: Group) -> Group:
        """The same neighbours, turned so that the bots have the seats that they have had least."""
        return min(
            (table[step:] + table[:step] for step in range(len(table))),
            key=lambda turned: sum(self._seats[bot, seat] for seat, bot in enumerate(turned)),
        )


def _neighbours(table: Group) -> Iterable[tuple[int, int]]:
    return zip(table, table[1:] + table[:1], strict=True)


def mirror(cycle: Iterable[Group]) -> list[Group]:
    """Whoever moved just before a bot now moves just after it."""
    return [table[::-1] for table in cycle]
