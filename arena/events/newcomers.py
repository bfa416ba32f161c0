"""Add bots to a finished event, with only the tables that they need."""

import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.resolve import ResolvedBot, Resolver, make_ready
from arena.errors import BadInput, Conflict, Invalid, NotFound, Remedy
from arena.events.class_list import ClassList, Entered, entry_of_bot, extensions_of
from arena.events.event_file import read_event_file
from arena.events.plans import matches_up_to, number_tables
from arena.events.schedule import stage_format
from arena.naming import first_free_name
from arena.parsing.moments import read_moment, write_moment
from arena.pools.runner import Runner
from arena.pools.start_check import check_starts
from arena.records import Entrant, Log, Notice
from arena.results.marks import lateness
from arena.store.authors import Author, Authors
from arena.store.event_class import (
    ClassEntry,
    ClassMember,
    EventClass,
    Terms,
    read_class,
    store_class,
)
from arena.store.events import StoredEvent
from arena.store.extensions import Extensions
from arena.store.find_author import Directory, require_present
from arena.store.hand_ins import HandIns, last_accepted
from arena.store.registry import Registry
from arena.store.removal import replace_entrants
from arena.store.server_state import server_state
from arena.wording import duration, last_line
from swoop.rules import MIN_PLAYERS


class _Newcomer(NamedTuple):
    bot: ResolvedBot
    author: Author | None
    people: tuple[int, ...]  # who are to be graded on it, besides any who were on its author's


def add_bots(event: StoredEvent, words: Sequence[str], runner: Runner, notice: Notice) -> list[str]:
    """Store them and their tables, and give any remarks. The caller holds the event's lock."""
    if event.played() < event.planned:
        raise Conflict(f"{event.name} is not finished.", Remedy.RESUME_IT)
    if event.settings.is_staged:
        raise Invalid(f"{event.name} has stages, so no bot can be added to it. Run it again.")
    form = stage_format(event.settings, event.seed, 1)
    form.for_newcomers([], [])  # which raises if it takes none
    database = event.database
    whole = read_class(database, event.id)
    whole = whole._replace(terms=_with_later_extensions(whole.terms, event, notice))
    class_list = ClassList(database, whole.terms, {})
    newcomers = _newcomers(words, class_list, runner, Registry(database))
    ready = make_ready([one.bot for one in newcomers], runner, runner.copies, notice)
    started = check_starts([bot.entrant for bot in ready], runner, event.settings)

    with database.transaction():
        store_class(database, event.id, whole)
        seated = []
        for newcomer, (entrant, log) in zip(newcomers, started.items(), strict=True):
            if _enter(event, newcomer, entrant, log, class_list, notice):
                seated.append(entrant.name)
        absent = {*event.uncounted(), *event.stopped(), *seated}
        present = [entrant.name for entrant in event.entrants() if entrant.name not in absent]
        if seated and len(present) < MIN_PLAYERS - 1 and not event.settings.is_benchmark:
            raise Invalid(f"{event.name} has too few bots left to fill a table. Run it again.")
        rounds = form.for_newcomers(present, seated)
        tables = list(number_tables(rounds, event.settings, event.last_table(), first_round=1))
        if tables:
            try:
                event.settings.rules.pack(max(len(table.seating) for table in tables))
            except ValueError as error:
                raise Invalid(f"{error}, for the largest table. Run the event again.") from None
            event.add_tables(tables, matches_up_to(tables[-1], event.settings))
    return list(_remarks_on_lateness(event, newcomers))


def _remarks_on_lateness(event: StoredEvent, newcomers: Sequence[_Newcomer]) -> Iterator[str]:
    terms, entries, _ = read_class(event.database, event.id)
    if not (terms.deadline and terms.late_per_day):
        return
    deadline = read_moment(terms.deadline, "the deadline")
    authors = {newcomer.author.number for newcomer in newcomers if newcomer.author}
    hand_ins = {hand_in.number: hand_in for hand_in in HandIns(event.database).all()}
    for entry in entries:
        late = lateness(hand_ins.get(entry.hand_in or 0), deadline, entry.due)
        if entry.author in authors and entry.has_page and late.hours:
            yield (
                f"{entry.entrant} is {duration(3600 * late.hours)} late, which costs "
                f"{min(1, late.days * terms.late_per_day):.0%} of the mark. If they have an "
                "extension, put it in the event's file, and add them again."
            )


def _with_later_extensions(terms: Terms, event: StoredEvent, notice: Notice) -> Terms:
    """An extension is often given after the event has run: on its server, or in its file."""
    database = event.database
    if milestone := server_state(database).milestone_of(event.name):
        return replace(terms, extensions=Extensions(database).as_terms(milestone))
    if not (terms.file and Path(terms.file).exists()):
        return terms
    try:
        spec = read_event_file(Path(terms.file))
    except BadInput as error:
        raise Invalid(f"{error} It is read for any new `extensions`.") from None
    if not spec.deadline or write_moment(spec.deadline) != terms.deadline:
        notice(f"{terms.file} has another deadline now, so its extensions were not read.")
        return terms
    return replace(terms, extensions=extensions_of(spec, database))


