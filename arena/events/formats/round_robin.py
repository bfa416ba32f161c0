"""Round-robin: in each cycle, every pair of bots shares a table."""

from collections.abc import Iterator, Sequence

from arena.events.formats.format import FixedFormat
from arena.scheduling.covering import cover
from arena.scheduling.round_robin import round_robin
from arena.scheduling.stable_random import Group


class RoundRobin(FixedFormat):
    name = "round-robin"
    max_bots = 500

    def table_sizes(self, bots: int) -> list[int]:
        return [len(group) for group in cover(bots, min(bots, self.settings.table_size))]

    def cycles(self, names: Sequence[str]) -> Iterator[list[Group]]:
        return round_robin(len(names), min(len(names), self.settings.table_size), self.rng(0))
