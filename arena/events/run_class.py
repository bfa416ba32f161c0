"""From an event's file to its class, and to the versions that a milestone or a section brings."""

from collections.abc import Collection, Iterable
from datetime import datetime

from msgspec.structs import replace

from arena.counting.classes import Member, RunClass, Selection, settled
from arena.counting.facts import Extension, Played, Run, Terms
from arena.counting.rule import Row, what_counts
from arena.errors import BadInput, Invalid, NotFound, suggest
from arena.events.spec import ClassSpec, EventSpec
from arena.store.authors import Authors
from arena.store.database import Database
from arena.store.facts import read_facts
from arena.store.find_author import Directory
from arena.store.hand_ins import HandIns
from arena.store.milestones import Milestones
from arena.store.registry import BotVersion, Registry
from arena.store.runs import save_members
from arena.store.scheduled import ScheduledEvent


def class_of(spec: EventSpec, database: Database) -> RunClass:
    """With nobody in it yet."""
    selections = []
    for wanted in spec.bots or ():
        if isinstance(wanted, ClassSpec):
            try:
                selections.append(as_selection(wanted, database))
            except BadInput as error:
                raise spec.located(error, wanted.line) from None
    run = Run(
        terms=Terms(spec.deadline, None, spec.late_per_day),
        extensions=as_extensions(extensions_of(spec, database)),
        last_hand_in=HandIns(database).last_number(),
    )
    return RunClass(run, selections, [])


def as_selection(wanted: ClassSpec, database: Database) -> Selection:
    """It refuses a milestone or a section that nobody has."""
    milestone = Milestones(database).known(wanted.milestone).name if wanted.milestone else None
    selection = Selection(milestone, wanted.section)
    sections = sorted(Authors(database).sections())
    if wanted.section and not any(map(selection.takes, sections)):
        advice = suggest(wanted.section, sections) if sections else 'The roster has no "section".'
        raise NotFound(f'Nobody is in a section "{wanted.section}". {advice}')
    return selection


def extensions_of(spec: EventSpec, database: Database) -> dict[int, datetime]:
    """By author."""
    found = dict[int, datetime]()
    directory = Directory(database)
    for extension in spec.extensions:
        try:
            author = directory.find(extension.author)
            if author.number in found:
                raise Invalid(f"{author.name} has two extensions. Keep one.")
        except BadInput as error:
            raise spec.located(error, extension.line) from None
        found[author.number] = extension.deadline
    return found


def as_extensions(given: dict[int, datetime]) -> list[Extension]:
    """A run's hold for whichever milestone it is of."""
    return [Extension("", author, until, from_file=True) for author, until in given.items()]


def chosen_versions(selection: Selection, run: Run, registry: Registry) -> list[BotVersion]:
    """A team's is, if any of its members is chosen."""
    database = registry.database
    authors = [author for author in Authors(database).all() if not author.has_left]
    people = {one.number for one in authors if not one.is_team and selection.takes(one.section)}
    if not selection.milestone:
        latest = registry.latest()
        bots = (one.bot for one in authors if not people.isdisjoint([one.number, *one.members]))
        return [latest[bot] for bot in bots if bot in latest and not latest[bot].withdrawn]
    facts = read_facts(database)
    rows = what_counts(facts, facts.milestone(selection.milestone), database.clock(), run)
    return versions_to_play((rows[person] for person in people), registry)


def versions_to_play(rows: Iterable[Row], registry: Registry) -> list[BotVersion]:
    """By name, and the latest first."""
    hand_ins = (row.hand_in for row in rows if row.can_play and row.hand_in)
    codes = {(one.bot or "", one.hash): one.version or 0 for one in hand_ins}
    versions = (registry.version(bot, number) for (bot, _), number in codes.items())
    return sorted(versions, key=lambda version: (version.name, -version.version))


def enrol(
    event: ScheduledEvent, members: Iterable[Member], played: Collection[Played] | None = None
) -> None:
    """Store them as of its class. Where it is of no milestone, each one's row is settled now."""
    whole = event.run_class()
    facts = read_facts(event.database)
    played = whole.run.played if played is None else played
    save_members(
        event.database,
        event.id,
        (
            one if whole.milestone_of(one.section) else settled(one, facts, played)
            for one in (replace(member, is_newcomer=False) for member in members)
            if one.person in facts.people  # and was not erased meanwhile
        ),
    )
