"""Sums for each bot, gathered while its matches stream past to be rated."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from arena.records import Finish, Summary


@dataclass
class Sums:
    places: list[int] = field(default_factory=list)
    deals: int = 0
    points: int = 0
    faults: int = 0


class Tally:
    def __init__(self) -> None:
        self.sums = defaultdict[str, Sums](Sums)
        self.matches = self.deals = self.stalled = 0

    def of_summaries(self, summaries: Iterable[Summary], source: object = None) -> Iterator[Finish]:
        """`source` tells apart the tables of different events."""
        for summary in summaries:
            self.deals += summary.deals
            self.stalled += summary.stalled
            for seat in summary.seats:
                sums = self.sums[seat.name]
                sums.deals += summary.deals
                sums.points += seat.total
                sums.faults += seat.faults
            yield from self.of_finishes([summary.finish()._replace(table=(source, summary.table))])

    def of_finishes(self, finishes: Iterable[Finish]) -> Iterator[Finish]:
        for finish in finishes:
            self.matches += 1
            order = sorted(finish.places)
            for bot, mark in zip(finish.bots, finish.places, strict=True):
                self.sums[bot].places.append(1 + order.index(mark))
            yield finish
