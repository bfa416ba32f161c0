"""Load a class list, and join it to the authors that imports have made."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from arena.course.identity import Unclear, how_to_settle, identify
from arena.course.members import Members, changing
from arena.parsing.names import person_key
from arena.parsing.roster_csv import Student
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.registry import Registry
from arena.wording import some


@dataclass
class Loaded:
    """Its fields are the keys of its JSON."""

    students: int
    new: int = 0
    teams: int = 0
    joined: int = 0  # authors from earlier imports who were found on it
    warnings: list[str] = field(default_factory=list)


def load_roster(students: Sequence[Student], database: Database) -> Loaded:
    loaded = Loaded(len(students))
    with changing(database) as members:
        _update_people(members, students, loaded)
        _update_teams(members, loaded)
        strangers = [author for author in members if not author.listed and author.senders]
        found = identify([one.senders for one in strangers], (one for one in members if one.listed))
        for stranger, who in zip(strangers, found, strict=True):
            if isinstance(who, Author):
                _join(members, stranger, members.by_number[who.number], database, loaded)
            elif isinstance(who, Unclear):
                loaded.warnings.append(f"The arena {who.reason}")
            else:
                sender = stranger.senders[-1]
                loaded.warnings.append(
                    f"{sender} handed in a bot, but is not on the roster. If they should be, "
                    f"{how_to_settle(sender)}."
                )
    return loaded


def _update_people(members: Members, students: Sequence[Student], loaded: Loaded) -> None:
    left = {one.number: one for one in members if one.listed and not one.is_team}
    ids = {person_key(student.id) for student in students}
    known = {person_key(one.id): one for one in left.values()}
    for one in left.values():  # another site's list may have other ids for the same students
        if person_key(one.id) not in ids:
            known |= {f" {person_key(key)}": one for key in (one.email, one.username) if key}
    for one in members:
        key = person_key(one.id)
        if key in ids and key not in known and not (one.senders or one.is_team):
            if one.signed_up:
                loaded.warnings.append(
                    f'{one.name} signed up as "{one.id}", which is a student\'s id. Anyone '
                    "could have, so they were not joined. Invite the student, and withdraw the "
                    "other bot."
                )
            else:  # the organiser made them, with a token or an invitation
                known[key] = left[one.number] = members.change(one.number, listed=True)
    for student in students:
        keys = [
            person_key(student.id),
            *(f" {person_key(k)}" for k in (student.email, student.username) if k),
        ]
        old = next((known[key] for key in keys if key in known and known[key].number in left), None)
        loaded.new += old is None
        author = (
            left.pop(old.number)
            if old
            else members.add(student.id, student.name or student.id, listed=True)
        )
        facts = {key: value for key, value in student._asdict().items() if value is not None}
        own = facts.pop("ids") or (author.id,)
        others = tuple(one for one in dict.fromkeys([*own, *author.other_ids]) if one != own[0])
        members.change(
            author.number,
            **facts | {"id": own[0], "other_ids": others, "name": student.name or author.name},
        )
    if left:
        names = some([one.name for one in left.values()])
        loaded.warnings.append(f"Kept from before, though this file does not list them: {names}.")


def _update_teams(members: Members, loaded: Loaded) -> None:
    wanted = defaultdict[str, list[Author]](list)
    for person in members:
        if person.team:
            wanted[person_key(person.team)].append(person)
    loaded.teams = len(wanted)
    for team in members:
        if team.is_team and team.listed:
            people = wanted.pop(person_key(team.id), [])
            members.change(team.number, members=tuple(one.number for one in people))
    for people in wanted.values():
        numbers, name = tuple(one.number for one in people), people[0].team
        members.add(name, name, listed=True, is_team=True, members=numbers)


def _join(
    members: Members, stranger: Author, listed: Author, database: Database, loaded: Loaded
) -> None:
    """A bot that has versions keeps its name. Of two such, the one that came last plays on."""
    registry = Registry(database)
    latest = registry.latest()
    bots = sorted(
        (bot for bot in (*listed.bots, *stranger.bots) if bot in latest),
        key=lambda bot: latest[bot].submitted,
    )
    current = bots.pop() if bots else listed.bot
    for bot in bots:
        if not latest[bot].withdrawn:
            registry.set_withdrawn(bot, True)
            loaded.warnings.append(
                f"{listed.name} had two bots. {bot} is withdrawn, and {current} stays."
            )
    senders = (*listed.senders, *stranger.senders)
    members.by_number[listed.number] = replace(
        listed, bot=current, former_bots=tuple(bots), senders=senders
    )
    del members.by_number[stranger.number]
    for team in members:
        if stranger.number in team.members:
            numbers = {listed.number if one == stranger.number else one for one in team.members}
            members.change(team.number, members=tuple(sorted(numbers)))
    Authors(database).merge(stranger.number, listed.number)
    loaded.joined += 1
