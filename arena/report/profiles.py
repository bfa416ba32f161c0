"""Each bot's story in an event, gathered in one pass over the summaries."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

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
    """Its fields are the keys of `results --bot NAME --format json`."""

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


class _Appearance(NamedTuple):
    badness: tuple[bool, float, float]  # forfeit; share of rivals ahead; points above their mean
    summary: Summary
    seat: SeatSummary


def profiles(summaries: Iterable[Summary]) -> dict[str, Profile]:
    seen = defaultdict[str, list[_Appearance]](list)
    for summary in summaries:
        rivals, total = len(summary.seats) - 1, sum(seat.total for seat in summary.seats)
        for seat in summary.seats:
            excess = seat.total - (total - seat.total) / rivals
            badness = (seat.forfeit, (seat.place - 1) / rivals, excess)
            seen[seat.name].append(_Appearance(badness, summary, seat))
    return {name: _profile(name, appearances) for name, appearances in seen.items()}


def _profile(name: str, appearances: list[_Appearance]) -> Profile:
    opponents = defaultdict[str, Versus](Versus)
    for _, summary, own in appearances:
        for other in (other for other in summary.seats if other is not own):
            versus = opponents[other.name]
            versus.ahead += own.place < other.place
            versus.level += own.place == other.place
            versus.behind += own.place > other.place
    seats, deals = [one.seat for one in appearances], sum(one.summary.deals for one in appearances)
    ranked = [one.summary.match for one in sorted(appearances, key=lambda one: one.badness)]
    turns = sum(seat.usage.turns for seat in seats)
    return Profile(
        bot=name,
        matches=len(seats),
        places=dict(sorted(Counter(seat.place for seat in seats).items())),
        deals=deals,
        stalled=sum(one.summary.stalled for one in appearances),
        swoops_per_deal=sum(seat.swoops for seat in seats) / deals,
        pickups_per_deal=sum(seat.pickups for seat in seats) / deals,
        mean_ms=sum(seat.usage.mean_ms * seat.usage.turns for seat in seats) / max(1, turns),
        worst_ms=max(seat.usage.worst_ms for seat in seats),
        faults=sum(seat.faults for seat in seats),
        forfeits=sum(seat.forfeit for seat in seats),
        best=ranked[:_NOTABLE],
        worst=ranked[::-1][:_NOTABLE],
        opponents=dict(opponents),
    )
