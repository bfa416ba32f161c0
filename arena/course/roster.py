"""Load a class list; or drop one person, or change their team."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from arena.course import team_changes
from arena.course.consequences import consequences
from arena.course.identity import was_erased_as
from arena.course.members import Members, changing
from arena.course.roster_changes import Before, report_changes
from arena.course.strangers import join_strangers
from arena.course.teams import look_alike_teams, update_teams
from arena.errors import Conflict
from arena.parsing.names import as_name, name_words, person_key, same_name
from arena.parsing.roster_csv import Student
from arena.store.accounts import Accounts
from arena.store.actions import Actions, Actor
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.erasures import Erasures
from arena.store.milestones import Milestones
from arena.store.registry import Registry
from arena.wording import some


@dataclass
class Loaded:
    """Its fields are the keys of its JSON."""

    students: int
    new: int = 0
    teams: int = 0
    joined: int = 0  # authors from earlier imports who were found on it
    dropped: int = 0
    changes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def load_roster(
    students: Sequence[Student],
    database: Database,
    actor: Actor,
    drops: bool = False,
    since: str | None = None,
) -> Loaded:
    """With `drops`, whoever was on the roster and is not among these students is dropped.

    With `since`, its teams are a correction that holds from that milestone on.
    """
    loaded = Loaded(len(students))
    registry = Registry(database)
    with consequences(database) as changed_marks, _keeping_an_admin(database):
        accounts_before = Accounts(database).all()
        teams_before = Milestones(database).todays_teams()
        with changing(database) as members:
            before = dict(members.by_number)
            listed, unlisted = _update_people(members, students, loaded)
            if drops:
                _drop(members, unlisted, database.now())
                loaded.dropped = len(unlisted)
            elif unlisted:
                names = some([person.name for person in unlisted])
                loaded.warnings.append(
                    f"Kept from before, though this file does not list them: {names}."
                )
            teams = _team_names(members)
            teams |= {number: one.team for number, one in listed.items() if one.team is not None}
            teams = {number: name for number, name in teams.items() if name}
            loaded.teams = update_teams(members, teams, registry.ids())
            loaded.warnings += look_alike_teams(teams.values())
            _rename_groups(members, before)
            _rename_bots(members, before, registry)
        new = [author for author in members if author.number not in before]
        loaded.warnings += _end_erasures(new, Erasures(database))
        loaded.joined = join_strangers(database, loaded.warnings.append)
        Accounts(database).follow_ids(accounts_before)
        is_first = not any(author.listed and not author.is_team for author in before.values())
        correction = None
        if since:
            correction = team_changes.since(database, since, listed)
        elif is_first:
            correction = team_changes.of_first_roster(database, listed)
        loaded.warnings += team_changes.follow_teams(database, teams_before, correction)
        details = f"{loaded.new} new, {loaded.dropped} dropped"
        if since:
            details += f". Its teams hold since {since}."
        Actions(database).add(actor, f"loaded a roster of {len(students)}", details=details)
        if not is_first:
            loaded.changes += [
                f"{one.name} (id {one.id}) is new." for one in new if not one.is_team
            ]
        loaded.changes += report_changes(before, registry, actor)
    loaded.changes += changed_marks
    return loaded


def set_dropped(person: Author, is_dropped: bool, database: Database, actor: Actor) -> None:
    with _keeping_an_admin(database):
        with changing(database) as members:
            before = dict(members.by_number)
            if is_dropped:
                _drop(members, [person], database.now())
            else:
                _bring_back(members, person)
        report_changes(before, Registry(database), actor)


def set_team(
    person: Author, team: str, database: Database, actor: Actor, since: str | None = None
) -> list[str]:
    """With no name, they are in none. Gives what there is to tell."""
    registry = Registry(database)
    with database.transaction():
        teams_before = Milestones(database).todays_teams()
        with changing(database) as members:
            before = dict(members.by_number)
            names = _team_names(members) | {person.number: team}
            names = {number: name for number, name in names.items() if name}
            update_teams(members, names, registry.ids())
            _rename_bots(members, before, registry)
        correction = team_changes.since(database, since, [person.number]) if since else None
        notes = team_changes.follow_teams(database, teams_before, correction)
        report_changes(before, registry, actor)
    alike = [name for name in names.values() if name_words(name) == name_words(team)]
    return [*notes, *look_alike_teams(alike)]


@contextmanager
def _keeping_an_admin(database: Database) -> Iterator[None]:
    """A transaction, which is undone if it drops the last."""
    with database.transaction():
        admins = Accounts(database).admins()
        yield
        if admins and not Accounts(database).admins():
            people = (Authors(database).find(admin.author or 0) for admin in admins)
            names = some([person.name for person in people if person])
            raise Conflict(
                f"Dropping {names} would leave no admin who can sign in, so nothing was changed. "
                "Make another one first."
            )


# People


def _update_people(
    members: Members, students: Sequence[Student], loaded: Loaded
) -> tuple[dict[int, Student], list[Author]]:
    """Gives each student by their number, and those on the roster whom the file does not list."""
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

    listed = {}
    newcomers = []
    for student in students:
        other_keys = set(map(person_key, (*student.ids, *(student.aliases or ())))) - ids
        by_other_id = filter(None, map(by_id.get, sorted(other_keys)))
        candidates = [
            by_id.get(person_key(student.id)),
            *map(by_contact.get, _contact_keys(student)),
            *(author for author in by_other_id if same_name(author.name, student.name)),
        ]
        known = [author for author in candidates if author and author.number in unmatched]
        if known:
            author = unmatched.pop(known[0].number)
        else:
            author = members.add(student.id, student.name or student.id, listed=True)
            newcomers.append(author)
        _update_person(members, author, student)
        listed[author.number] = student
    loaded.new = len(newcomers)
    unlisted = [person for person in unmatched.values() if not person.dropped]
    absent = {person_key(person.name): person for person in unlisted}
    for person in newcomers:
        if namesake := absent.get(person_key(person.name)):
            loaded.warnings.append(
                f"{person.name} (id {person.id}) is new, and one of that name (id {namesake.id}) "
                "is not listed. If they are one, erase the new one, and load this again with the "
                "old id as their `alias`."
            )
    return listed, unlisted


def _end_erasures(newcomers: Sequence[Author], erasures: Erasures) -> Iterator[str]:
    """A download no longer passes over those who are back. Gives a warning for each person."""
    for erasure in erasures.all():
        if back := next((one for one in newcomers if was_erased_as(one, erasure)), None):
            erasures.remove(erasure)
            if not back.is_team:
                yield (
                    f"{back.name} (id {back.id}) was erased, and this roster brings them back. If "
                    "that is not meant, take them out of the file, and erase them again."
                )


def _contact_keys(person: Author | Student) -> list[str]:
    return [person_key(text) for text in (person.email, person.username) if text]


def _update_person(members: Members, author: Author, student: Student) -> None:
    """What the file has no column for stays as it was."""
    facts = {key: value for key, value in student._asdict().items() if value is not None}
    facts.pop("team", None)
    ids = list(facts.pop("ids") or [author.id])
    if person_key(ids[0]) == person_key(author.id) and len(author.id) > len(ids[0]):
        ids[0] = author.id  # a spreadsheet has dropped its leading zeros
    all_ids = dict.fromkeys([*ids, *author.other_ids])
    facts["id"] = ids[0]
    facts["other_ids"] = tuple(other for other in all_ids if other != ids[0])
    facts["name"] = student.name or author.name
    members.change(author.number, **facts)
    _bring_back(members, author)


def _bring_back(members: Members, person: Author) -> None:
    if not members.by_number[person.number].dropped:
        return
    members.change(person.number, dropped=None)
    for team in members:
        if person.number in team.absent:
            absent = tuple(one for one in team.absent if one != person.number)
            members.change(team.number, members=(*team.members, person.number), absent=absent)


def _drop(members: Members, people: Sequence[Author], now: str) -> None:
    """They stay in their teams, so that nobody else's row changes."""
    leaving = {person.number for person in people}
    for number in leaving:
        members.change(number, dropped=now)
    for team in members:
        if gone := leaving.intersection(team.members):
            staying = tuple(one for one in team.members if one not in gone)
            members.change(team.number, members=staying, absent=(*team.absent, *gone))


def _team_names(authors: Iterable[Author]) -> dict[int, str]:
    """By person: their team on the roster."""
    return {person: team.name for team in authors if team.listed for person in team.members}


# What follows from the changes


def _rename_groups(members: Members, before: Before) -> None:
    """Those who handed in together are called by their names."""
    for group in members:
        if group.is_team and not group.listed and set(group.members) <= before.keys():
            old_name = " & ".join(before[person].name for person in group.members)
            if group.name == old_name:
                members.change(group.number, name=members.team_words(group.members)[1])


def _rename_bots(members: Members, before: Before, registry: Registry) -> None:
    """A bot that was called after its author follows a correction of their name."""
    for author in members:
        old = before.get(author.number)
        if not old or old.name == author.name or not (old.listed or old.is_team):
            continue
        if not old.bot.startswith(as_name(old.name)[:50]):
            continue
        own = [old.bot, *registry.former_names(old.bot_id)]
        members.change(author.number, bot=members.new_name(author.name, own))
