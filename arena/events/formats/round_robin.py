"""Round-robin: in each cycle, every pair of bots shares a table."""

from collections.abc import Iterator, Sequence

from arena.events.formats.format import FixedFormat, Round, named
from arena.scheduling.covering import cover
from arena.scheduling.gauntlet import gauntlet
from arena.scheduling.round_robin import round_robin
from arena.scheduling.stable_random import Group


class RoundRobin(FixedFormat):
    name = "round-robin"
    takes_newcomers = True
    max_bots = 500

    def table_sizes(self, bots: int) -> list[int]:
        return [len(group) for group in cover(bots, min(bots, self.settings.table_size))]

    def cycles(self, names: Sequence[str]) -> Iterator[list[Group]]:
        return round_robin(len(names), min(len(names), self.settings.table_size), self.rng(0))

    def for_newcomers(self, present: Sequence[str], newcomers: Sequence[str]) -> list[Round]:
        """In each cycle, each of them meets every bot that came before it."""
        rounds: list[list[tuple[str, ...]]] = [[] for _ in range(self.settings.rounds)]
        names = list(present)
        for newcomer in newcomers:
            names.append(newcomer)
            size = min(len(names), self.settings.table_size)
            cycles = gauntlet(len(names), size, len(names) - 1, self.rng(len(names)))
            for tables, cycle in zip(rounds, cycles, strict=False):
                tables += named(cycle, names)
        return list(rounds)
