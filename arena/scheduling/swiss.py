"""Swiss: each round seats bots that have not met, and have done about equally well."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from arena.scheduling.dice import Dice, Group
from arena.scheduling.grouping import group, table_sizes
from arena.scheduling.seating import History

Bot = TypeVar("Bot", bound=Hashable)


class Score(NamedTuple):
    points: Fraction
    opposition: Fraction  # the tie-break: its opponents' mean points, summed over its tables


def default_rounds(bots: int) -> int:
    """Twice the rounds of a knock-out, and no fewer than honest intervals need."""
    return max(6, 2 * (bots - 1).bit_length())


def pair_round(
    points: Sequence[float], size: int, past: Iterable[Group], dice: Dice
) -> list[Group]:
    """The next round's tables, the leaders' first."""
    history = History(past)
    tables = group(points, table_sizes(len(points), size), history, dice)
    return [history.order(table, dice) for table in tables]


def score(matches: Iterable[tuple[object, Sequence[Bot], Sequence[float]]]) -> dict[Bot, Score]:
    """Each match is (table, bots, places), and gives a bot (k - place) / (k - 1).

    Tied bots share the places that they span, and the matches of one table are averaged.
    """
    tables = defaultdict[object, dict[Bot, list[Fraction]]](dict)
    for table, bots, places in matches:
        for bot, own in zip(bots, places, strict=True) if len(bots) > 1 else ():
            halves = sum((own < other) + (own <= other) for other in places) - 1
            tables[table].setdefault(bot, []).append(Fraction(halves, 2 * (len(bots) - 1)))
    points, opposition = defaultdict[Bot, Fraction](Fraction), defaultdict[Bot, Fraction](Fraction)
    for seated in tables.values():
        for bot, shares in seated.items():
            points[bot] += sum(shares, Fraction()) / len(shares)
    for seated in tables.values():
        total = sum((points[bot] for bot in seated), Fraction())
        for bot in seated:
            opposition[bot] += (total - points[bot]) / (len(seated) - 1)
    return {bot: Score(points[bot], opposition[bot]) for bot in points}
