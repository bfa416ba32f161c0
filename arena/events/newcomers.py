"""Add bots to a finished event, with only the tables that they need."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from arena.bots.resolve import ResolvedBot, Resolver, make_ready
from arena.counting.classes import Member
from arena.counting.effects import lateness_in_words
from arena.errors import BadInput, Conflict, Invalid, NotFound, Remedy
from arena.events.event_file import read_event_file
from arena.events.plans import matches_up_to, number_tables
from arena.events.run_class import as_extensions, enrol, extensions_of, versions_to_play
from arena.events.schedule import stage_format
from arena.naming import first_free_name
from arena.pools.runner import Runner
from arena.pools.start_check import check_starts
from arena.records import Entrant, Log, Notice
from arena.store.authors import Author, Authors
from arena.store.facts import read_facts
from arena.store.find_author import Directory, require_present
from arena.store.registry import Registry
from arena.store.runs import set_extensions
from arena.store.scheduled import ScheduledEvent
from arena.wording import last_line
from swoop.rules import MIN_PLAYERS


def add_bots(
    event: ScheduledEvent, words: Sequence[str], runner: Runner, notice: Notice
) -> list[str]:
    """In an event of a milestone, an author stands for the hand-in that counts for them.

    Gives any remarks. The caller holds the event's lock.
    """
    _require_room(event)
    _read_extensions_again(event, notice)
    database = event.database
    resolver = Resolver(runner.copies, runner.private, Registry(database))
    directory = Directory(database)
    owners = {author.bot_id: author for author in directory.authors}
    whole = event.run_class()
    bots = dict[Entrant, ResolvedBot]()
    members = dict[int, Member]()
    for word in words:
        named = None if Path(word).exists() else directory.look_up(word)
        theirs = _members_of(named, event) if named else []
        if named and theirs and whole.milestone_of(theirs[0].section):
            found = _counting_for(named, theirs[0], event, resolver, notice)
        else:
            found = [resolver.resolve(word)]
            owner = owners.get(found[0].entrant.bot or 0)
            theirs = _members_of(owner, event) if owner else []
        bots |= {bot.entrant: bot for bot in found}
        members |= {member.person: member for member in theirs}
    _add(event, list(bots.values()), list(members.values()), runner, notice)
    return list(_remarks_on_lateness(event, list(members)))


def add_late_entries(event: ScheduledEvent, runner: Runner, notice: Notice) -> None:
    _require_room(event)
    registry = Registry(event.database)
    resolver = Resolver(runner.copies, runner.private, registry)
    late = event.late_entries()
    versions = versions_to_play([row for _, row in late], registry)
    bots = [resolver.resolve_submitted(version) for version in versions]
    _add(event, bots, [member for member, _ in late], runner, notice)


def _require_room(event: ScheduledEvent) -> None:
    if not event.is_finished:
        raise Conflict(f"{event.name} is not finished.", Remedy.RESUME_IT)
    if event.settings.is_staged:
        raise Invalid(f"{event.name} has stages, so no bot can be added to it. Run it again.")
    stage_format(event.settings, event.seed, 1).for_newcomers([], [])  # which may take none


def _read_extensions_again(event: ScheduledEvent, notice: Notice) -> None:
    """One is often put in the event's file after the event has run."""
    file = event.run_fact("file")
    if not (isinstance(file, str) and Path(file).exists()):
        return
    try:
        spec = read_event_file(Path(file))
    except BadInput as error:
        raise Invalid(f"{error} It is read for any new `extensions`.") from None
    if spec.deadline != event.run().terms.deadline:
        notice(f"{file} has another deadline now, so its extensions were not read.")
        return
    with event.database.transaction():
        set_extensions(event.database, event.id, as_extensions(extensions_of(spec, event.database)))


# Who is meant


def _members_of(author: Author, event: ScheduledEvent) -> list[Member]:
    """They and their team. Whoever is added by name is to be graded, whatever their section."""
    facts = read_facts(event.database)
    whole = event.run_class()
    found = []
    for member in whole.members:
        teams = facts.teams_for(whole.milestone_of(member.section))
        team = teams.get(author.number, author.number)
        if member.person in (author.number, *author.members) or teams.get(member.person) == team:
            place = "graded" if member.place == "other section" else member.place
            found.append(replace(member, place=place))
    return sorted(found, key=lambda member: member.person != author.number)


