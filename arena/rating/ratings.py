"""What goes into a rating and what comes out. It needs no numpy, so any command may import it."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from arena.records import Finish

T = TypeVar("T")
MEAN = 1500.0
MIN_TABLES = 3
LEVEL = 1e-6  # ratings that are closer than this are equal


class Rating(NamedTuple):
    bot: str
    elo: float
    plain: float  # what orders the bots; `elo` differs only where it allows for a cut's luck
    low: float | None  # None where the data sets no bound
    high: float | None
    tables: int
    extreme: int  # 1 if it won all or nearly all, -1 if it lost so, and otherwise 0
    group: int  # bots of different groups never met, even through others
    clear_of_next: bool  # whether the 95% interval of its lead over the next bot excludes 0


class Fit(NamedTuple):
    ratings: list[Rating]  # best first
    is_ahead: Callable[[str, str], bool]  # whether the 95% interval of a lead excludes 0


class Finishes:
    """Many matches' results, in some 20 bytes each. A table may have 64 bots at most."""

    def __init__(self, finishes: Iterable[Finish] = ()) -> None:
        self.numbers: dict[str, int] = {}  # of the bots, in order of appearance
        # By match:
        self.tables = array("q")
        self.sizes = array("B")
        # By seat, with the matches end to end:
        self.bots = array("I")
        self.places = array("B")
        for finish in finishes:
            self.add(finish)

    def add(self, finish: Finish) -> None:
        """A match of fewer than two bots says nothing, and is passed over."""
        if len(finish.bots) > 1:
            numbers = self.numbers
            order = sorted(finish.places)
            self.tables.append(finish.table)
            self.sizes.append(len(order))
            self.bots.extend([numbers.setdefault(bot, len(numbers)) for bot in finish.bots])
            self.places.extend(map(order.index, finish.places))


def is_level(one: float, other: float) -> bool:
    return abs(one - other) < LEVEL


def ranks_with_ties(ordered: Sequence[T], is_tie: Callable[[T, T], bool]) -> list[int]:
    """Such as 1, 2, 2, 4. `is_tie` is asked of each one and the one after it."""
    ranks = list[int]()
    for place, item in enumerate(ordered):
        if place and is_tie(ordered[place - 1], item):
            ranks.append(ranks[-1])
        else:
            ranks.append(place + 1)
    return ranks
