"""Each bot's figures in an event, gathered in one pass over the summaries."""

import sys
from array import array
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from arena.records import SeatSummary, Summary

_NOTABLE = 3  # best matches, and as many worst


class Versus(Struct):
    """How often one bot finished ahead of another, level with it, and behind it."""

    ahead: int = 0
    level: int = 0
    behind: int = 0

    @property
    def matches(self) -> int:
        return self.ahead + self.level + self.behind

    @property
    def share(self) -> float:
        return (self.ahead + self.level / 2) / self.matches


class Profile(Struct, frozen=True, kw_only=True):
    """Its fields are the keys of its JSON."""

    bot: str
    matches: int
    places: dict[int, int]
    deals: int
    stalled: int
    swoops_per_deal: float
    pickups_per_deal: float
    mean_ms: float
    worst_ms: float
    faults: int
    forfeits: int
    best: list[int]  # match numbers, the very best first
    worst: list[int]
    opponents: dict[str, Versus]


@dataclass(slots=True)
class _Sums:
    places: Counter[int] = field(default_factory=Counter)
    deals: int = 0
    own_deals: int = 0
    stalled: int = 0
    swoops: int = 0
    pickups: int = 0
    turns: int = 0
    total_ms: float = 0.0
    worst_ms: float = 0.0
    faults: int = 0
    forfeits: int = 0
    # Its best and worst matches, in order of: a forfeit; the share of rivals ahead; its points
    # above their mean; and the match's number.
    notable: list[tuple[bool, float, float, int]] = field(default_factory=list)


class Profiles:
    """Its memory grows with the number of bots, but not with the number of matches."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._sums = defaultdict[str, _Sums](_Sums)
        # By bot: three counts for each rival, in the order of `_numbers`: ahead, level, behind.
        self._versus = defaultdict[str, "array[int]"](lambda: array("I"))
        self._met = defaultdict[str, list[str]](list)  # in the order of their first meetings

    def __contains__(self, bot: str) -> bool:
        return bot in self._numbers

    def add(self, summary: Summary) -> None:
        self._count_meetings(summary.seats)
        total = sum(seat.total for seat in summary.seats)
        rivals = len(summary.seats) - 1
        for seat in summary.seats:
            sums = self._sums[seat.name]
            usage = seat.usage
            sums.places[summary.shown_place(seat)] += 1
            sums.deals += summary.deals
            sums.stalled += summary.stalled
            if not seat.forfeit:  # or the moves were the referee's
                sums.own_deals += summary.deals
                sums.swoops += seat.swoops
                sums.pickups += seat.pickups
            sums.turns += usage.turns
            sums.total_ms += usage.mean_ms * usage.turns
            sums.worst_ms = max(sums.worst_ms, usage.worst_ms)
            sums.faults += seat.faults
            sums.forfeits += seat.forfeit
            excess = seat.total - (total - seat.total) / rivals
            insort(sums.notable, (seat.forfeit, (seat.place - 1) / rivals, excess, summary.match))
            del sums.notable[_NOTABLE:-_NOTABLE]

    def _count_meetings(self, seats: Sequence[SeatSummary]) -> None:
        slots = [3 * self._numbers.setdefault(seat.name, len(self._numbers)) for seat in seats]
        for seat in seats:
            counts = self._versus[seat.name]
            counts.extend([0] * (3 * len(self._numbers) - len(counts)))
            for slot, other in zip(slots, seats, strict=True):
                if other is seat:
                    continue
                if not (counts[slot] or counts[slot + 1] or counts[slot + 2]):
                    self._met[seat.name].append(sys.intern(other.name))
                if seat.place < other.place:
                    counts[slot] += 1
                elif seat.place == other.place:
                    counts[slot + 1] += 1
                else:
                    counts[slot + 2] += 1

    def versus(self, bot: str, other: str) -> Versus | None:
        """None if they never met."""
        slot = 3 * self._numbers[other]
        counts = self._versus[bot][slot : slot + 3]
        return Versus(*counts) if any(counts) else None

    def opponents(self, bot: str) -> dict[str, Versus]:
        return {other: met for other in self._met[bot] if (met := self.versus(bot, other))}

    def notable(self, bot: str) -> list[int]:
        """Its best matches and its worst, from the very best to the very worst."""
        return [match for *_, match in self._sums[bot].notable]

    def of(self, bot: str) -> Profile:
        sums = self._sums[bot]
        return Profile(
            bot=bot,
            matches=sums.places.total(),
            places=dict(sorted(sums.places.items())),
            deals=sums.deals,
            stalled=sums.stalled,
            swoops_per_deal=sums.swoops / max(1, sums.own_deals),
            pickups_per_deal=sums.pickups / max(1, sums.own_deals),
            mean_ms=sums.total_ms / max(1, sums.turns),
            worst_ms=sums.worst_ms,
            faults=sums.faults,
            forfeits=sums.forfeits,
            best=self.notable(bot)[:_NOTABLE],
            worst=self.notable(bot)[::-1][:_NOTABLE],
            opponents=self.opponents(bot),
        )
