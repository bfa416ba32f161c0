"""Bring a home's milestones up to date with the server's file."""

import dataclasses
import re
import tempfile
from pathlib import Path

from arena.bots.resolve import Resolver
from arena.errors import BadInput, NotFound
from arena.events.class_list import extensions_of
from arena.events.defaults import with_defaults
from arena.events.event_file import read_milestone_event
from arena.events.spec import BotSpec, EventSpec
from arena.records import Notice
from arena.store.actions import Actions, Actor
from arena.store.database import Database
from arena.store.extensions import Extensions
from arena.store.frozen import FrozenCopies
from arena.store.hand_ins import HandIns
from arena.store.registry import Registry
from arena.store.server_state import change_state, server_state
from arena.wording import moment
from swoop import Rules
from swoop.rules import MAX_PLAYERS


def set_up_milestones(spec: EventSpec, database: Database, notice: Notice) -> None:
    """Each one's file is read now, so that a mistake does not wait for its day."""
    times = {}
    with database.transaction():
        for milestone in spec.server.all_milestones:
            try:
                event = read_milestone_event(spec, milestone, notice)
            except NotFound as error:
                raise spec.located(error.within(f"the event of {milestone.name}"), None) from None
            _check_stages(event)
            if milestone.event:
                _check_bots(event, database)
            Extensions(database).set_from_file(milestone.name, extensions_of(event, database))
            times[milestone.name] = moment(milestone.deadline) if milestone.deadline else "none"
            if milestone.late_until:
                times[milestone.name] += f", and late until {moment(milestone.late_until)}"
        if spec.server.milestones:
            HandIns(database).put_last(list(times))
        before = server_state(database).milestones
        for name, words in times.items():
            if words != before.get(name, "none"):
                actor = Actor("the server's file")
                Actions(database).add(actor, f"set the deadline of {name}", details=words)
        if list(times.items()) != list(before.items()):
            change_state(database, milestones=times)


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
