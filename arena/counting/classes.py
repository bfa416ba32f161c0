"""A run's class: who is in it, for which milestone, and the row of each."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from arena.counting.facts import Facts, HandIn, Milestone, Played, Run
from arena.counting.order import active
from arena.counting.rule import Row, what_counts
from arena.parsing.names import person_key

Place = Literal["graded", "other section", "stranger"]  # a stranger is not on the roster
_OWN = Milestone(0, "")  # of an event that names none


class Selection(Struct, frozen=True):
    """The hand-ins for a milestone, or of a section, or both."""

    milestone: str | None = None
    section: str | None = None

    def takes(self, section: str) -> bool:
        if self.section is None:
            return True
        return person_key(self.section) in map(person_key, [section, *split_sections(section)])


class Member(Struct, frozen=True, kw_only=True):
    """A person, as they were when a run was made."""

    person: int
    section: str = ""
    place: Place = "graded"
    author: int | None = None  # these three settle their row, if it is of no milestone
    hand_in: int | None = None
    was_withdrawn: bool = False
    is_newcomer: bool = False  # they have come since, and have a row only once they need one
    is_dropped: bool = False  # since


class RunClass(NamedTuple):
    run: Run
    selections: Sequence[Selection]
    members: Sequence[Member]

    def milestone_of(self, section: str) -> str | None:
        theirs = [one for one in self.selections if one.takes(section)]
        return next((one.milestone for one in theirs or self.selections), None)

    def rows(self, facts: Facts, now: float) -> list[tuple[Member, Row]]:
        by_milestone = defaultdict[str | None, list[Member]](list)
        for member in self.members:
            by_milestone[self.milestone_of(member.section)].append(member)
        found = []
        for name, members in by_milestone.items():
            if name:
                rows = what_counts(facts, facts.milestone(name), now, self.run)
            else:
                members = [member for member in members if not member.is_newcomer]
                run = self.run._replace(is_benchmark=False)  # so that nobody joins it by a copy
                rows = what_counts(_as_settled(facts, members, run), _OWN, now, run)
            for member in members:
                row = rows[member.person]
                if not member.is_newcomer or row.hand_in or row.hand_ins or row.due.is_extended:
                    found.append((member, row))
        return sorted(found, key=lambda pair: pair[0].person)


def place_of(section: str, is_stranger: bool, selections: Sequence[Selection]) -> Place:
    if is_stranger:
        return "stranger"
    is_chosen = not selections or any(selection.takes(section) for selection in selections)
    return "graded" if is_chosen else "other section"


def split_sections(text: str) -> list[str]:
    """A course site lists one who is in several as "A and B"."""
    return [part.strip() for part in re.split(r", and | and |[,;]", text) if part.strip()]


def settled(member: Member, facts: Facts, played: Collection[Played]) -> Member:
    """For an event of no milestone: the latest of their versions in it, or else the active one."""
    person = member.person
    team = facts.teams[None].get(person)
    authors = [*filter(None, [team]), *reversed(facts.groups.get(person, ())), person]
    theirs = [one for author in authors for one in facts.hand_ins.get(author, ())]
    codes = {(one.bot, one.hash) for one in played}
    entered = [one for one in theirs if (one.bot, one.hash) in codes]
    hand_in = active(entered, facts.order) or active(theirs, facts.order)
    if hand_in and hand_in.author:  # the same code, sent again, changes nothing
        hand_in = _first_of_its_code(hand_in, facts.hand_ins[hand_in.author])
        author = hand_in.author
    else:
        author = team or max(theirs, key=lambda one: one.number, default=HandIn()).author or person
    return replace(
        member,
        author=author,
        hand_in=hand_in and hand_in.number,
        was_withdrawn=author in facts.withdrawn,
    )


def _first_of_its_code(hand_in: HandIn, own: Sequence[HandIn]) -> HandIn:
    same_version = (one for one in own if (one.bot, one.version) == (hand_in.bot, hand_in.version))
    return min(same_version, key=lambda one: one.time().timestamp())


def _as_settled(facts: Facts, members: Sequence[Member], run: Run) -> Facts:
    """The facts of an event's own milestone: what was chosen then, and the refusals until then."""
    by_number = {one.number: one for own in facts.hand_ins.values() for one in own}
    chosen = defaultdict[int | None, set[int | None]](set, {None: set()})
    for member in members:
        chosen[member.author].add(member.hand_in)
    hand_ins = {}
    for author, numbers in chosen.items():
        kept = [by_number[number] for number in numbers if number in by_number]
        kept += [
            one
            for one in facts.hand_ins.get(author, ())
            if one.reason is not None and one.number <= (run.last_hand_in or 0)
        ]
        hand_ins[author] = [replace(one, author=author, milestone=_OWN.name) for one in kept]
    teams = {one.person: one.author for one in members if one.author and one.author != one.person}
    return facts._replace(
        teams={_OWN.name: teams},
        groups={},
        departures={},
        hand_ins=hand_ins,
        disqualifications=(),
        withdrawn={one.author for one in members if one.author and one.was_withdrawn},
    )
