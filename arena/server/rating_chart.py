"""Where the points of a bot's history fall in its chart. They are evenly spaced, not timed."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from arena.results.standings.scale import Scale
from arena.store.ladder import RatingPoint

WIDTH, HEIGHT = 1000, 100


class Stretch(NamedTuple):
    """One version's."""

    version: int
    left: float  # from 0 to 1
    right: float
    line: str  # these two are an SVG's points
    band: str


def chart(points: Sequence[RatingPoint]) -> tuple[Scale, list[Stretch]]:
    elos = [point.elo for point in points]
    scale = Scale(min(elos) - 100, max(elos) + 100)

    def path(places: Sequence[tuple[int, float | None]], unbounded: float) -> list[str]:
        """Each point is a step, so that even a single one shows."""
        corners = []
        for number, elo in places:
            height = min(1, max(0, scale.at(unbounded if elo is None else elo)))
            across = [number + 0.5]
            if number == places[0][0]:
                across.insert(0, number)
            if number == places[-1][0]:
                across.append(number + 1)
            for x in across:
                corners.append(f"{WIDTH * x / len(points):.0f},{HEIGHT * (1 - height):.1f}")
        return corners

    stretches = []
    for version, group in groupby(enumerate(points), lambda pair: pair[1].version):
        own = list(group)
        line = path([(n, one.elo) for n, one in own], 0)
        band = path([(n, one.high) for n, one in own], scale.high)
        band += path([(n, one.low) for n, one in own], scale.low)[::-1]
        left = own[0][0] / len(points)
        right = (own[-1][0] + 1) / len(points)
        stretches.append(Stretch(version, left, right, " ".join(line), " ".join(band)))
    return scale, stretches
