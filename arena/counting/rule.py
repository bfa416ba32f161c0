"""The one rule of what counts. docs/organisers/what-counts.md states it for people."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from arena.counting.deadlines import Due, Lateness, due_for
from arena.counting.facts import Disqualification, Facts, HandIn, Milestone, Played, Run
from arena.counting.order import active, in_order, not_withdrawn
from arena.parsing.names import same_name

Status = Literal[
    "disqualified",
    "withdrawn",
    "unclear",
    "accepted",
    "not in event",
    "not due",
    "refused",
    "no entry",
]
NO_RUN = Run()


class Row(NamedTuple):
    """What counts for one person, in one milestone."""

    person: int
    author: int  # their team for this milestone, or else they
    due: Due
    hand_in: HandIn | None  # the one that counts
    is_carried: bool  # whether that is from before, since they sent none for this milestone
    hand_ins: Sequence[HandIn]  # all that were for this milestone, in order
    lateness: Lateness  # of the one that counts, or else of the last
    status: Status
    reason: str | None  # for the status; or why their last hand-in was refused
    played: Played | None  # the entrant with the code that counts
    disqualification: Disqualification | None
    is_awaiting_a_check: bool  # of something that could come to count

    @property
    def can_play(self) -> bool:
        """Whether it has code that counts, and that the run has yet to play."""
        has_code = self.hand_in is not None and not self.hand_in.is_gone
        return self.status == "not in event" and has_code


class _Choice(NamedTuple):
    hand_in: HandIn | None = None
    is_carried: bool = False
    rivals: Sequence[HandIn] = ()  # it and other members', if their code differs and has no order


def what_counts(
    facts: Facts, milestone: Milestone, now: float, run: Run = NO_RUN
) -> dict[int, Row]:
    """A row for each person."""
    return _Rule(facts, milestone, now, run).rows()


class _Rule:
    def __init__(self, facts: Facts, milestone: Milestone, now: float, run: Run) -> None:
        self._facts = facts
        self._milestone = milestone
        self._now = now
        self._run = run
        self._order = facts.order
        self._terms = milestone.terms if milestone.is_served else run.terms
        self._extensions = run.extensions
        if milestone.is_served:
            self._extensions = facts.extensions_for(milestone)
        self._teams = facts.teams_for(milestone.name)
        self._groups = {group for groups in facts.groups.values() for group in groups}
        self._members = defaultdict[int, list[int]](list)  # of each team, and of each group
        for person, team in self._teams.items():
            self._members[team].append(person)
        for person, groups in facts.groups.items():
            for group in groups:
                self._members[group].append(person)

    def rows(self) -> dict[int, Row]:
        rows = {person: self._row(person) for person in self._facts.people}
        entrants = _entrants_of(rows.values(), self._run)
        return {person: _with_result(row, entrants.get(person)) for person, row in rows.items()}

    def _row(self, person: int) -> Row:
        """As if nothing had been played."""
        author = self._teams.get(person, person)
        due = self._due(author)
        everything = self._with_withdrawals(self._hand_ins_of(author))
        before = self._with_withdrawals(self._from_before(person)) if author != person else []
        choice = self._choose_from_either(everything, before, due)
        counting = choice.hand_in
        hand_ins = in_order(self._for_milestone(everything, due), self._terms.zone)
        shown = counting or (hand_ins[-1] if hand_ins else None)
        lateness = self._lateness(shown, due) if shown else Lateness()
        if choice.is_carried:
            lateness = Lateness(lateness.sent, False, 0.0 if due.deadline else None)
        disqualification = self._disqualification(person)
        is_awaiting_a_check = any(
            self._would_count(one, everything, before, due)
            for one in (*everything, *before)
            if one.is_waiting
        )
        status, reason = self._status(person, due, choice, hand_ins)
        if is_awaiting_a_check and status in ("refused", "no entry"):
            status, reason = "not in event", "It has not been checked yet."
        if disqualification:
            status, reason = "disqualified", disqualification.why
        return Row(
            person=person,
            author=author,
            due=due,
            hand_in=counting,
            is_carried=choice.is_carried,
            hand_ins=hand_ins,
            lateness=lateness,
            status=status,
            reason=reason,
            played=None,
            disqualification=disqualification,
            is_awaiting_a_check=is_awaiting_a_check,
        )

    # Whose, and by when

    def _due(self, author: int) -> Due:
        everyone = {author, *self._members.get(author, ())}
        return due_for(everyone, self._milestone, self._terms, self._extensions)

    def _lateness(self, hand_in: HandIn, due: Due) -> Lateness:
        """Those who handed in together share their extensions, as a team does."""
        own = due.lateness(hand_in)
        if not (own.is_late and hand_in.author and hand_in.author in self._groups):
            return own
        shared = self._due(hand_in.author).lateness(hand_in)
        return min(own, shared, key=lambda one: one.hours or 0)

    def _hand_ins_of(self, author: int) -> list[HandIn]:
        """With those that any of its people made together with others."""
        people = self._members.get(author) or [author]
        groups = {group for person in people for group in self._facts.groups.get(person, ())}
        return [one for owner in {author, *groups} for one in self._facts.hand_ins.get(owner, ())]

    def _from_before(self, person: int) -> list[HandIn]:
        """Their own; and for each milestone so far, their teams' until they left them."""
        facts = self._facts
        place = self._order.get(self._milestone.name, 0)
        so_far = [one.name for one in facts.milestones[: place + 1]]
        stays: list[tuple[str | None, int | None, float]]
        stays = [(name, facts.teams.get(name, {}).get(person), math.inf) for name in so_far]
        for left in facts.departures.get(person, ()):
            if left.milestone in (None, *so_far):
                stays.append((left.milestone, left.team, left.last_hand_in))
        of_teams = {
            one.number: one
            for milestone, team, last in stays
            for one in facts.hand_ins.get(team or 0, ())
            if one.milestone == milestone and one.number <= last
        }
        return [*facts.hand_ins.get(person, ()), *of_teams.values()]

    # Which hand-in

    def _for_milestone(self, hand_ins: Sequence[HandIn], due: Due) -> list[HandIn]:
        return [one for one in hand_ins if self._is_for_milestone(one, due)]

    def _is_for_milestone(self, hand_in: HandIn, due: Due) -> bool:
        milestone = self._milestone
        if not (milestone.is_served and hand_in.is_upload):
            return hand_in.milestone == milestone.name
        if hand_in.milestone == milestone.name:
            return not self._is_after_last_chance(hand_in, due)
        is_towards_a_later = self._order.get(hand_in.milestone, -1) > self._order[milestone.name]
        if hand_in.is_named or not is_towards_a_later:
            return False
        return not due.has_passed(due.time_of(hand_in))

    def _is_after_last_chance(self, hand_in: HandIn, due: Due) -> bool:
        """A milestone with no deadline ends when its run is made."""
        if not due.deadline and self._run.last_hand_in is not None:
            return hand_in.number > self._run.last_hand_in
        return due.is_closed(due.time_of(hand_in))

    def _choose_from_either(
        self, authors: Sequence[HandIn], before: Sequence[HandIn], due: Due
    ) -> _Choice:
        """One that was withdrawn is chosen only if there is no other, for its status."""
        in_turn = (not_withdrawn(authors), not_withdrawn(before), authors, before)
        choices = (self._choose(hand_ins, due) for hand_ins in in_turn)
        return next((choice for choice in choices if choice.hand_in), _Choice())

    def _choose(self, hand_ins: Sequence[HandIn], due: Due) -> _Choice:
        accepted = [one for one in hand_ins if one.is_accepted]
        candidates = in_order(self._for_milestone(accepted, due), self._terms.zone)
        choice = _Choice()
        if all(due.lateness(one).is_late for one in candidates):
            choice = self._active_at_deadline(accepted, due)
        rivals: Sequence[HandIn] = ()  # even once it is settled, since that may be corrected
        for together in _with_no_order(candidates):
            rivals = choice.rivals or rivals
            meant = [one for one in rivals if one.hash == together[0].hash]
            if meant and choice.hand_in in rivals:
                choice = _Choice(meant[0])  # to send one of them again says which was meant
            for hand_in in together:
                if not choice.hand_in or self._displaces(hand_in, choice.hand_in, due):
                    choice = _Choice(hand_in)
            if any(choice.hand_in and one.hash == choice.hand_in.hash for one in together):
                choice = choice._replace(rivals=_if_they_differ(together))
        return choice

    def _displaces(self, new: HandIn, old: HandIn, due: Due) -> bool:
        if new.hash == old.hash:
            return False
        if self._lateness(new, due).penalty >= 1:
            return False
        was_meant_for_another = new.milestone != self._milestone.name
        return not (
            was_meant_for_another and old.is_named and old.milestone == self._milestone.name
        )

    def _would_count(
        self, waiting: HandIn, authors: Sequence[HandIn], before: Sequence[HandIn], due: Due
    ) -> bool:
        """If it passed its check, with code that is new."""
        passed = replace(waiting, version=0, hash="new")
        authors, before = (
            [passed if one is waiting else one for one in own] for own in (authors, before)
        )
        return self._choose_from_either(authors, before, due).hand_in is passed

    def _active_at_deadline(self, accepted: Sequence[HandIn], due: Due) -> _Choice:
        if not self._milestone.is_served or (due.deadline and not due.has_passed(self._now)):
            return _Choice()
        by_then = (
            one
            for one in accepted
            if not (due.has_passed(due.time_of(one)) or self._is_after_last_chance(one, due))
        )
        hand_in = active(by_then, self._order, self._terms.zone)
        if not hand_in:
            return _Choice()
        together = [one for one in accepted if one is hand_in or _clash(one, hand_in)]
        return _Choice(hand_in, is_carried=True, rivals=_if_they_differ(together))

    # Status

    def _disqualification(self, person: int) -> Disqualification | None:
        place = self._order.get(self._milestone.name, -1)
        for one in self._facts.disqualifications:
            holds_here = one.milestone == self._milestone.name or (
                one.onward and self._order[one.milestone] < place
            )
            if one.person == person and holds_here:
                return one
        return None

    def _status(
        self, person: int, due: Due, choice: _Choice, hand_ins: Sequence[HandIn]
    ) -> tuple[Status, str | None]:
        counting = choice.hand_in
        refusal = _last_refusal(hand_ins)
        if counting and (counting.is_withdrawn or self._was_withdrawn_unplayed(counting)):
            return "withdrawn", refusal
        if doubt := self._doubt(
            self._members.get(self._teams.get(person, 0)) or [person], choice, hand_ins
        ):
            return "unclear", doubt
        if counting and counting.is_gone:
            return (
                "not in event",
                "Its code is gone: it was deleted to make room. Hand it in again.",
            )
        if counting:
            return "not in event", refusal
        if due.deadline and not due.has_passed(self._now):
            return "not due", refusal
        return ("refused", refusal) if hand_ins else ("no entry", None)

    def _was_withdrawn_unplayed(self, hand_in: HandIn) -> bool:
        return hand_in.author in self._facts.withdrawn and not self._has_played(hand_in)

    def _with_withdrawals(self, hand_ins: Sequence[HandIn]) -> list[HandIn]:
        """Of single versions, as they hold for this run."""
        return [
            replace(one, is_withdrawn=False) if one.is_withdrawn and self._has_played(one) else one
            for one in hand_ins
        ]

    def _has_played(self, hand_in: HandIn) -> bool:
        """A withdrawal is of what is to come, so a result that was earned before it stands."""
        return any((one.bot, one.hash) == (hand_in.bot, hand_in.hash) for one in self._run.played)

    def _doubt(
        self, people: Collection[int], choice: _Choice, hand_ins: Sequence[HandIn]
    ) -> str | None:
        """What has to be decided. Any hand-in that is accepted afterwards decides it."""
        if choice.rivals:
            return (
                "Members of the team handed in different code, and nothing says which came last. "
                "Hand in the one that counts for them."
            )
        names = [self._facts.people[one] for one in people if one in self._facts.people]
        nobodys = [
            one
            for one in self._facts.hand_ins.get(None, ())
            if one.milestone == self._milestone.name
            and any(same_name(one.name, name) for name in names)
        ]
        for doubt in (*nobodys, *(one for one in hand_ins if one.is_unclear)):
            since = (one for one in hand_ins if one.is_accepted)
            if not any(one.number > doubt.number or _came_together(one, doubt) for one in since):
                return doubt.reason
        return None


