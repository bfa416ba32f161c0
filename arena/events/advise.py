"""Play a review's rules in the bot itself, and advise only those that gain.

The rules race on the same deals as the bot as it is, and the slower half drops out at each heat.
The best two are then measured on fresh deals, so that the luck which chose them does not count.
"""

import dataclasses
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import count, islice
from statistics import fmean, stdev
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.lineup import Lineup
from arena.pools.quick import QuickPool
from arena.records import DealRecord, Plan, Record
from arena.results.margins import margin_of
from arena.results.review.habits import Advice
from arena.results.review.rules import RuleSet, code_of, in_words
from arena.store.frozen import FrozenCopies

Show = Callable[[str, int, int], None]  # what is being done, and how many deals of how many


class _Heat(NamedTuple):
    deals: float  # for each rule, as a share of the review's
    kept: int
    ends_by: float  # as a share of the time that there is


_HEATS = (_Heat(0.4, kept=4, ends_by=0.25), _Heat(1.0, kept=2, ends_by=0.5))
_FEWEST, _MOST = 2, 6  # times the review's deals, for the measuring
_ERRORS = 5  # standard errors of its gain in the race, at which it is to be measured
_LEAST_DEALS = 30  # below which a range is not to be trusted
_CLOSE = 0.6  # the share of the best rule's gain in the race that a second must have


def with_samples_in_referees(lineup: Lineup, copies: FrozenCopies) -> Lineup:
    """They are the arena's own code, and a process for each would take most of the time."""
    runner = lineup.runner
    for bot in lineup.bots[1:]:
        if bot.origin == "sample":
            copies.copy_from(runner.copies, bot.entrant)
    pool = QuickPool(runner.pool, copies, lambda _: None)
    return dataclasses.replace(lineup, runner=dataclasses.replace(runner, pool=pool))


def advise(
    lineup: Lineup, candidates: Sequence[RuleSet], seed: str, deals: int, seconds: float, show: Show
) -> list[Advice]:
    """For the lineup's first bot, the best first. With too few `seconds`, it plays fewer deals."""
    if not candidates:
        return []
    began = time.monotonic()
    race = _Race(lineup, f"{seed}/advice", show)
    gains: dict[RuleSet, list[float]] = {rules: [] for rules in candidates}
    for heat in _HEATS:
        if len(gains) > 1 or not any(gains.values()):
            race.play("Trying advice", gains, heat.deals * deals, began + heat.ends_by * seconds)
        ahead = sorted(filter(gains.get, gains), key=lambda rules: -fmean(gains[rules]))
        gains = {rules: gains[rules] for rules in ahead[: heat.kept]}
        if not gains:
            return []

    best = next(iter(gains.values()))
    if fmean(best) <= 0 or len(best) < 2:
        return []
    wanted = (_ERRORS * stdev(best) / fmean(best)) ** 2
    fresh: dict[RuleSet, list[float]] = {
        rules: [] for rules, so_far in gains.items() if fmean(so_far) >= _CLOSE * fmean(best)
    }
    race.play(
        "Measuring advice", fresh, min(_MOST * deals, max(_FEWEST * deals, wanted)), began + seconds
    )
    return sorted(_gaining(fresh), key=lambda advice: -advice.gain)


def _gaining(gains: dict[RuleSet, list[float]]) -> Iterator[Advice]:
    for rules, by_deal in gains.items():
        if len(by_deal) >= _LEAST_DEALS:
            found = margin_of(by_deal)
            if found.low and found.high and found.low > 0:
                figures = found.margin, found.low, found.high, len(by_deal)
                yield Advice(in_words(rules), code_of(rules), *figures)


class _Race:
    def __init__(self, lineup: Lineup, seed: str, show: Show) -> None:
        self._lineup = lineup
        self._seed = seed
        self._show = show
        self._heats = count(1)

    def play(
        self, doing: str, gains: dict[RuleSet, list[float]], deals: float, deadline: float
    ) -> None:
        """Add to each rule's gains, deal by deal. One that makes the bot fault is taken out."""
        arms = list(gains)
        deals = math.ceil(max(deals, _LEAST_DEALS))
        played = 0

        def while_in_time(plan: Plan) -> Plan:
            if time.monotonic() > deadline:
                raise TimeoutError
            return plan

        plans = self._plans(f"{self._seed}/{next(self._heats)}", arms, deals)
        with closing(self._lineup.runner.play_in_order(plans, while_in_time)) as outcomes:
            while played < deals:
                try:
                    usual, *advised = (one.record for one in islice(outcomes, 1 + len(arms)))
                except TimeoutError:
                    return
                seat = [one.name for one in usual.seats].index(self._lineup.entrants[0].name)
                for rules, record in zip(arms, advised, strict=True):
                    if seat in record.forfeits and seat not in usual.forfeits:
                        gains.pop(rules, None)
                    elif rules in gains and not usual.forfeits:
                        gains[rules] += _gains(usual, record, seat)
                played += len(usual.deals)
                self._show(doing, min(played, deals), deals)

    def _plans(self, seed: str, arms: Sequence[RuleSet], deals: int) -> Iterator[Plan]:
        """Each table is played as it is, and with each rule. The bot moves on a seat each time."""
        entrants = self._lineup.entrants
        numbers = count(1)
        for table in range(1, deals + 1):
            seat = table % len(entrants)
            first = len(entrants) - seat
            plan = self._lineup.plan(seed, entrants[first:] + entrants[:first], table)
            for advice in (None, *((seat, code_of(rules)) for rules in arms)):
                yield replace(plan, match=next(numbers), advice=advice, log_size=0)


def _gains(usual: Record, advised: Record, seat: int) -> list[float]:
    """In each deal that both matches reached, and so with the same cards."""

    def lead(deal: DealRecord) -> float:
        return (sum(deal.points) - len(deal.points) * deal.points[seat]) / (len(deal.points) - 1)

    return [lead(new) - lead(old) for old, new in zip(usual.deals, advised.deals, strict=False)]
