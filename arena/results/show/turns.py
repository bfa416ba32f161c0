"""Which deal turned a match, and which match is the one to watch. It does no I/O."""

import heapq
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from arena.records import Record, Summary

_SHORTLIST = 8  # matches, whose deals are then read


class Turn(NamedTuple):
    """The deal in which a match's winner took the lead for good."""

    record: Record
    deal: int  # from 0
    winner: int | None  # a seat; None if nobody won alone, and then it is the last deal
    behind: int  # the points by which the winner trailed before it


def turn_of(record: Record, uncounted: Collection[str]) -> Turn:
    """If the winner led all the way, it is the last deal, which settled the match."""
    names = [seat.name for seat in record.seats]
    last = len(record.deals) - 1
    winners = record.summary().without(uncounted).winners()
    if len(winners) != 1:
        return Turn(record, last, None, 0)
    winner = names.index(winners[0])
    rivals = [
        seat
        for seat, name in enumerate(names)
        if seat != winner and seat not in record.forfeits and name not in uncounted
    ]
    for deal in range(last, 0, -1):
        totals = [
            sum(one.points[seat] for one in record.deals[:deal]) for seat in range(len(names))
        ]
        behind = max((totals[winner] - totals[seat] for seat in rivals), default=0)
        if behind > 0:
            return Turn(record, deal, winner, behind)
    return Turn(record, last, winner, 0)


def shortlist(matches: Iterable[Summary], order: Sequence[str]) -> list[Summary]:
    """Those between the bots that lead so far, with no forfeit if that can be."""
    places = {bot: place for place, bot in enumerate(order)}

    def dullness(match: Summary) -> tuple[bool, int]:
        best = sorted(places.get(seat.name, len(places)) for seat in match.seats)
        return any(seat.forfeit for seat in match.seats), sum(best[:2])

    return heapq.nsmallest(_SHORTLIST, matches, key=dullness)


def best_turn(turns: Iterable[Turn]) -> Turn | None:
    """A comeback, if there is one: the latest in its match, and then the greatest."""

    def drama(turn: Turn) -> tuple[bool, bool, int, int]:
        deals_left = len(turn.record.deals) - turn.deal
        return not turn.record.forfeits, turn.behind > 0, -deals_left, turn.behind

    return max(turns, key=drama, default=None)
