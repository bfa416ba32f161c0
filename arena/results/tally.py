"""Sums for each bot, gathered one match at a time."""

from collections import defaultdict
from dataclasses import dataclass

from arena.records import Finish, Summary


@dataclass(slots=True)
class Sums:
    matches: int = 0
    wins: int = 0
    places: int = 0
    deals: int = 0
    points: int = 0
    faults: int = 0


class Tally:
    def __init__(self) -> None:
        self.sums = defaultdict[str, Sums](Sums)
        self.finishes: list[Finish] = []
        self.matches = self.deals = self.stalled = 0

    def add_summary(self, summary: Summary, source: object = None) -> None:
        """`source` tells apart the tables of different events."""
        self.deals += summary.deals
        self.stalled += summary.stalled
        for seat in summary.seats:
            sums = self.sums[seat.name]
            sums.deals += summary.deals
            sums.points += seat.total
            sums.faults += seat.faults
        self.add_finish(summary.finish()._replace(table=(source, summary.table)))

    def add_finish(self, finish: Finish) -> None:
        self.matches += 1
        self.finishes.append(finish)
        order = sorted(finish.places)
        for bot, mark in zip(finish.bots, finish.places, strict=True):
            sums, place = self.sums[bot], 1 + order.index(mark)
            sums.matches += 1
            sums.wins += place == 1
            sums.places += place