def _newcomers(
    words: Sequence[str], class_list: ClassList, runner: Runner, registry: Registry
) -> list[_Newcomer]:
    """In an event of a milestone, an author stands for their hand-in for it."""
    directory = Directory(registry.database)
    resolver = Resolver(runner.copies, runner.private, registry)
    owners = Authors(registry.database).owners()
    found = dict[str, _Newcomer]()
    for word in words:
        named = None if Path(word).exists() else directory.look_up(word)
        milestone = class_list.milestone_of(named) if named else None
        if named and milestone:
            require_present(named)
            author = directory.author_for(named, milestone)
            hand_in = last_accepted(HandIns(registry.database).of(author.number), milestone)
            if not (hand_in and hand_in.bot and hand_in.version):
                raise NotFound(
                    f"{named.name} (id {named.id}) has no accepted hand-in for {milestone}.",
                    Remedy.HAND_IN_FOR_THEM,
                )
            bot = resolver.resolve_submitted(registry.version(hand_in.bot, hand_in.version))
        else:
            bot = resolver.resolve(word)
            if bot.submitted_as:
                bot = dataclasses.replace(bot, entrant=replace(bot.entrant, name=bot.submitted_as))
        owner = owners.get(bot.submitted_as or "")
        subject = named or owner
        people = (subject.members or (subject.number,)) if subject and owner else ()
        earlier = found.get(bot.entrant.name)
        if earlier and earlier.bot.entrant != bot.entrant:
            raise Invalid(f'Two of these would be called "{bot.entrant.name}". Add only one.')
        found[bot.entrant.name] = _Newcomer(
            bot, owner, people + (earlier.people if earlier else ())
        )
    return list(found.values())


def _enter(
    event: StoredEvent,
    newcomer: _Newcomer,
    entrant: Entrant,
    start_log: Log,
    class_list: ClassList,
    notice: Notice,
) -> bool:
    """Put it in the place of its author's earlier entrant. False if that has the same code."""
    whole = read_class(event.database, event.id)
    bot = newcomer.bot.submitted_as
    earlier = next((one for one in whole.entries if _is_theirs(one, newcomer)), None)
    is_same = earlier is not None and earlier.entrant and earlier.hash == entrant.program.hash
    if earlier and earlier.entrant and is_same:
        notice(f"{earlier.entrant} has played with this code already.")
        entrant = replace(entrant, name=earlier.entrant)
    else:
        if earlier and earlier.entrant:
            _retire(event, earlier.entrant, notice)
        _add_entrant(event, entrant, start_log, bot, notice)
    whole = read_class(event.database, event.id)
    number = (
        earlier.number if earlier else 1 + max((one.number for one in whole.entries), default=0)
    )
    if newcomer.author:
        entry = class_list.entry(number, newcomer.author, Entered(entrant, bot))
        store_class(event.database, event.id, _with_entry(whole, entry, newcomer, class_list))
    elif not class_list.authors and (bot or event.settings.is_benchmark):
        entry = entry_of_bot(number, Entered(entrant, bot))
        store_class(event.database, event.id, _with_entry(whole, entry, newcomer, class_list))
    return not is_same


def _is_theirs(entry: ClassEntry, newcomer: _Newcomer) -> bool:
    if newcomer.author and entry.author is not None:
        return entry.author == newcomer.author.number
    return (
        entry.author is None
        and entry.version is not None
        and entry.bot == newcomer.bot.submitted_as
    )


def _retire(event: StoredEvent, name: str, notice: Notice) -> None:
    """Its matches are kept, under a name that leaves its own free."""
    entrants = {entrant.name: entrant for entrant in event.entrants()}
    old = entrants[name]
    new_name = first_free_name(f"{name}@{old.version}", lambda one: one in entrants)
    replace_entrants(event, {name: replace(old, name=new_name)})
    event.set_replaced(new_name)
    notice(f"{name} played before. Those matches are kept as {new_name}, and no longer count.")


def _add_entrant(
    event: StoredEvent, entrant: Entrant, start_log: Log, bot: str | None, notice: Notice
) -> None:
    names = [one.name for one in event.entrants()]
    if entrant.name in names:
        raise Invalid(f'{event.name} has another bot called "{entrant.name}". Rename this one.')
    if entrant.broken is not None:
        notice(f"{entrant.name} cannot start, and will forfeit: {last_line(entrant.broken)}")
    event.add_entrant(entrant, len(names), start_log)
    if bot in Authors(event.database).staff_bots():
        unranked = (*event.settings.unranked, entrant.name)
        event.set_settings(replace(event.settings, unranked=unranked))


def _with_entry(
    whole: EventClass, entry: ClassEntry, newcomer: _Newcomer, class_list: ClassList
) -> EventClass:
    entries = {one.number: one for one in whole.entries} | {entry.number: entry}
    members = list(whole.members)
    if not newcomer.author and all(member.entry != entry.number for member in members):
        members.append(ClassMember(number=_next(members), person=None, entry=entry.number))
    for number in dict.fromkeys(newcomer.people):
        theirs = [member for member in members if member.person == number]
        members = [member for member in members if member.person != number]
        member = class_list.member(
            theirs[0].number if theirs else _next(members), class_list.authors[number], entry.number
        )
        # Whoever is added by name is to be graded, whatever their section.
        members.append(
            replace(member, place="graded") if member.place == "other section" else member
        )
    return EventClass(whole.terms, list(entries.values()), members)


def _next(members: Sequence[ClassMember]) -> int:
    return 1 + max((member.number for member in members), default=0)
