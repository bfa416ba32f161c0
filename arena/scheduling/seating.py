"""Who sits where at a table, so that seats and neighbours even out over an event."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations

from arena.scheduling.stable_random import Group, StableRandom

_TRIES = 30  # random orders; a table of four has only six


class History:
    """The tables so far."""

    def __init__(self, tables: Iterable[Group] = ()) -> None:
        self._met = defaultdict[int, Counter[int]](Counter)  # sparse, for a ladder's thousands
        self.sizes = Counter[tuple[int, int]]()  # (bot, size of table)
        self._before = Counter[tuple[int, int]]()  # (bot, the bot that moves next)
        self._seats = Counter[tuple[int, int]]()  # (bot, seat)
        for table in tables:
            self.add(table)

    def add(self, table: Group) -> None:
        for one, other in permutations(table, 2):
            self._met[one][other] += 1
        self.sizes.update((bot, len(table)) for bot in table)
        self._before.update(_neighbours(table))
        self._seats.update((bot, seat) for seat, bot in enumerate(table))

    def times_met(self, one: int, other: int) -> int:
        return self._met[one][other]

    def meetings(self, bots: int) -> list[list[int]]:
        """How often each of so many bots has met each other."""
        table = [[0] * bots for _ in range(bots)]
        for one, row in enumerate(table):
            for other, times in self._met[one].items():
                if other < bots:
                    row[other] = times
        return table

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
