"""The order of an author's hand-ins, and which of them is their active version."""

from collections.abc import Iterable, Mapping
from datetime import UTC, tzinfo
from itertools import groupby

from arena.counting.facts import HandIn


def in_order(hand_ins: Iterable[HandIn], zone: tzinfo = UTC) -> list[HandIn]:
    """As they were taken in; but each unbroken run of those with times, as they were sent."""
    taken_in = sorted(hand_ins, key=lambda one: one.number)
    ordered = list[HandIn]()
    for have_times, run in groupby(taken_in, lambda one: one.sent is not None):
        if have_times:
            ordered += sorted(run, key=lambda one: one.time(zone).timestamp())
        else:
            ordered += run
    return ordered


def not_withdrawn(hand_ins: Iterable[HandIn]) -> list[HandIn]:
    return [one for one in hand_ins if not one.is_withdrawn]


def active(
    hand_ins: Iterable[HandIn], order: Mapping[str | None, int], zone: tzinfo = UTC
) -> HandIn | None:
    """Their last accepted one for the latest milestone that has one.

    `order` gives each milestone's place. One for no milestone is active until another follows it.
    One that was withdrawn gives way to any that was not.
    """
    accepted = [one for one in hand_ins if one.is_accepted]
    found = None
    latest = 0
    for hand_in in in_order(not_withdrawn(accepted) or accepted, zone):
        place = order.get(hand_in.milestone, latest)
        if place >= latest and not (found and hand_in.is_old):
            found = hand_in
            latest = place
    return found
