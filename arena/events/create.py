"""From a spec to an event that is ready to play: its bots frozen, and its defaults settled."""

import dataclasses
import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import cast

from msgspec.structs import replace

from arena.bots.resolve import Resolver, make_ready
from arena.counting.classes import RunClass
from arena.errors import ArenaError, BadInput, printable
from arena.events.defaults import with_defaults
from arena.events.field import Listed, baselines_of, resolve_field
from arena.events.run_class import class_of, enrol
from arena.events.schedule import outline
from arena.events.spec import EventSpec
from arena.parsing.names import check_name, name_key
from arena.pools.runner import Runner
from arena.pools.start_check import check_starts
from arena.records import Entrant, Log, Notice, Settings
from arena.results.outline import StageOutline
from arena.store.authors import Authors
from arena.store.database import Database
from arena.store.events import SCHEDULED, add_event
from arena.store.milestones import Milestones
from arena.store.packages import with_pinned_versions
from arena.store.registry import Registry
from arena.store.runs import add_run
from arena.store.scheduled import ScheduledEvent
from arena.wording import last_line

_SAFE_SEED = 20  # characters


@dataclass(frozen=True)
class NewEvent:
    name: str
    settings: Settings
    entrants: dict[Entrant, Log]  # each with what it wrote as its start was checked
    stages: list[StageOutline]
    seed: str
    run_class: RunClass
    file: str | None  # in which an extension may be given later

    @property
    def matches(self) -> int:
        return sum(stage.matches for stage in self.stages)


def create_event(
    spec: EventSpec,
    runner: Runner,
    database: Database,
    notice: Notice,
    also: Callable[[ScheduledEvent], None] = lambda event: None,
) -> ScheduledEvent:
    """What `also` stores is committed with it. If anyone is erased meanwhile, it starts again."""
    registry = Registry(database)
    while True:
        everyone = _everyone(database)
        try:
            new = prepare_event(spec, runner, registry, notice)
        except ArenaError:
            with database.transaction():  # which waits for an erasure that is under way
                if everyone <= _everyone(database):
                    raise
            continue
        with database.transaction():
            if everyone <= _everyone(database):
                event = _store(new, database)
                also(event)
                return event


def _everyone(database: Database) -> set[object]:
    """Any erasure also removes the copies that no stored event needs yet."""
    return {*Registry(database).ids().items(), *(one.number for one in Authors(database).all())}


def _store(new: NewEvent, database: Database) -> ScheduledEvent:
    log = add_event(
        database, new.name, SCHEDULED, new.seed, new.settings, new.entrants, new.matches
    )
    event = cast(ScheduledEvent, log)
    add_run(database, event.id, new.run_class, new.file)
    enrol(event, event.run_class().members)
    return event


def prepare_event(spec: EventSpec, runner: Runner, registry: Registry, notice: Notice) -> NewEvent:
    """All that comes before an event is stored. Each bot is started once."""
    try:
        name = check_name(spec.name)
    except BadInput as error:
        raise spec.error("name", f"{error} Give the event a `name`.") from None
    resolver = Resolver(runner.copies, runner.private, registry)
    run_class = class_of(spec, registry.database)
    _note_servers_terms(spec, run_class, registry.database, notice)
    field = resolve_field(spec, resolver, registry, notice, run_class.run)
    bots = [listed.bot for listed in field]
    names = [bot.entrant.name for bot in bots]
    unranked = _unranked(field, Authors(registry.database).staff_bots().values())
    settings = with_defaults(_naming_challengers(spec, field), names, baselines_of(field), unranked)
    try:
        settings = replace(settings, environment=with_pinned_versions(spec.environment, notice))
    except BadInput as error:
        raise spec.located(error, spec.lines.get("packages")) from None
    settings = replace(settings, has_real_names=spec.names == "real")
    runner = runner.providing(settings.environment, notice)
    bots = make_ready(bots, runner, registry.copies, notice)
    if len(spec.seed) < _SAFE_SEED and any(bot.origin != "sample" for bot in bots):
        notice(
            "A bot could guess this short seed from its own hand. Among strangers, leave `seed` "
            f"out, or use {_SAFE_SEED} or more random characters."
        )
    entrants = check_starts([bot.entrant for bot in bots], runner, settings)
    for entrant in entrants:
        if entrant.broken is not None:
            notice(f"{entrant.name} cannot start, and will forfeit: {last_line(entrant.broken)}")
    file = printable(os.path.abspath(spec.file)) if spec.file and spec.deadline else None
    stages = outline(settings, len(entrants))
    return NewEvent(name, settings, entrants, stages, spec.seed, run_class, file)


def _note_servers_terms(
    spec: EventSpec, run_class: RunClass, database: Database, notice: Notice
) -> None:
    names = {selection.milestone for selection in run_class.selections}
    for milestone in Milestones(database).served():
        ours = (spec.deadline, spec.late_per_day)
        is_other = spec.deadline and ours != (milestone.deadline, milestone.terms.late_per_day)
        if milestone.name in names and is_other:
            notice(f"{milestone.name} is a server's, so its own terms count, and not this file's.")


def _unranked(field: Sequence[Listed], staff_bots: Collection[int]) -> list[str]:
    return [
        one.bot.entrant.name
        for one in field
        if one.is_baseline or one.is_filler or one.bot.entrant.bot in staff_bots
    ]


def _naming_challengers(spec: EventSpec, field: Sequence[Listed]) -> EventSpec:
    """A challenger may be given by its name, or by the word that entered it."""
    names: dict[str, str] = {}
    for listed in field:
        if listed.word:
            names.setdefault(name_key(listed.word), listed.bot.entrant.name)
    for listed in field:  # a name wins over a word
        names[name_key(listed.bot.entrant.name)] = listed.bot.entrant.name

    def named(word: str | None) -> str | None:
        return names.get(name_key(word), word) if word else word

    stages = tuple(
        dataclasses.replace(stage, challenger=named(stage.challenger)) for stage in spec.stages
    )
    return dataclasses.replace(spec, challenger=named(spec.challenger), stages=stages)
