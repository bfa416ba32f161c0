"""Bring a home's milestones up to date with the server's file."""

import dataclasses
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from arena.bots.resolve import Resolver
from arena.counting.facts import Milestone, Terms
from arena.course.consequences import consequences
from arena.errors import BadInput, NotFound, suggest
from arena.events.defaults import with_defaults
from arena.events.event_file import read_milestone_event
from arena.events.run_class import extensions_of
from arena.events.spec import BotSpec, EventSpec, MilestoneSpec
from arena.records import Notice
from arena.store.actions import Actions, Actor
from arena.store.database import Database
from arena.store.events import scheduled_event
from arena.store.frozen import FrozenCopies
from arena.store.milestones import Milestones, as_stored_moment, stored_moment
from arena.store.registry import Registry
from arena.wording import moment, some
from swoop import Rules
from swoop.rules import MAX_PLAYERS

_THE_FILE = Actor("the server's file")


def set_up_milestones(spec: EventSpec, database: Database, notice: Notice) -> None:
    """Each one's file is read now, so that a mistake does not wait for its day."""
    stored = Milestones(database)
    listed = spec.server.all_milestones
    with database.transaction():
        _follow_names(spec, database, notice)
        with consequences(database) as changed_marks:
            names = [stored.add(one.name).name for one in listed]
            stored.set_order([*(one.name for one in stored.all() if one.name not in names), *names])
            for one in listed:
                try:
                    event = read_milestone_event(spec, one, notice)
                except NotFound as error:
                    raise spec.located(error.within(f"the event of {one.name}"), None) from None
                _check_stages(event)
                if one.event:
                    _check_bots(event, database)
                set_terms(stored.known(one.name), one, event, database)
        for change in changed_marks:
            notice(change)


def set_terms(
    milestone: Milestone, listed: MilestoneSpec, event: EventSpec, database: Database
) -> None:
    stored = Milestones(database)
    terms = Terms(event.deadline, listed.late_until, event.late_per_day)
    stored.set_terms(milestone, terms)
    stored.set_extensions_of_file(milestone, extensions_of(event, database))
    if _in_words(terms) != _in_words(milestone.terms):
        what = f"set the deadline of {milestone.name}"
        Actions(database).add(_THE_FILE, what, details=_in_words(terms))


def _in_words(terms: Terms) -> str:
    """As they read once they are stored."""
    deadline, late_until = map(
        stored_moment, map(as_stored_moment, (terms.deadline, terms.late_until))
    )
    words = moment(deadline) if deadline else "none"
    return f"{words}, and late until {moment(late_until)}" if late_until else words


# Which of the file's milestones are those that the store has


def _follow_names(spec: EventSpec, database: Database, notice: Notice) -> None:
    stored = Milestones(database)
    listed = spec.server.all_milestones
    known = _recognised(spec, stored)
    lost = [one for one in stored.served() if one not in known.values()]
    new = [one for one in listed if one.name not in known]
    for milestone in lost:
        successor = next((one for one in new if one.deadline == milestone.deadline), None)
        if successor:
            known[successor.name] = milestone
        elif not stored.has_facts(milestone):
            stored.remove(milestone)
        elif not milestone.deadline and not milestone.run:  # the term had no milestones so far
            stored.merge(milestone, known.get(listed[0].name) or stored.add(listed[0].name))
        else:
            raise spec.error("server", _lost(milestone, new))
    renamed = {name: milestone for name, milestone in known.items() if name != milestone.name}
    for milestone in renamed.values():  # first, as two may swap their names
        stored.change(milestone, name=f"\n{milestone.id}")
    for name, milestone in renamed.items():
        stored.rename(milestone, name)
        if (run := scheduled_event(database, milestone.run)) and run.name == milestone.name:
            run.rename(name)
        Actions(database).add(_THE_FILE, f"renamed {milestone.name} to {name}")
        notice(f"The milestone {milestone.name} is now called {name}.")


def _recognised(spec: EventSpec, stored: Milestones) -> dict[str, Milestone]:
    """By the name that the file gives. A `was` that has done its job may stay in the file."""
    known = dict[str, Milestone]()
    for one in spec.server.all_milestones:
        now, was = stored.find(one.name), stored.find(one.was or "")
        has_done_its_job = now and now == stored.formerly_called(one.was or "")
        if was and not has_done_its_job:
            known[one.name] = was
        elif one.was and not (now or was):
            advice = suggest(one.was, [milestone.name for milestone in stored.all()])
            if stored.all():
                raise spec.error("server", f'no milestone was called "{one.was}". {advice}')
    for one in spec.server.all_milestones:
        now = stored.find(one.name)
        if now and one.name in known and now not in known.values():
            raise spec.error("server", f'"{now.name}" and "{one.was}" are two milestones.')
        if now and one.name not in known and now not in known.values():
            known[one.name] = now
    if len(set(known.values())) < len(known):
        raise spec.error("server", "two milestones have the same `was`. Keep one.")
    return known


def _lost(milestone: Milestone, new: Sequence[MilestoneSpec]) -> str:
    way_out = "List it again."
    if new:
        names = some([one.name for one in new])
        way_out = (
            f"If it is now one of {names}, give that one `was: {milestone.name}`. Or list it again."
        )
    return (
        f"the milestone {milestone.name} has hand-ins or results, and this file no longer lists "
        f"it. {way_out}"
    )


def _check_bots(event: EventSpec, database: Database) -> None:
    """Those that are files or samples. Authors' bots may be still to come."""
    with tempfile.TemporaryDirectory(prefix="arena-") as scratch:
        resolver = Resolver(FrozenCopies(Path(scratch)), event.private, Registry(database))
        for bot in event.bots or ():
            if isinstance(bot, BotSpec) and re.search(r"^sample:|[/.]", bot.word):
                try:
                    resolver.resolve(bot.word, event.folder, bot.name)
                except BadInput as error:
                    raise event.located(error, bot.line) from None


def _check_stages(spec: EventSpec) -> None:
    """Against a stand-in field, so that a mistake does not wait for the day of the final."""
    if spec.stages:
        sizes = [MAX_PLAYERS, *(stage.keep or 0 for stage in spec.stages)]
        names = [str(number) for number in range(spec.stages[0].keep or max(sizes))]
        stages = tuple(dataclasses.replace(stage, challenger=None) for stage in spec.stages)
        roomy = dataclasses.replace(spec, stages=stages, challenger=names[0], rules=Rules())
        with_defaults(roomy, names)
