"""Sums for each bot, gathered one match at a time."""

from collections import defaultdict
from dataclasses import dataclass

from arena.rating.ratings import Finishes
from arena.records import Finish, Summary


@dataclass(slots=True)
class Sums:
    matches: int = 0
    wins: int = 0
    draws: int = 0
    places: int = 0
    faults: int = 0
    forfeits: int = 0
    deals: int = 0  # these two leave out forfeited matches, whose moves were the referee's
    points: int = 0


class Tally:
    def __init__(self) -> None:
        self.sums = defaultdict[str, Sums](Sums)
        self.finishes = Finishes()
        self.matches = self.deals = self.stalled = 0

    def add_summary(self, summary: Summary, source: int = 0) -> None:
        """`source` tells apart the tables of different events."""
        self.matches += 1
        self.deals += summary.deals
        self.stalled += summary.stalled
        self.finishes.add(summary.finish()._replace(table=source << 32 | summary.table))
        is_draw = summary.is_draw
        for seat in summary.seats:
            sums = self.sums[seat.name]
            sums.matches += 1
            sums.places += summary.shown_place(seat)
            sums.faults += seat.faults
            if seat.forfeit:
                sums.forfeits += 1
            else:
                if is_draw:
                    sums.draws += 1
                elif seat.place == 1:
                    sums.wins += 1
                sums.deals += summary.deals
                sums.points += seat.total

    def add_finish(self, finish: Finish) -> None:
        """For a match of which only the places are known."""
        self.matches += 1
        self.finishes.add(finish)
        order = sorted(finish.places)
        is_draw = order[0] == order[-1]
        for bot, mark in zip(finish.bots, finish.places, strict=True):
            sums = self.sums[bot]
            place = 1 + order.index(mark)
            sums.matches += 1
            if is_draw:
                sums.draws += 1
            elif place == 1:
                sums.wins += 1
            sums.places += place
