"""From the cost of each move to the few habits that matter. It does no I/O."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from msgspec import Struct

from arena.records import CostlyMove
from arena.results.margins import margin_of
from arena.results.review.choices import HABITS, Choice

Deals = Sequence[Sequence[Choice]]
_MOST_HABITS = 5
_LEAST_LOSS = 1.0  # points a deal, for a habit to be worth a sentence
_EXAMPLES = 3
# A situation is named only if its share of the loss passes its share of the chances by so much.
_TELLING = 0.15
_SECOND_FACT = 0.05  # and a second one only if it adds so much to that
_COSTLY = 6.0  # points, for one move to be marked in a replay


class Example(Struct, frozen=True):
    """Its fields are the keys of its JSON."""

    position: str
    played: str
    better: str
    loss: float
    match: int
    deal: int  # these two count from 0
    move: int


class Habit(Struct, frozen=True):
    """Its fields are the keys of its JSON."""

    name: str
    says: str
    loss: float  # these three are in points a deal
    low: float
    high: float
    count: int  # of the moves that showed it
    examples: list[Example]


class Advice(Struct, frozen=True):
    """Its fields are the keys of its JSON."""

    says: str
    code: str  # for the top of `choose`
    gain: float  # these three are in points a deal, as it was played
    low: float
    high: float
    deals: int


class Review(Struct, frozen=True):
    """Its fields are the keys of its JSON."""

    deals: int
    loss: float
    low: float | None
    high: float | None
    habits: list[Habit]  # the costliest first
    advice: list[Advice] = []  # the best first


class _Lapse(NamedTuple):
    """A choice that showed a habit."""

    choice: Choice
    better: str
    loss: float


def review(deals: Deals) -> Review:
    """Each deal is one sample.

    The first habit's cost is what mending it alone would gain. One move can show several, so a
    later habit's is what it would gain once those before it are mended.
    """
    whole = margin_of([sum(_loss(choice) for choice in deal) for deal in deals])
    habits = list[Habit]()
    while len(habits) < _MOST_HABITS:
        mended = [habit.name for habit in habits]
        found = filter(None, (_habit(name, mended, deals) for name in HABITS))
        costliest = max(found, key=lambda habit: habit.loss, default=None)
        if not costliest:
            break
        habits.append(costliest)
    habits.sort(key=lambda habit: -habit.loss)
    return Review(len(deals), whole.margin, whole.low, whole.high, habits)


def costly_moves(deals: Deals, habits: Iterable[Habit]) -> dict[int, list[CostlyMove]]:
    """By match, with the habits' examples. One that had none has an empty list."""
    examples = {(one.match, one.deal, one.move) for habit in habits for one in habit.examples}
    by_match = defaultdict[int, list[CostlyMove]](list)
    for choice in _all(deals):
        costly = by_match[choice.match]
        if _loss(choice) >= _COSTLY or (choice.match, choice.deal, choice.move) in examples:
            best = choice.betters[0]
            place = (choice.seat, choice.deal, choice.move)
            costly.append(CostlyMove(*place, choice.played, best.move, round(best.gain, 1)))
    return dict(by_match)


def _all(deals: Deals) -> Iterable[Choice]:
    return (choice for deal in deals for choice in deal)


def _loss(choice: Choice) -> float:
    return choice.betters[0].gain if choice.betters else 0.0


def _habit(name: str, mended: Sequence[str], deals: Deals) -> Habit | None:
    """None if its cost is small, or within the noise."""
    by_deal = [_lapses(name, mended, deal) for deal in deals]
    cost = margin_of([sum(lapse.loss for lapse in deal) for deal in by_deal])
    if cost.low is None or cost.high is None or cost.low <= 0 or cost.margin < _LEAST_LOSS:
        return None
    lapses = [lapse for deal in by_deal for lapse in deal]
    when = _when(lapses, [choice for choice in _all(deals) if name in choice.chances])
    typical = [lapse for lapse in lapses if lapse.choice.situations.issuperset(when)]
    # Only where the habit's move is the best of all, which is the one that a replay names.
    shown = [one.choice for one in typical if one.better == one.choice.betters[0].move]
    shown.sort(key=lambda choice: -_loss(choice))
    situation = f"mostly when {' and '.join(when)}" if when else "at any point of a deal"
    return Habit(
        name=name,
        says=f"It {HABITS[name]}, {situation}.",
        loss=cost.margin,
        low=cost.low,
        high=cost.high,
        count=len(lapses),
        examples=list(map(_example, shown[:_EXAMPLES])),
    )


def _lapses(name: str, mended: Sequence[str], deal: Sequence[Choice]) -> list[_Lapse]:
    lapses = []
    for choice in deal:
        better = choice.without([*mended, name]) if name in choice.chances else None
        if better and better != choice.without(mended):
            lapses.append(_Lapse(choice, better.move, better.gain - choice.gain_without(mended)))
    return lapses


def _example(choice: Choice) -> Example:
    return Example(
        position=choice.position,
        played=choice.played,
        better=choice.betters[0].move,
        loss=round(_loss(choice), 1),
        match=choice.match,
        deal=choice.deal,
        move=choice.move,
    )


def _when(lapses: Sequence[_Lapse], chances: Sequence[Choice]) -> tuple[str, ...]:
    """The one or two facts that best part its costly choices from its harmless ones."""
    total = sum(lapse.loss for lapse in lapses)
    losses = defaultdict[frozenset[str], float](float)  # few positions differ in their facts
    for lapse in lapses:
        losses[lapse.choice.situations] += lapse.loss / total
    shares = defaultdict[frozenset[str], float](float)
    for choice in chances:
        shares[choice.situations] += 1 / len(chances)

    def merit(facts: tuple[str, ...]) -> float:
        of_loss = sum(loss for held, loss in losses.items() if held.issuperset(facts))
        if of_loss < 0.5:
            return 0.0
        of_chances = sum(share for held, share in shares.items() if held.issuperset(facts))
        return of_loss - of_chances - _SECOND_FACT * (len(facts) - 1)

    seen = sorted(frozenset[str]().union(*losses))
    best = max([*combinations(seen, 1), *combinations(seen, 2)], key=merit)
    return best if merit(best) >= _TELLING else ()
