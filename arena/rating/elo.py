"""Ratings on the Elo scale, with 95% intervals and an account of what the data cannot say."""

import math
from collections.abc import Collection, Iterable

import numpy as np

from arena.errors import Invalid, NotFound, Remedy, suggest
from arena.rating.fit import Solution, covariance, strengths
from arena.rating.pairs import Floats, batches_of_pairs, wins_and_tables
from arena.rating.ratings import LEVEL, MEAN, MIN_TABLES, Finishes, Fit, Rating
from arena.rating.shrunk import dispersion, posterior
from arena.rating.student import errors_in_95
from arena.records import Finish

ELO = 400 / math.log(10)


def rate(
    finishes: Finishes | Iterable[Finish], anchor: str | None = None, prior: bool = True
) -> list[Rating]:
    return fit_elo(finishes, anchor, prior).ratings


def fit_elo(
    finishes: Finishes | Iterable[Finish],
    anchor: str | None = None,
    prior: float = 1.0,
    selected: bool = False,
    ranged: Collection[str] | None = None,
) -> Fit:
    """The ratings average 1500, unless `anchor` names the bot that is 1500.

    `prior` is each bot's drawn games with a ghost of strength 0. `selected` says that some bots
    went out on their results: each `elo` and its interval then allow for their luck, but the order
    and `is_ahead` are still the plain fit's. With `ranged`, only those bots get intervals, and any
    number can be fitted; that needs a prior.
    """
    if not isinstance(finishes, Finishes):
        finishes = Finishes(finishes)
    bots = sorted(finishes.numbers)
    count = len(bots)
    if not bots:
        return Fit([], lambda one, other: False)
    if anchor is not None and anchor not in bots:
        raise NotFound(f'The anchor "{anchor}" has no results here. {suggest(anchor, bots)}')
    if anchor is None:
        centre = np.full(count, 1 / count)
    else:
        centre = np.zeros(count)
        centre[bots.index(anchor)] = 1
    if ranged is None:
        solution = _dense_solution(finishes, prior, centre)
    else:
        from arena.rating.sparse_fit import solve  # scipy.sparse is slow to import

        wanted = [number for number, bot in enumerate(bots) if bot in ranged]
        solution = solve(finishes, prior, centre, wanted)
    fitted = _Estimate(solution, centre)
    shown = _Estimate(_shrunk(finishes, solution, centre), centre) if selected else fitted
    elo = fitted.elo
    group = solution.groups

    def is_ahead(one: int, other: int) -> bool:
        lead = elo[one] - elo[other]
        return group[one] == group[other] and lead > max(fitted.margin(one, other), LEVEL)

    order = sorted(range(count), key=lambda bot: -round(elo[bot], 6))
    ratings = []
    for bot, below in zip(order, [*order[1:], order[-1]], strict=True):
        margin = shown.margin(bot)
        low, high = shown.elo[bot] - margin, shown.elo[bot] + margin
        extreme = _extreme(solution.won[bot], solution.lost[bot])
        is_anchor = bots[bot] == anchor
        ratings.append(
            Rating(
                bot=bots[bot],
                elo=shown.elo[bot],
                plain=elo[bot],
                low=_finite(low) if extreme >= 0 or is_anchor else None,
                high=_finite(high) if extreme <= 0 or is_anchor else None,
                tables=solution.tables[bot],
                extreme=extreme,
                group=group[bot],
                clear_of_next=is_ahead(bot, below),
            )
        )
    numbers = {bot: number for number, bot in enumerate(bots)}
    return Fit(ratings, lambda one, other: is_ahead(numbers[one], numbers[other]))


