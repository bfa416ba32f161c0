"""The result of comparing two bots; and why, from where their points went and where they parted."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec import Struct

from arena.errors import printable
from arena.rating.ratings import MEAN
from arena.rating.sequential import Estimate, Verdict, judge
from arena.records import DealRecord, Fault, Record, Summary
from arena.results.replay.playback import frames, moment_at
from swoop import Cards, Rank, Rules

_KINDS = ("swoop cards", "mystery cards", "face-up cards", "hand")
_FORFEITS = "forfeits"
_SHOWN = 3


class Parting(Struct, frozen=True):
    """A deal's first position at which the two bots chose differently with the same cards."""

    match: int  # the new bot's
    deal: int  # these two count from 0
    move: int
    position: str
    new_move: str
    old_move: str
    new_points: int  # that each then took in the deal
    old_points: int


class Why(Struct, frozen=True):
    """Its fields are the keys of its JSON."""

    points: dict[str, dict[str, float]]  # a deal, by bot and then by kind of card
    deals: int  # that both played from the same seat
    parted: int  # of those, how many went another way
    worst: list[Parting]  # for the new bot
    best: list[Parting]


class Reasons:
    def __init__(self, new: str, old: str) -> None:
        self._new = new
        self._points = {new: defaultdict[str, float](float), old: defaultdict[str, float](float)}
        self._matches = self._deals = self._parted = 0
        self._kept: list[Parting] = []  # the worst few for the new bot, and then the best few

    def add(self, one: Record, other: Record) -> None:
        """Two matches with the same cards, in which the two bots have each other's seats."""
        for record in (one, other):
            self._count_points(record)
        self._deals += min(len(one.deals), len(other.deals))
        partings = list(self._partings(one, other))
        self._parted += len(partings)
        by_position = {parting.position: parting for parting in [*partings, *self._kept]}
        self._kept = sorted(by_position.values(), key=_gain)
        del self._kept[_SHOWN:-_SHOWN]

    def result(self) -> Why:
        kinds = list(_KINDS)
        if any(_FORFEITS in sums for sums in self._points.values()):
            kinds.append(_FORFEITS)
        points = {
            bot: {kind: sums[kind] / self._matches for kind in kinds}
            for bot, sums in self._points.items()
        }
        return Why(
            points=points,
            deals=self._deals,
            parted=self._parted,
            worst=[parting for parting in self._kept[:_SHOWN] if _gain(parting) < 0],
            best=[parting for parting in reversed(self._kept[-_SHOWN:]) if _gain(parting) > 0],
        )

    def _count_points(self, record: Record) -> None:
        """Each match counts alike, as in the margin, so that the kinds add up to that."""
        self._matches += 1
        ends = [frame.cards for frame in frames(record) if frame.scored]
        for number, seat in enumerate(record.seats):
            if seat.name not in self._points:
                continue
            sums = self._points[seat.name]
            for cards in ends:
                for kind, card in _kinds(cards[number], record.rules):
                    sums[kind] += record.rules.points(card) / len(ends)
            if number in record.forfeits:
                sums[_FORFEITS] += (max(record.totals) - record.totals[number]) / len(ends)

    def _partings(self, one: Record, other: Record) -> Iterator[Parting]:
        for deal in range(min(len(one.deals), len(other.deals))):
            number = _first_different_move(one.deals[deal], other.deals[deal])
            if number is None:
                continue
            seat, _ = list(one.deals[deal].steps())[number]
            mover = one.seats[seat].name
            if mover not in self._points:
                continue
            # The match in which the new bot had that seat, and the one in which the old bot did.
            new, old = (one, other) if mover == self._new else (other, one)
            moment = moment_at(new, deal, number)
            _, old_move = list(old.deals[deal].steps())[number]
            yield Parting(
                match=new.match,
                deal=deal,
                move=number,
                position=str(moment.game.view()),
                new_move=str(moment.move),
                old_move=str(old_move),
                new_points=new.deals[deal].points[seat],
                old_points=old.deals[deal].points[seat],
            )


def _first_different_move(one: DealRecord, other: DealRecord) -> int | None:
    for number, (ours, theirs) in enumerate(zip(one.steps(), other.steps(), strict=False)):
        if ours != theirs:
            return number
    return None


def _gain(parting: Parting) -> int:
    """How many points fewer the new bot took."""
    return parting.old_points - parting.new_points


def _kinds(cards: Cards, rules: Rules) -> Iterator[tuple[str, Rank]]:
    """A mystery card counts as one whatever it is, since no bot chose to keep it."""
    yield from (("mystery cards", card) for card in cards.mystery if card)
    for kind, run in (("face-up cards", cards.face_up), ("hand", cards.hand)):
        for card in filter(None, run):
            yield "swoop cards" if card in rules.swoop_ranks else kind, card


class Comparison(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Its fields are the keys of its JSON. A positive figure favours the new bot."""

    verdict: Verdict
    new: str
    old: str
    matches: int
    tables: int
    margin: float
    margin_low: float | None
    margin_high: float | None
    tolerance: float
    elo: float
    elo_low: float | None
    elo_high: float | None
    faults: dict[str, int]
    seed: str
    why: Why | None = None


@dataclass
class Evidence:
    """What has been played so far."""

    new: str
    old: str
    tolerance: float  # points a deal
    seed: str
    names: list[str]  # of every seat, in the order of the words that gave them
    reasons: Reasons | None
    margins: list[float] = field(default_factory=list)  # one for each table
    summaries: list[Summary] = field(default_factory=list)
    first_fault: tuple[Record, Fault] | None = None  # of either bot

    @property
    def estimate(self) -> Estimate:
        return judge(self.margins, self.tolerance)

    def faults(self, bot: str) -> int:
        return sum(seat.faults for one in self.summaries for seat in one.seats if seat.name == bot)

    def result(self) -> Comparison:
        from arena.rating.elo import rate  # numpy is slow to import

        estimate = self.estimate
        finishes = (summary.finish() for summary in self.summaries)
        ratings = {rating.bot: rating for rating in rate(finishes, anchor=self.old)}
        ours, theirs = ratings[self.new], ratings[self.old]
        return Comparison(
            verdict=estimate.verdict,
            new=self.new,
            old=self.old,
            matches=len(self.summaries),
            tables=theirs.tables,
            margin=estimate.mean,
            margin_low=finite(estimate.low),
            margin_high=finite(estimate.high),
            tolerance=self.tolerance,
            elo=ours.elo - MEAN,
            elo_low=None if ours.low is None or theirs.extreme > 0 else ours.low - MEAN,
            elo_high=None if ours.high is None or theirs.extreme < 0 else ours.high - MEAN,
            faults={name: self.faults(name) for name in (self.new, self.old)},
            seed=printable(self.seed),
            why=self.reasons.result() if self.reasons else None,
        )


def finite(end: float) -> float | None:
    return end if math.isfinite(end) else None