def _counting_for(
    named: Author, member: Member, event: ScheduledEvent, resolver: Resolver, notice: Notice
) -> list[ResolvedBot]:
    if not named.is_team:
        require_present(named)
    database = event.database
    whole = event.run_class()._replace(members=[replace(member, is_newcomer=False)])
    [(_, row)] = whole.rows(read_facts(database), database.clock())
    who = f"{named.name} (id {named.id})"
    if row.status in ("disqualified", "withdrawn", "unclear"):
        notice(f"{who} is {row.status}, and was not added. {row.reason or ''}".strip())
        return []
    if not (row.hand_in and row.hand_in.bot and row.hand_in.version):
        raise NotFound(
            f"{who} has no accepted hand-in for {row.due.milestone.name}.", Remedy.HAND_IN_FOR_THEM
        )
    version = Registry(database).version(row.hand_in.bot, row.hand_in.version)
    return [resolver.resolve_submitted(version)]


def _remarks_on_lateness(event: ScheduledEvent, people: Sequence[int]) -> Iterator[str]:
    late = {
        row.hand_in.bot: row.lateness
        for _, row in event.rows()
        if row.person in people and row.hand_in and row.lateness.penalty
    }
    for bot, lateness in late.items():
        yield (
            f"{bot} is {lateness_in_words(lateness)}. If they have an extension, put it in the "
            "event's file, and add them again."
        )


# Adding them


def _add(
    event: ScheduledEvent,
    bots: Sequence[ResolvedBot],
    members: Sequence[Member],
    runner: Runner,
    notice: Notice,
) -> None:
    ready = make_ready(bots, runner, runner.copies, notice)
    started = check_starts([bot.entrant for bot in ready], runner, event.settings)
    with event.database.transaction():
        names = [_enter(event, entrant, log, notice) for entrant, log in started.items()]
        added = {(entrant.bot, entrant.program.identity) for entrant in started}
        rows = event.entrant_rows().values()
        ids = {row.id for row in rows if row.program and (row.bot, row.program.identity) in added}
        enrol(event, members, [one for one in event.run().played if one.entrant in ids])
        _seat(event.as_played(), list(filter(None, names)))


def _enter(event: ScheduledEvent, entrant: Entrant, start_log: Log, notice: Notice) -> str | None:
    """Gives the name that it will play under; None if its code has played already."""
    theirs = {
        name: one
        for name, one in event.entrant_rows().items()
        if entrant.bot and one.bot == entrant.bot
    }
    for name, row in theirs.items():
        if row.program and row.program.identity == entrant.program.identity and not row.replaced:
            notice(f"{name} has played with this code already.")
            return None
    earlier = theirs.get(entrant.name)
    if not earlier and entrant.name in event.entrant_rows():
        raise Invalid(f'{event.name} has another bot called "{entrant.name}". Rename this one.')
    if earlier and not event.milestones():  # only a milestone's hand-in replaces another
        entrant = replace(entrant, name=f"{entrant.name}@{entrant.version}")
    elif earlier:
        kept_as = f"{entrant.name}@{earlier.version}"
        notice(
            f"{entrant.name} played before. Those matches are kept as {kept_as}, "
            "and no longer count."
        )
    if entrant.broken is not None:
        notice(f"{entrant.name} cannot start, and will forfeit: {last_line(entrant.broken)}")
    taken = event.as_played().entrant_rows()
    played_as = f"{entrant.name}@{entrant.version}" if entrant.name in taken else entrant.name
    played_as = first_free_name(played_as, lambda name: name in taken)
    event.add_entrant(
        replace(entrant, deck=event.deck_for(entrant.program.identity)),
        start_log,
        name=played_as,
        is_ranked=entrant.bot not in Authors(event.database).staff_bots().values(),
    )
    return played_as


def _seat(event: ScheduledEvent, newcomers: Sequence[str]) -> None:
    settings = event.settings
    absent = {*event.uncounted(), *event.stopped(), *newcomers}
    present = [entrant.name for entrant in event.entrants() if entrant.name not in absent]
    if newcomers and len(present) < MIN_PLAYERS - 1 and not settings.is_benchmark:
        raise Invalid(f"{event.name} has too few bots left to fill a table. Run it again.")
    rounds = stage_format(settings, event.seed, 1).for_newcomers(present, newcomers)
    tables = list(number_tables(rounds, settings, event.last_table(), first_round=1))
    if not tables:
        return
    try:
        settings.rules.pack(max(len(table.seating) for table in tables))
    except ValueError as error:
        raise Invalid(f"{error}, for the largest table. Run the event again.") from None
    event.schedule(tables, matches_up_to(tables[-1], settings))
