"""Knockout: the better half of each table goes through, until one table is left."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from arena.events.formats.format import Format, Next, Round, SoFar, named
from arena.records import rated
from arena.scheduling.grouping import table_sizes
from arena.scheduling.knockout import TableResults, going_through, seed_tables
from arena.scheduling.seating import History, mirror
from arena.scheduling.stable_random import Group
from swoop.rules import MIN_PLAYERS


class Knockout(Format):
    name = "knockout"
    by_tables = True

    @classmethod
    def length_key(cls) -> str:
        return "cycles"

    def table_sizes(self, bots: int) -> list[int]:
        return table_sizes(bots, self.settings.table_size)

    def default_rounds(self, names: Sequence[str]) -> int:
        return 2

    def rounds(self, bots: int) -> int:
        return len(self._bracket(bots))

    def tables(self, bots: int) -> Counter[int]:
        sizes = Counter(chain.from_iterable(self._bracket(bots)))
        return Counter({size: times * self.settings.rounds for size, times in sizes.items()})

    def next(self, so_far: SoFar) -> Next:
        left = self._left(so_far) if so_far.rounds else so_far.names
        names = self.field(left, so_far.disqualified)
        names.sort(key=lambda name: name in self.settings.unranked)  # so the ranked are spread out
        if len(names) < MIN_PLAYERS:
            return Next()
        coming = self._round(names, so_far.rounds + 1)
        matches = sum(self.settings.matches_at(len(seating)) for seating in coming)
        return Next([coming], self.matches(len(names)) - matches)

    def _bracket(self, bots: int) -> list[list[int]]:
        """The sizes of each round's tables."""
        rounds = [self.table_sizes(bots)]
        while len(rounds[-1]) > 1:
            rounds.append(self.table_sizes(sum(map(going_through, rounds[-1]))))
        return rounds

    def _left(self, so_far: SoFar) -> list[str]:
        """Those who came through the last round, as they were seeded. None do from the final."""
        tables = list(so_far.tables(0))
        last = [table for table in tables if table.round == tables[-1].round]
        groups = {frozenset(table.seating) for table in last}
        if len(groups) == 1:
            return []
        results = TableResults()
        for summary in rated(so_far.summaries(last[0].first_match - 1), so_far.disqualified):
            results.add(summary)
        unranked = self.settings.unranked
        through = set[str]()
        for group in groups:
            order = results.order(last[0].round, [name for name in so_far.names if name in group])
            order.sort(key=lambda name: (name in so_far.disqualified, name in unranked))  # last
            through.update(order[: going_through(len(group))])
        return [name for name in so_far.names if name in through]

    def _round(self, names: Sequence[str], number: int) -> Round:
        groups = seed_tables(self.table_sizes(len(names)))
        rng = self.rng(number)
        history = History()
        seated: list[Group] = []
        for cycle in range(self.settings.rounds):
            if cycle % 2:
                tables = mirror(seated[-len(groups) :])
            else:
                tables = [history.turn(tuple(rng.shuffled(group))) for group in groups]
            for table in tables:
                history.add(table)
            seated += tables
        return named(seated, names)
