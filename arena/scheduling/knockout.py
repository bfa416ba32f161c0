"""Knockout: who sits at which table, and how a table's own results order it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle

from arena.records import Summary
from arena.scheduling.stable_random import Group


def going_through(seats: int) -> int:
    return (seats + 1) // 2


def seed_tables(sizes: Sequence[int]) -> list[Group]:
    """Deal the seeds, from 0, back and forth over tables of these sizes.

    The top seeds get the tables of an odd size, of which more than half go through. The places that
    go through are dealt first, so if the seeding is right, no bot goes out before a worse one.
    """
    sizes = sorted(sizes, key=lambda size: -(size % 2))
    tables: list[list[int]] = [[] for _ in sizes]
    turns = cycle([*range(len(sizes)), *reversed(range(len(sizes)))])
    places_through = [going_through(size) for size in sizes]
    seed = 0
    for room in (places_through, sizes):
        while seed < sum(room):
            table = next(turns)
            if len(tables[table]) < room[table]:
                tables[table].append(seed)
                seed += 1
    return list(map(tuple, tables))


@dataclass
class TableResult:
    """How one bot did, over its matches of one round."""

    matches: int = 0
    beaten: Fraction = Fraction(0)
    excess: Fraction = Fraction(0)  # its points above the mean of the table

    @property
    def share(self) -> Fraction:
        """The share of its rivals that it finished ahead of."""
        return self.beaten / max(1, self.matches)


class TableResults:
    def __init__(self) -> None:
        self._results = defaultdict[tuple[int, str], TableResult](TableResult)

    def add(self, summary: Summary) -> None:
        """A forfeit counts as the table's worst total, since the referee made its moves."""
        seats = summary.seats
        worst = max(seat.total for seat in seats)
        totals = [worst if seat.forfeit else seat.total for seat in seats]
        for seat, total in zip(seats, totals, strict=True):
            behind = sum(other.place > seat.place for other in seats)
            level = sum(other.place == seat.place for other in seats) - 1
            halves = 2 * behind + level
            result = self._results[summary.round, seat.name]
            result.matches += 1
            result.beaten += Fraction(halves, 2 * (len(seats) - 1))
            result.excess += total - Fraction(sum(totals), len(seats))

    def of(self, round_number: int, bot: str) -> TableResult:
        return self._results.get((round_number, bot), TableResult())

    def order(self, round_number: int, seeded: Sequence[str]) -> list[str]:
        """By the share of rivals beaten, then by fewer points, and then as they were seeded."""
        results = {bot: self.of(round_number, bot) for bot in seeded}
        return sorted(seeded, key=lambda bot: (-results[bot].share, results[bot].excess))
