"""The rule of docs/organisers/what-counts.md, a second time. It imports nothing of the product.

Every time is in the deadlines' zone, so Python adds days to it by the clock on the wall.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import groupby


@dataclass(eq=False)
class Milestone:
    place: int
    name: str
    deadline: datetime
    late_until: datetime | None
    per_day: float
    teams: dict = field(default_factory=dict)  # by person
    extensions: dict = field(default_factory=dict)  # by a person or a team, and who gave it
    played: set = field(default_factory=set)  # each author and code in its run


@dataclass(eq=False)
class HandIn:
    sender: str | None
    author: str | None  # None if it could be by either of two namesakes
    milestone: Milestone
    code: str
    sent: datetime | None
    verdict: str  # "accepted", "refused", "unclear" or "waiting"
    taken_in: datetime
    is_named: bool = True
    is_upload: bool = False
    download: object = None
    left_by: set = field(default_factory=set)  # who left its team while its milestone was open


def in_order(hand_ins):
    runs = groupby(hand_ins, lambda h: h.sent is not None)
    return [h for timed, run in runs for h in (sorted(run, key=lambda h: h.sent) if timed else run)]


def active(hand_ins):
    accepted = in_order(h for h in hand_ins if h.verdict == "accepted")
    return max(reversed(accepted), key=lambda h: h.milestone.place, default=None)


def end_of(minute):
    return minute + timedelta(seconds=59)


@dataclass
class Model:
    is_served: bool
    now: datetime
    milestones: list
    namesakes: tuple
    hand_ins: list = field(default_factory=list)  # as they were taken in
    disqualified: set = field(default_factory=set)  # each person, milestone and cause
    withdrawn: set = field(default_factory=set)  # authors

    def is_open(self, m):
        if self.is_served:
            return self.now <= end_of(m.deadline)
        return not any(h.milestone is m for h in self.hand_ins)

    def author(self, person, m):
        return m.teams.get(person, person)

    def due(self, person, m):
        author = self.author(person, m)
        theirs = [at for (who, _), at in m.extensions.items() if self.author(who, m) == author]
        return end_of(max([m.deadline, *theirs]))

    def last_chance(self, person, m):
        return max(self.due(person, m), end_of(m.late_until or m.deadline))

    def towards(self, person, time):
        return next((m for m in self.milestones if time <= self.due(person, m)), None)

    def days_late(self, h, person, m):
        days = 0
        while h.sent and h.sent > self.due(person, m) + timedelta(days):
            days += 1
        return days

    def is_for(self, h, person, m):
        if h.milestone is m:
            return not (h.is_upload and h.sent > self.last_chance(person, m))
        is_towards_a_later = h.is_upload and not h.is_named and h.milestone.place > m.place
        return is_towards_a_later and h.sent <= self.due(person, m)

    def of_author(self, person, m):
        return [h for h in self.hand_ins if h.author == self.author(person, m)]

    def from_before(self, person, m):
        def was_theirs(h):
            return h.author == self.author(person, h.milestone) or person in h.left_by

        so_far = [h for h in self.hand_ins if h.milestone.place <= m.place and was_theirs(h)]
        return [h for h in self.hand_ins if h.author == person or h in so_far]

    def counts(self, person, m):
        best = self.best_of(self.of_author(person, m), person, m)
        if not best and person in m.teams:
            return self.best_of(self.from_before(person, m), person, m)
        return best

    def best_of(self, hand_ins, person, m):
        due, best = self.due(person, m), None
        sent = in_order(
            h for h in hand_ins if h.verdict == "accepted" and self.is_for(h, person, m)
        )
        if self.is_served and self.now > due and all(self.days_late(h, person, m) for h in sent):
            best = active(h for h in hand_ins if (h.sent or h.taken_in) <= due)
        for h in sent:
            rivals = self.rivals(best) if best and best.download is not h.download else []
            best = next((one for one in rivals if one.code == h.code), best)  # which settles it
            is_the_same = best and h.code == best.code
            earns_nothing = self.days_late(h, person, m) * m.per_day >= 1
            gives_way = best and best.milestone is m and best.is_named and h.milestone is not m
            if not best or not (is_the_same or earns_nothing or gives_way):
                best = h
        return best

    def rivals(self, h):
        """It, and its team's others that came with it in no order; if their code differs."""
        untimed = (one for one in self.hand_ins if one.verdict == "accepted" and not one.sent)
        found = [one for one in untimed if (one.download, one.author) == (h.download, h.author)]
        return found if len({one.code for one in found}) > 1 else []

    def is_unclear(self, person, m):
        theirs = [h for h in self.of_author(person, m) if self.is_for(h, person, m)]
        accepted = [h for h in theirs if h.verdict == "accepted"]
        best = self.counts(person, m)
        with_its_code = [h for h in in_order(accepted) if h.code == best.code]
        if best and self.rivals([best, *with_its_code][-1]):
            return True
        if any(self.author(one, m) == self.author(person, m) for one in self.namesakes):
            theirs += [h for h in self.hand_ins if h.author is None and h.milestone is m]
        at = self.hand_ins.index
        return any(
            not any(at(h) > at(doubt) or h.download is doubt.download for h in accepted)
            for doubt in theirs
            if doubt.verdict == "unclear"
        )

    def would_count(self, waiting, person, m):
        waiting.verdict = "accepted"
        best = self.counts(person, m)
        waiting.verdict = "waiting"
        return best is waiting

    def status(self, person, m):
        best = self.counts(person, m)
        if any(one[:2] == (person, m) for one in self.disqualified):
            return "disqualified"
        if best and best.author in self.withdrawn and (best.author, best.code) not in m.played:
            return "withdrawn"
        if self.is_unclear(person, m):
            return "unclear"
        if best:
            return "accepted" if best.code in (code for _, code in m.played) else "not in event"
        if self.now <= self.due(person, m):
            return "not due"
        if any(self.would_count(h, person, m) for h in self.hand_ins if h.verdict == "waiting"):
            return "not in event"
        has_sent = any(self.is_for(h, person, m) for h in self.of_author(person, m))
        return "refused" if has_sent else "no entry"


def mark(status, worth, penalty):
    if status == "accepted":
        return round(worth * (1 - penalty), 4)
    return 0 if status in ("disqualified", "refused", "no entry") else None