def _dense_solution(finishes: Finishes, prior: float, centre: Floats) -> Solution:
    wins, tables = wins_and_tables(finishes)
    if not prior and not (_reach(wins, 0).all() and _reach(wins.T, 0).all()):
        raise Invalid(
            "Some bots never lost to the rest, or never met them, so without the prior their "
            "ratings are not finite.",
            Remedy.KEEP_THE_PRIOR,
        )
    strength = strengths(wins, prior)
    variance = covariance(batches_of_pairs(finishes), wins, strength, prior)
    return Solution(
        strength=strength,
        variance=None if variance is None else _from_centre(variance, centre),
        ranged=range(len(wins)),
        won=wins.sum(axis=1),
        lost=wins.sum(axis=0),
        tables=tables,
        groups=_groups(wins + wins.T),
    )


def _shrunk(finishes: Finishes, plain: Solution, centre: Floats) -> Solution:
    wins, _ = wins_and_tables(finishes)
    strength, variance = posterior(wins / dispersion(batches_of_pairs(finishes), plain.strength))
    return plain._replace(
        strength=strength, variance=_from_centre(variance, centre), ranged=range(len(wins))
    )


def _from_centre(variance: Floats, centre: Floats) -> Floats:
    """The covariance of the bots' differences from the centre."""
    variance = variance - (variance @ centre)[:, None]
    return variance - centre @ variance


class _Estimate:
    """Strengths in Elo, as differences from the `centre`, which weighs the bots."""

    def __init__(self, solution: Solution, centre: Floats) -> None:
        strength = solution.strength
        self.elo: list[float] = (MEAN + ELO * (strength - centre @ strength)).tolist()
        self._variance = solution.variance
        self._rows = {bot: row for row, bot in enumerate(solution.ranged)}
        self._tables = solution.tables

    def margin(self, one: int, other: int | None = None) -> float:
        """Half the interval of a rating, or of its lead over another."""
        variance = self._variance
        bots = [one] if other is None else [one, other]
        least = min(self._tables[bot] for bot in bots)
        if variance is None or least < MIN_TABLES or not all(bot in self._rows for bot in bots):
            return math.inf
        row = self._rows[one]
        square = variance[row, row]
        if other is not None:
            other_row = self._rows[other]
            square += variance[other_row, other_row] - 2 * variance[row, other_row]
        shrink = (least - 1) / least  # the jackknife's usual factor
        return ELO * math.sqrt(max(0.0, shrink * square)) * errors_in_95(least - 1)


def _extreme(won: float, lost: float) -> int:
    """1 for a bot that won all or nearly all, -1 for one that lost so, and otherwise 0."""
    if _next_to_none(lost, won):
        return 1
    if _next_to_none(won, lost):
        return -1
    return 0


def _next_to_none(these: float, those: float) -> bool:
    """Whether a bot's wins, or losses, are too few to bound its rating on that side."""
    return bool(these < 1 - 1e-9 and these < those / 19)


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _reach(links: Floats, start: int) -> Floats:
    """1 for each bot that can be reached from `start`. (scipy's graphs take 0.2 s to import.)"""
    reached = np.zeros(len(links))
    frontier = np.array([start])
    while frontier.size:
        reached[frontier] = 1
        frontier = np.flatnonzero(links[frontier].any(axis=0) & (reached == 0))
    return reached


def _groups(games: Floats) -> list[int]:
    """Each bot's group, from 1. Bots of different groups never met, even through others."""
    group = np.zeros(len(games))
    while not group.all():
        group += _reach(games, int(group.argmin())) * (group.max() + 1)
    return [int(number) for number in group]


def expected_margin(bots: int, seats: int, matches: float, tables: float) -> float | None:
    """Half the interval of a bot that plays so many matches, in a field of equals.

    The share of its rivals that it beats in a match then has a variance of (k + 1) / 12(k - 1), and
    rises by a quarter for each unit of strength.
    """
    if tables < MIN_TABLES:
        return None
    error = 4 * math.sqrt((seats + 1) / (12 * (seats - 1) * matches)) * (bots - 1) / bots
    return ELO * error * errors_in_95(round(tables) - 1)
