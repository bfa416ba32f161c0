"""When a milestone is due for an author, and how late a hand-in is."""

import math
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from arena.counting.facts import Extension, Facts, HandIn, Milestone, Terms


class Lateness(NamedTuple):
    sent: datetime | None = None
    is_late: bool = False
    hours: float | None = None  # None unless both its time and the deadline are known
    days: int = 0  # a part of one counts
    penalty: float = 0.0  # the share of the mark that is lost


class Due(NamedTuple):
    """One milestone, for one author."""

    milestone: Milestone
    terms: Terms
    deadline: datetime | None

    @property
    def is_extended(self) -> bool:
        return self.deadline != self.terms.deadline

    @property
    def last_chance(self) -> datetime | None:
        """Until then they may hand in for it by asking."""
        return max(filter(None, [self.deadline, self.terms.late_until]), default=None)

    def has_passed(self, now: float) -> bool:
        return _is_after(now, self.deadline)

    def is_closed(self, now: float) -> bool:
        return _is_after(now, self.last_chance)

    def is_open_late(self, now: float) -> bool:
        return self.has_passed(now) and not self.is_closed(now)

    def time_of(self, hand_in: HandIn) -> float:
        return hand_in.time(self.terms.zone).timestamp()

    def lateness(self, hand_in: HandIn) -> Lateness:
        zone = self.terms.zone
        if not hand_in.sent:
            return Lateness(None, hand_in.late)
        if not self.deadline:
            return Lateness(datetime.fromisoformat(hand_in.sent), hand_in.late)
        sent = hand_in.time(zone)
        if not self.has_passed(sent.timestamp()):
            return Lateness(sent, False, 0.0)
        hours = (sent.timestamp() - as_written(self.deadline).timestamp()) / 3600
        # Two times of one zone differ by the clock on the wall, whatever it did between them.
        on_the_wall = sent.astimezone(zone) - self.deadline.astimezone(zone)
        days = max(1, math.ceil(on_the_wall / timedelta(days=1)))
        return Lateness(sent, True, hours, days, min(1.0, round(days * self.terms.late_per_day, 9)))


def as_written(deadline: datetime) -> datetime:
    """One that was written to the minute is held as that minute's last second."""
    return deadline.replace(second=0) if deadline.second == 59 else deadline


def _is_after(now: float, deadline: datetime | None) -> bool:
    return deadline is not None and int(now) > deadline.timestamp()


def due_for(
    authors: Collection[int], milestone: Milestone, terms: Terms, extensions: Iterable[Extension]
) -> Due:
    """`authors` are a person, or a team and its members."""
    if not terms.deadline:
        return Due(milestone, terms, None)
    theirs = (one.until for one in extensions if one.author in authors)
    return Due(milestone, terms, max([terms.deadline, *theirs], key=datetime.timestamp))


def dues_of(facts: Facts, author: int | None) -> list[Due]:
    """Of each of a server's milestones, for a person or a team; or for everyone else."""
    return [
        due_for(with_team(facts, one.name, author), one, one.terms, facts.extensions_for(one))
        for one in facts.served
    ]


def with_team(facts: Facts, milestone: str, author: int | None) -> set[int]:
    """They, their team for that milestone, and everyone in it."""
    if author is None:
        return set()
    teams = facts.teams_for(milestone)
    team = teams.get(author, author)
    return {author, team, *(person for person in teams if teams[person] == team)}


def towards(facts: Facts, author: int | None, now: float) -> Due | None:
    """The milestone that an upload is for, unless it names one. None once uploads are closed."""
    return next((due for due in dues_of(facts, author) if not due.has_passed(now)), None)


def open_until(facts: Facts, milestone: Milestone, now: float) -> datetime | None:
    """The last moment at which anyone may hand in for it, if that is still to come."""
    extended = (one.until for one in facts.extensions_for(milestone))
    moments = filter(None, [milestone.deadline, milestone.terms.late_until, *extended])
    return max((one for one in moments if not _is_after(now, one)), default=None)


def is_open(facts: Facts, milestone: Milestone, now: float) -> bool:
    """Whether a change of team holds for it."""
    if milestone.is_served:
        return not (_is_after(now, milestone.deadline) if milestone.deadline else milestone.run)
    everyones = (hand_in for own in facts.hand_ins.values() for hand_in in own)
    return all(hand_in.milestone != milestone.name for hand_in in everyones)
