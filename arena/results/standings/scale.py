"""Where ratings and their intervals fall on one axis, for the terminal's bars and the site's."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from arena.results.standings.rows import Row


class Scale(NamedTuple):
    low: float
    high: float

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Scale":
        bars = [row.deciding() for row in rows]
        values = [
            elo for row in bars for elo in (row.elo, row.elo_low, row.elo_high) if elo is not None
        ]
        low, high = min(values, default=0), max(values, default=0)
        margin = max(5, (high - low) / 16)  # room for the arrow of an open side
        return cls(low - margin, high + margin)

    def at(self, elo: float) -> float:
        """From 0 to 1."""
        return (elo - self.low) / (self.high - self.low)

    def span(self, row: Row) -> tuple[float, float, float]:
        """Its left end, its rating and its right end. An open side runs to the edge."""
        bar = row.deciding()
        ends = (bar.elo_low or -math.inf, bar.elo, bar.elo_high or math.inf)
        left, middle, right = (min(1.0, max(0.0, self.at(elo))) for elo in ends)
        return left, middle, right

    def ticks(self) -> range:
        steps = (5, 10, 25, 50, 100, 250, 500, 1000)
        step = next((step for step in steps if self.high - self.low <= 6 * step), 2500)
        first = math.ceil(self.low / step) * step
        return range(first, int(self.high) + 1, step)