def _with_result(row: Row, played: Played | None) -> Row:
    if not (played and row.hand_in):
        return row
    row = row._replace(played=played)
    if played.why_out is not None and not row.disqualification:
        return row._replace(status="disqualified", reason=played.why_out or None)
    if row.status == "not in event":
        return row._replace(status="accepted", reason=_last_refusal(row.hand_ins))
    return row


def _came_together(one: HandIn, other: HandIn) -> bool:
    return one.batch is not None and one.batch == other.batch


def _clash(one: HandIn, other: HandIn) -> bool:
    """Whether nothing puts these two in order."""
    has_order = one.sent is not None and other.sent is not None and one.sent != other.sent
    return _came_together(one, other) and not has_order


def _with_no_order(hand_ins: Sequence[HandIn]) -> list[list[HandIn]]:
    """Each alone, or with the neighbours that it clashes with."""
    groups = list[list[HandIn]]()
    for hand_in in hand_ins:
        if groups and _clash(hand_in, groups[-1][-1]):
            groups[-1].append(hand_in)
        else:
            groups.append([hand_in])
    return groups


def _if_they_differ(hand_ins: Sequence[HandIn]) -> Sequence[HandIn]:
    return hand_ins if len({one.hash for one in hand_ins}) > 1 else ()


def _last_refusal(hand_ins: Sequence[HandIn]) -> str | None:
    return hand_ins[-1].reason if hand_ins else None


def _entrants_of(rows: Collection[Row], run: Run) -> dict[int, Played]:
    """By person: the entrant that played the very code that counts for them.

    That is their own bot's, if it has. In a benchmark the same code gets the same result, so any
    other will do. Elsewhere another's will do only if it stands for nobody else.
    """
    by_code: dict[object, Played] = {(one.bot, one.hash): one for one in run.played}
    counting = {row.person: row.hand_in for row in rows if row.hand_in}
    own = {
        person: by_code[one.bot, one.hash]
        for person, one in counting.items()
        if (one.bot, one.hash) in by_code
    }
    taken = set() if run.is_benchmark else set(own.values())
    free = {one.hash: one for one in reversed(run.played) if one not in taken}
    return {person: free[one.hash] for person, one in counting.items() if one.hash in free} | own
