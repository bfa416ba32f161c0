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
        on_roster = [author for author in members if author.listed]
        identities = identify([stranger.senders for stranger in strangers], on_roster)
        for stranger, who in zip(strangers, identities, strict=True):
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
    # Those on the roster so far whom no row of this one has matched yet.
    unmatched = {
        author.number: author for author in members if author.listed and not author.is_team
    }
    ids = {person_key(student.id) for student in students}
    by_id = {person_key(author.id): author for author in unmatched.values()}
    by_contact = {  # another site's list may have other ids for the same students
        key: author
        for author in unmatched.values()
        if person_key(author.id) not in ids
        for key in _contact_keys(author)
    }
    for author in members:
        key = person_key(author.id)
        if key not in ids or key in by_id or author.senders or author.is_team:
            continue
        if author.signed_up:
            loaded.warnings.append(
                f'{author.name} signed up as "{author.id}", which is a student\'s id. Anyone '
                "could have, so they were not joined. Invite the student, and withdraw the "
                "other bot."
            )
        else:  # the organiser made them, with a token or an invitation
            by_id[key] = unmatched[author.number] = members.change(author.number, listed=True)

    for student in students:
        candidates = [
            by_id.get(person_key(student.id)),
            *map(by_contact.get, _contact_keys(student)),
        ]
        known = [author for author in candidates if author and author.number in unmatched]
        if known:
            author = unmatched.pop(known[0].number)
        else:
            author = members.add(student.id, student.name or student.id, listed=True)
            loaded.new += 1
        _update_person(members, author, student)
    if unmatched:
        names = some([author.name for author in unmatched.values()])
        loaded.warnings.append(f"Kept from before, though this file does not list them: {names}.")


def _contact_keys(person: Author | Student) -> list[str]:
    return [person_key(text) for text in (person.email, person.username) if text]


def _update_person(members: Members, author: Author, student: Student) -> None:
    """What the file has no column for stays as it was."""
    facts = {key: value for key, value in student._asdict().items() if value is not None}
    ids = facts.pop("ids") or (author.id,)
    all_ids = dict.fromkeys([*ids, *author.other_ids])
    facts["id"] = ids[0]
    facts["other_ids"] = tuple(other for other in all_ids if other != ids[0])
    facts["name"] = student.name or author.name
    members.change(author.number, **facts)


def _update_teams(members: Members, loaded: Loaded) -> None:
    wanted = defaultdict[str, list[Author]](list)
    for person in members:
        if person.team:
            wanted[person_key(person.team)].append(person)
    loaded.teams = len(wanted)
    for team in members:
        if team.is_team and team.listed:
            people = wanted.pop(person_key(team.id), [])
            members.change(team.number, members=tuple(person.number for person in people))
    for people in wanted.values():
        numbers = tuple(person.number for person in people)
        name = people[0].team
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
            numbers = (set(team.members) - {stranger.number}) | {listed.number}
            members.change(team.number, members=tuple(sorted(numbers)))
    Authors(database).merge(stranger.number, listed.number)
    loaded.joined += 1
