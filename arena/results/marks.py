"""How late a hand-in was, and the mark that follows. It does no I/O."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from arena.records import Baseline
from arena.store.event_class import Status
from arena.store.hand_ins import HandIn


class Lateness(NamedTuple):
    sent: datetime | None = None
    is_late: bool = False
    hours: float | None = None  # None unless both its time and the deadline are known

    @property
    def days(self) -> int:
        """A part of one counts."""
        return math.ceil((self.hours or 0) / 24)


def lateness(hand_in: HandIn | None, deadline: datetime | None, due: str | None) -> Lateness:
    """`due` is the author's own deadline, if they have one. A time with no zone has the event's."""
    if hand_in is None:
        return Lateness()
    sent = datetime.fromisoformat(hand_in.sent) if hand_in.sent else None
    if not (sent and deadline):
        return Lateness(sent, hand_in.late)
    sent = sent.replace(tzinfo=sent.tzinfo or deadline.tzinfo)
    limit = datetime.fromisoformat(due) if due else deadline
    hours = max(0.0, sent.timestamp() - limit.timestamp()) / 3600
    return Lateness(sent, hours > 0, hours)


def mark(
    status: Status, verdicts: Mapping[str, str], baselines: Sequence[Baseline], penalty: float
) -> float | None:
    """`penalty` is a share of the mark."""
    if all(baseline.marks is None for baseline in baselines):
        return None
    if status in ("no entry", "refused", "disqualified"):
        return 0.0
    if status != "accepted":
        return None
    earned = sum(one.marks or 0 for one in baselines if verdicts.get(one.name) == "better")
    return round(earned * max(0.0, 1 - penalty), 4)
