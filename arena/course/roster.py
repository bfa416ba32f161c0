"""Load a class list, and join it to the authors that imports have made."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from arena.course.identity import Unclear, how_to_settle, identify
from arena.course.members import Members, changing
from arena.course.teams import look_alike_teams, set_members, update_teams
from arena.errors import Conflict
from arena.parsing.names import as_name, person_key, same_name
from arena.parsing.roster_csv import Student
from arena.store.actions import Actions, Actor
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.registry import Registry
from arena.store.removal import rename_on_server
from arena.wording import some

Before = Mapping[int, Author]  # every author, as they were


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
    students: Sequence[Student], database: Database, actor: Actor, drops: bool = False
) -> Loaded:
    """With `drops`, whoever was on the roster and is not among these students is dropped."""
    loaded = Loaded(len(students))
    registry = Registry(database)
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
        team_names = _team_names(members)
        team_names |= {number: one.team for number, one in listed.items() if one.team is not None}
        team_names = {number: name for number, name in team_names.items() if name}
        loaded.teams = update_teams(members, team_names, set(registry.names()))
        loaded.warnings += look_alike_teams(team_names.values())
        _rename_groups(members, before)
        _rename_bots(members, before, registry)
        _join_strangers(members, database, loaded)
        counts = f"{loaded.new} new, {loaded.dropped} dropped"
        Actions(database).add(actor, f"loaded a roster of {len(students)}", details=counts)
        loaded.changes = _report_changes(members, before, registry, actor)
    return loaded


def set_dropped(person: Author, is_dropped: bool, database: Database, actor: Actor) -> None:
    with changing(database) as members:
        before = dict(members.by_number)
        if is_dropped:
            _drop(members, [person], database.now())
        else:
            _bring_back(members, person)
        _report_changes(members, before, Registry(database), actor)


def set_team(person: Author, team: str, database: Database, actor: Actor) -> None:
    """With no name, they are in none."""
    registry = Registry(database)
    with changing(database) as members:
        before = dict(members.by_number)
        names = _team_names(members) | {person.number: team}
        names = {number: name for number, name in names.items() if name}
        update_teams(members, names, set(registry.names()))
        _rename_bots(members, before, registry)
        _report_changes(members, before, registry, actor)


def rename_bot(author: Author, wanted: str, database: Database) -> None:
    registry = Registry(database)
    with changing(database) as members:
        own = [
            author.bot,
            *(old for old, bot in registry.former_names().items() if bot == author.bot),
        ]
        if members.new_name(wanted, own) != wanted:
            raise Conflict("That name is taken, or is kept for the arena's use. Choose another.")
        members.change(author.number, bot=wanted)
        registry.rename(author.bot, wanted, author.name)
        rename_on_server(database, {author.bot: wanted})


def _report_changes(
    members: Members, before: Before, registry: Registry, actor: Actor
) -> list[str]:
    changes = [*_changes(members, before), *_follow_departures(members, registry)]
    for author, change in changes:
        log = Actions(registry.database)
        log.add(actor, "changed the roster for {}", author.name, author.number, change)
    return [change for _, change in changes]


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


def _bring_back(members: Members, author: Author) -> None:
    members.change(author.number, dropped=None, former_teams=())
    for team in filter(None, map(members.by_number.get, author.former_teams)):
        set_members(members, team, tuple(sorted({*team.members, author.number})))


def _drop(members: Members, people: Sequence[Author], now: str) -> None:
    leaving = {person.number for person in people}
    for number in leaving:
        members.change(number, dropped=now)
    for team in members:
        if gone := leaving.intersection(team.members):
            set_members(members, team, tuple(one for one in team.members if one not in gone))
            for number in gone:
                teams = (*members.by_number[number].former_teams, team.number)
                members.change(number, former_teams=teams)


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
    former_names = registry.former_names()
    names = {}
    for author in members:
        old = before.get(author.number)
        if not old or old.name == author.name or not (old.listed or old.is_team):
            continue
        if not old.bot.startswith(as_name(old.name)[:50]):
            continue
        own = [old.bot, *(name for name, bot in former_names.items() if bot == old.bot)]
        new = members.new_name(author.name, own)
        if new != old.bot:
            names[old.bot] = new
            members.change(author.number, bot=new)
            registry.rename(old.bot, new, author.name)
    if names:
        rename_on_server(registry.database, names)


def _changes(members: Members, before: Before) -> Iterator[tuple[Author, str]]:
    old_teams = {person: team for team in before.values() if team.listed for person in team.members}
    teams = {person: team for team in members if team.listed for person in team.members}
    for author in members:
        old = before.get(author.number)
        if not old or (author.is_team and not old.listed):
            continue
        if not old.listed and old.dropped == author.dropped:
            continue
        who = f"The team {old.name}" if author.is_team else f"{old.name} (id {old.id})"
        if old.name != author.name:
            bot = f", and the bot is {author.bot}" if old.bot != author.bot else ""
            yield author, f"{who} is now called {author.name}{bot}."
        if author.is_team:
            continue
        if old.id != author.id:
            yield author, f"{who} now has the id {author.id}."
        if bool(old.dropped) != bool(author.dropped):
            yield author, f"{who} is dropped." if author.dropped else f"{who} is back."
        if old.section and old.section != author.section:
            yield (
                author,
                f"{who} moves from the section {old.section} to {author.section or 'none'}.",
            )
        left = old_teams.get(author.number)
        joined = teams.get(author.number)
        if left and (not joined or joined.number != left.number):
            yield author, f"{who} leaves the team {left.name}."
        if joined and (not left or joined.number != left.number):
            yield author, f"{who} joins the team {joined.name}."


def _follow_departures(members: Members, registry: Registry) -> Iterator[tuple[Author, str]]:
    """The bot of one who has left plays no more, until they are back."""
    latest = registry.latest()
    for author in members:
        version = latest.get(author.bot)
        if version and author.has_left and not version.withdrawn:
            registry.set_withdrawn(author.bot, True, "drop")
            yield author, f"The bot {author.bot} is withdrawn, since nobody on the roster owns it."
        elif version and not author.has_left and version.withdrawn_for == "drop":
            registry.set_withdrawn(author.bot, False)
            yield author, f"The bot {author.bot} is back."


# Authors that imports have made


def _join_strangers(members: Members, database: Database, loaded: Loaded) -> None:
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
