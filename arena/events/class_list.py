"""Work out an event's class, from the roster and the hand-ins as they stand."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from arena.errors import BadInput, Invalid, printable
from arena.events.selection import as_selection, is_chosen, is_in_section
from arena.events.spec import ClassSpec, EventSpec
from arena.parsing.moments import write_moment
from arena.parsing.names import same_name
from arena.records import Entrant
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.event_class import ClassEntry, ClassMember, EventClass, Place, Status, Terms
from arena.store.find_author import Directory
from arena.store.hand_ins import HandIn, HandIns
from arena.store.registry import BotVersion, Registry


class Entered(NamedTuple):
    """An entrant that is to be graded."""

    entrant: Entrant
    bot: str | None  # its name in the registry, if it came from there


def terms_of(spec: EventSpec, database: Database) -> Terms:
    wanted = [one for one in spec.bots or () if isinstance(one, ClassSpec)]
    file = spec.file if spec.granted is None else None
    return Terms(
        selections=tuple(as_selection(one, database) for one in wanted),
        deadline=write_moment(spec.deadline) if spec.deadline else None,
        late_per_day=spec.late_per_day,
        extensions=extensions_of(spec, database) if spec.granted is None else spec.granted,
        file=printable(os.path.abspath(file)) if file and spec.deadline else None,
    )


def extensions_of(spec: EventSpec, database: Database) -> tuple[tuple[int, str], ...]:
    directory = Directory(database)
    found = dict[int, str]()
    for extension in spec.extensions:
        try:
            author = directory.find(extension.author)
            if author.number in found:
                raise Invalid(f"{author.name} has two extensions. Keep one.")
            if spec.deadline and extension.deadline < spec.deadline:
                raise Invalid(f"the extension of {author.name} ends before the deadline. Mend it.")
        except BadInput as error:
            raise spec.located(error, extension.line) from None
        found[author.number] = extension.deadline.isoformat()
    return tuple(found.items())


class ClassList:
    """Every author's state, read once."""

    def __init__(self, database: Database, terms: Terms, barred: Mapping[str, str]) -> None:
        """`barred` has the bots that were disqualified beforehand, with why."""
        self.authors = {author.number: author for author in Authors(database).all()}
        self._terms = terms
        self._barred = barred
        self._hand_ins = HandIns(database).by_author()
        self._latest = Registry(database).latest()

    def take(self, entered: Sequence[Entered]) -> EventClass:
        if not self.authors:
            return self._of_bots_alone(entered)
        owners = {bot: author for author in self.authors.values() for bot in author.bots}
        by_author = defaultdict[int, list[Entered]](list)
        for one in sorted(entered, key=lambda one: one.entrant.version or 0):
            if one.bot in owners:
                by_author[owners[one.bot].number].append(one)
        entries = dict[int, ClassEntry]()  # by author
        for author in self.authors.values():
            own = by_author[author.number]
            if own or not author.has_left:
                entries[author.number] = self.entry(
                    len(entries) + 1, author, own[-1] if own else None
                )
        whole = EventClass(self._terms, list(entries.values()), [])
        for number, own in by_author.items():
            for earlier in own[:-1]:  # so that it is known to be no baseline
                entry = self.entry(len(whole.entries) + 1, self.authors[number], earlier)
                whole.entries.append(replace(entry, has_page=False))

        of_teams = defaultdict[int, list[ClassEntry]](list)
        for number, entry in entries.items():
            for member in self.authors[number].members:
                of_teams[member].append(entry)
        for person in self.authors.values():
            if not (person.is_team or person.has_left):
                counting = max([*of_teams[person.number], entries[person.number]], key=_relevance)
                whole.members.append(self.member(len(whole.members) + 1, person, counting.number))
        return whole

    def milestone_of(self, author: Author) -> str | None:
        selections = self._terms.selections
        theirs = [one for one in selections if is_chosen(author, one, self.authors)]
        return next((one.milestone for one in theirs or selections), None)

    def entry(self, number: int, author: Author, entered: Entered | None) -> ClassEntry:
        milestone = self.milestone_of(author)
        hand_ins = _for_milestone(self._hand_ins[author.number], milestone)
        accepted = [hand_in for hand_in in hand_ins if hand_in.is_accepted]
        latest = self._latest.get(author.bot)
        entry = ClassEntry(
            number=number,
            author=author.number,
            status="accepted",
            hand_in=hand_ins[-1].number if hand_ins else None,
            last_hand_in=hand_ins[-1].number if hand_ins else None,
            hand_ins=tuple(hand_in.number for hand_in in hand_ins),
            due=self._due(author),
            has_page=bool(hand_ins) or not self._has_team_page(author, milestone),
        )
        if entered:
            content = entered.entrant.program.hash
            brought_it = [one for one in self._hand_ins[author.number] if one.hash == content]
            brought_it = _for_milestone(brought_it, milestone) or brought_it
            return replace(
                entry,
                entrant=entered.entrant.name,
                bot=entered.bot,
                version=entered.entrant.version,
                hash=content,
                hand_in=brought_it[-1].number if brought_it else None,
            )
        if milestone and accepted:
            last = accepted[-1]
            entry = replace(entry, bot=last.bot, version=last.version, hash=last.hash)
        elif latest and not milestone:
            entry = replace(
                entry, bot=latest.name, version=latest.version, hash=latest.program.hash
            )
        status = self._why_absent(author, entry, latest, milestone)
        return replace(entry, status=status, why=self._barred.get(author.bot) or None)

    def member(self, number: int, person: Author, entry: int) -> ClassMember:
        selections = self._terms.selections
        place: Place = "graded"
        if not person.listed and self._has_roster:
            place = "stranger"
        elif selections and not any(is_in_section(person, one) for one in selections):
            place = "other section"
        return ClassMember(
            number=number, person=person.number, entry=entry, section=person.section, place=place
        )

    @cached_property
    def _has_roster(self) -> bool:
        return any(author.listed for author in self.authors.values())

    @cached_property
    def _teams(self) -> defaultdict[int, list[Author]]:
        teams = defaultdict[int, list[Author]](list)
        for team in self.authors.values():
            for person in team.members:
                teams[person].append(team)
        return teams

    def _has_team_page(self, person: Author, milestone: str | None) -> bool:
        return any(
            team.listed or _for_milestone(self._hand_ins[team.number], milestone)
            for team in self._teams[person.number]
        )

    def _due(self, author: Author) -> str | None:
        """A member's extension is their team's too."""
        theirs = [
            when for one, when in self._terms.extensions if one in (author.number, *author.members)
        ]
        return max(theirs, key=datetime.fromisoformat, default=None)

    def _why_absent(
        self, author: Author, entry: ClassEntry, latest: BotVersion | None, milestone: str | None
    ) -> Status:
        if author.bot in self._barred:
            return "disqualified"
        if entry.version:
            return "withdrawn" if latest and latest.withdrawn else "not in event"
        unclaimed = _for_milestone(self._hand_ins[None], milestone)
        if entry.hand_ins:
            return "refused"
        if any(same_name(hand_in.name, author.name) for hand_in in unclaimed):
            return "unclear"
        return "no entry"

    def _of_bots_alone(self, entered: Sequence[Entered]) -> EventClass:
        """Where no author is known, each bot stands for its own."""
        entries = [entry_of_bot(number, one) for number, one in enumerate(entered, 1)]
        playing = {one.bot for one in entered}
        for version in self._latest.values():
            if version.name not in playing:
                entry = ClassEntry(
                    number=len(entries) + 1,
                    author=None,
                    status="withdrawn" if version.withdrawn else "not in event",
                    bot=version.name,
                    version=version.version,
                    hash=version.program.hash,
                )
                entries.append(entry)
        members = [ClassMember(number=one.number, person=None, entry=one.number) for one in entries]
        return EventClass(self._terms, entries, members)


def entry_of_bot(number: int, entered: Entered) -> ClassEntry:
    """For one with no owner."""
    entrant = entered.entrant
    return ClassEntry(
        number=number,
        author=None,
        status="accepted",
        entrant=entrant.name,
        bot=entered.bot or entrant.name,
        version=entrant.version or None,
        hash=entrant.program.hash,
    )


def _for_milestone(hand_ins: Sequence[HandIn], milestone: str | None) -> list[HandIn]:
    """In an event of no milestone, all count that were sent."""
    if milestone is None:
        return [one for one in hand_ins if one.route != "deadline"]
    return [one for one in hand_ins if one.milestone == milestone]


def _relevance(entry: ClassEntry) -> tuple[bool, int]:
    """Of a person's own entry and their teams', one that played counts; and then the latest."""
    return bool(entry.entrant), entry.hand_in or 0
