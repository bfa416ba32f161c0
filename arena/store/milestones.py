"""Milestones, with their teams, extensions and disqualifications."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from functools import lru_cache

from arena.counting.facts import Disqualification, Extension, Milestone, Terms
from arena.errors import NotFound, suggest
from arena.parsing.moments import read_moment, write_moment
from arena.parsing.names import check_name, name_key, person_key
from arena.store.database import Database, to_json
from arena.wording import some

_HAS_FACTS = " OR ".join(
    f"EXISTS (SELECT 1 FROM {table} WHERE milestone = ?1{only})"
    for table, only in (
        ("hand_ins", ""),
        ("selections", ""),
        ("disqualifications", ""),
        ("extensions", " AND NOT from_file"),
    )
)


@lru_cache(256)
def stored_moment(text: str | None) -> datetime | None:
    return read_moment(text, "A stored deadline") if text else None


def as_stored_moment(moment: datetime | None) -> str | None:
    return write_moment(moment) if moment else None


class Milestones:
    def __init__(self, database: Database) -> None:
        self.database = database

    def all(self) -> list[Milestone]:
        """The earliest first."""
        query = """SELECT id, name, is_served, deadline, late_until, late_per_day, run
            FROM milestones ORDER BY position"""
        found = []
        for id, name, is_served, deadline, late_until, per_day, run in self.database.rows(query):
            terms = Terms(stored_moment(deadline), stored_moment(late_until), per_day)
            found.append(Milestone(id, name, bool(is_served), terms, run))
        return found

    def served(self) -> list[Milestone]:
        return [milestone for milestone in self.all() if milestone.is_served]

    def find(self, word: str) -> Milestone | None:
        return next((one for one in self.all() if person_key(one.name) == person_key(word)), None)

    def formerly_called(self, word: str) -> Milestone | None:
        query = "SELECT milestone FROM former_milestone_names WHERE name = ?"
        id = self.database.value(query, person_key(word))
        return next((one for one in self.all() if one.id == id), None)

    def published(self) -> list[str]:
        query = """SELECT name FROM milestones JOIN runs ON event = run
            WHERE published AND is_served ORDER BY position"""
        return [name for (name,) in self.database.rows(query)]

    def called(self, word: str) -> str:
        """As it was first spelt; or a new one's name."""
        word = name_key(check_name(word.strip()))
        known = self.find(word)
        return known.name if known else word

    def known(self, word: str) -> Milestone:
        if milestone := self.find(word):
            return milestone
        names = [milestone.name for milestone in self.all()]
        advice = suggest(word, names) if names else "Name it as you import its hand-ins."
        raise NotFound(f'Nothing was handed in for a milestone "{word}". {advice}')

    def order_with(self, name: str) -> list[str]:
        """A new one comes last, but before a server's, and before any with a higher number."""
        milestones = self.all()
        known = [milestone.name for milestone in milestones]
        if name in known:
            return known
        later = (
            at for at, one in enumerate(milestones) if one.is_served or _is_lower(name, one.name)
        )
        at = next(later, len(known))
        return [*known[:at], name, *known[at:]]

    def remark_on(self, milestone: str | None) -> str | None:
        """So that a milestone which is mistyped, or forgotten, is noticed."""
        known = [one.name for one in self.all()]
        if known and not milestone and not self.served():  # where its time says what it is for
            return f"It is for no milestone, so it will not count for {some(known)}."
        if known and milestone and milestone not in known:
            order = ", ".join(self.order_with(milestone))
            return f"{milestone} is a new milestone. Their order is: {order}."
        return None

    def add(self, name: str) -> Milestone:
        """Unless it is there. It begins with today's teams."""
        with self.database.transaction():
            if not self.find(name):
                order = self.order_with(name)
                id = self.database.insert("milestones", name=name, position=0)
                self.set_teams(id, self.todays_teams())
                self.set_order(order)
            return self.known(name)

    def set_order(self, names: Sequence[str]) -> None:
        for position, name in enumerate(names):
            self.database.rows("UPDATE milestones SET position = ? WHERE name = ?", position, name)

    def change(self, milestone: Milestone, **columns: object) -> None:
        self.database.update("milestones", milestone.id, **columns)

    def rename(self, milestone: Milestone, name: str) -> None:
        remember = "REPLACE INTO former_milestone_names (name, milestone) VALUES (?, ?)"
        self.database.rows(remember, person_key(milestone.name), milestone.id)
        self.change(milestone, name=name)

    def set_terms(self, milestone: Milestone, terms: Terms) -> None:
        self.change(
            milestone,
            is_served=True,
            deadline=as_stored_moment(terms.deadline),
            late_until=as_stored_moment(terms.late_until),
            late_per_day=terms.late_per_day,
        )

    def has_facts(self, milestone: Milestone) -> bool:
        return bool(self.database.value(f"SELECT {_HAS_FACTS}", milestone.id))

    def has_been_played(self, milestone: Milestone) -> bool:
        query = "SELECT 1 FROM selections WHERE milestone = ?"
        return bool(self.database.value(query, milestone.id))

    def remove(self, milestone: Milestone) -> None:
        self.database.rows("DELETE FROM milestones WHERE id = ?", milestone.id)

    def merge(self, old: Milestone, new: Milestone) -> None:
        """Of one that has had no deadline and no run on the server."""
        for table in ("hand_ins", "selections", "disqualifications", "departures"):
            change = f"UPDATE {table} SET milestone = ? WHERE milestone = ?"
            self.database.rows(change, new.id, old.id)
        self.remove(old)

    # Teams

    def todays_teams(self) -> dict[int, int]:
        """By person."""
        query = """SELECT person, team FROM memberships JOIN authors ON number = team
            WHERE milestone IS NULL AND listed"""
        return dict(self.database.rows(query))

    def set_teams(
        self, milestone: int, teams: Mapping[int, int | None], is_correction: bool = False
    ) -> None:
        """Of these people alone. After a correction, they were never in any other for it."""
        theirs = "milestone = ? AND person IN (SELECT value FROM json_each(?))"
        leave = """INSERT INTO departures (milestone, team, person, last_hand_in)
            SELECT milestone, team, person, (SELECT coalesce(max(number), 0) FROM hand_ins)
            FROM memberships"""
        for change in (
            "DELETE FROM departures" if is_correction else leave,
            "DELETE FROM memberships",
        ):
            self.database.rows(f"{change} WHERE {theirs}", milestone, to_json([*teams]))
        for person, team in teams.items():
            if team:
                self.database.insert("memberships", milestone=milestone, team=team, person=person)

    # Extensions

    def extensions(self) -> list[Extension]:
        query = """SELECT name, author, until, from_file FROM extensions
            JOIN milestones ON milestones.id = milestone ORDER BY extensions.id"""
        return [
            Extension(name, author, datetime.fromisoformat(until), bool(from_file))
            for name, author, until, from_file in self.database.rows(query)
        ]

    def extend(self, milestone: Milestone, author: int, until: datetime, from_file: bool) -> None:
        query = "REPLACE INTO extensions (milestone, author, until, from_file) VALUES (?, ?, ?, ?)"
        self.database.rows(query, milestone.id, author, until.isoformat(), from_file)

    def take_back_extension(self, milestone: Milestone, author: int) -> None:
        query = "DELETE FROM extensions WHERE milestone = ? AND author = ? AND NOT from_file"
        self.database.rows(query, milestone.id, author)

    def set_extensions_of_file(self, milestone: Milestone, given: Mapping[int, datetime]) -> None:
        self.database.rows("DELETE FROM extensions WHERE milestone = ? AND from_file", milestone.id)
        for author, until in given.items():
            self.extend(milestone, author, until, from_file=True)

    # Disqualifications

    def disqualifications(self) -> list[Disqualification]:
        """The latest first."""
        query = """SELECT person, name AS milestone, onward, why, is_shown FROM disqualifications
            JOIN milestones ON milestones.id = milestone ORDER BY disqualifications.id DESC"""
        return self.database.select(Disqualification, query)

    def disqualify(self, cause: Disqualification, bot: int | None) -> None:
        self.database.insert(
            "disqualifications",
            person=cause.person,
            bot=bot,
            milestone=self.known(cause.milestone).id,
            onward=cause.onward,
            why=cause.why,
            is_shown=cause.is_shown,
        )

    def reinstate_bot(self, bot: int) -> None:
        """Undo what followed from disqualifying it on the ladder."""
        self.database.rows("DELETE FROM disqualifications WHERE bot = ?", bot)

    def reinstate(self, people: Collection[int], milestone: Milestone) -> None:
        """In this milestone alone. What held for others too still holds for those."""
        order = [one.id for one in self.all()]
        place = order.index(milestone.id)
        query = """SELECT id, milestone, onward FROM disqualifications
            WHERE person IN (SELECT value FROM json_each(?))"""
        for id, first, onward in self.database.rows(query, to_json(list(people))):
            if onward and order.index(first) <= place:
                self._copy_disqualification(id, order[order.index(first) : place], onward=False)
                self._copy_disqualification(id, order[place + 1 : place + 2], onward=True)
            elif first != milestone.id:
                continue
            self.database.rows("DELETE FROM disqualifications WHERE id = ?", id)

    def _copy_disqualification(self, id: int, milestones: Iterable[int], onward: bool) -> None:
        copy = """INSERT INTO disqualifications (person, bot, milestone, onward, why, is_shown)
            SELECT person, bot, ?, ?, why, is_shown FROM disqualifications WHERE id = ?"""
        for milestone in milestones:
            self.database.rows(copy, milestone, onward, id)


def _is_lower(name: str, other: str) -> bool:
    ours, theirs = (re.fullmatch(r"(.*?)(\d+)(\D*)", one.casefold()) for one in (name, other))
    if not (ours and theirs) or ours.group(1, 3) != theirs.group(1, 3):
        return False
    return int(ours[2]) < int(theirs[2])
