"""Where the points of a bot's history fall in its chart. They are evenly spaced, not timed."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

from arena.results.standings.scale import Scale

WIDTH, HEIGHT = 1000, 100


class Point(Protocol):
    @property
    def version(self) -> int: ...
    @property
    def elo(self) -> float: ...
    @property
    def low(self) -> float | None: ...
    @property
    def high(self) -> float | None: ...


class Stretch(NamedTuple):
    """One version's."""

    version: int
    left: float  # from 0 to 1
    right: float
    line: str  # these two are an SVG's points
    band: str


def chart(points: Sequence[Point]) -> tuple[Scale, list[Stretch]]:
    elos = [point.elo for point in points]
    scale = Scale(min(elos) - 100, max(elos) + 100)

    def path(places: Sequence[tuple[int, float | None]], unbounded: float) -> list[str]:
        """Each point is a step, so that even a single one shows."""
        heights = [(n, scale.at(unbounded if elo is None else elo)) for n, elo in places]
        return [
            f"{WIDTH * x / len(points):.0f},{HEIGHT * (1 - min(1, max(0, y))):.1f}"
            for n, y in heights
            for x in [n] * (n == heights[0][0]) + [n + 0.5] + [n + 1] * (n == heights[-1][0])
        ]

    stretches = []
    for version, group in groupby(enumerate(points), lambda pair: pair[1].version):
        own = list(group)
        line = path([(n, one.elo) for n, one in own], 0)
        band = path([(n, one.high) for n, one in own], scale.high)
        band += path([(n, one.low) for n, one in own], scale.low)[::-1]
        ends = own[0][0] / len(points), (own[-1][0] + 1) / len(points)
        stretches.append(Stretch(version, *ends, " ".join(line), " ".join(band)))
    return scale, stretches
