"""What goes into a rating and what comes out. It needs no numpy, so any command may import it."""

from typing import NamedTuple

MEAN = 1500.0
MIN_TABLES = 3


class Rating(NamedTuple):
    bot: str
    elo: float
    low: float | None  # None where the data sets no bound
    high: float | None
    tables: int
    extreme: int  # 1 if it won all or nearly all, -1 if it lost so, and otherwise 0
    group: int  # bots of different groups never met, even through others
    clear_of_next: bool  # whether the 95% interval of its lead over the next bot excludes 0
