"""From a spec to an event that is ready to play: its bots frozen, and its defaults settled."""

import dataclasses
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from arena.bots.resolve import Resolver, make_ready
from arena.errors import BadInput
from arena.events.class_list import ClassList, Entered, terms_of
from arena.events.defaults import with_defaults
from arena.events.field import Listed, baselines_of, resolve_field
from arena.events.schedule import outline
from arena.events.spec import EventSpec
from arena.parsing.names import check_name, name_key
from arena.pools.runner import Runner
from arena.pools.start_check import check_starts
from arena.records import Entrant, Log, Notice, Settings
from arena.results.outline import StageOutline
from arena.store.authors import Authors
from arena.store.database import Database
from arena.store.event_class import EventClass, store_class
from arena.store.events import StoredEvent, add_event
from arena.store.packages import with_pinned_versions
from arena.store.registry import Registry
from arena.wording import last_line

_SAFE_SEED = 20  # characters


@dataclass(frozen=True)
class NewEvent:
    name: str
    settings: Settings
    entrants: dict[Entrant, Log]  # each with what it wrote as its start was checked
    stages: list[StageOutline]
    seed: str
    event_class: EventClass

    @property
    def matches(self) -> int:
        return sum(stage.matches for stage in self.stages)


def create_event(
    spec: EventSpec, runner: Runner, database: Database, notice: Notice
) -> StoredEvent:
    return store_event(prepare_event(spec, runner, Registry(database), notice), database)


def store_event(new: NewEvent, database: Database) -> StoredEvent:
    with database.transaction():
        event = add_event(database, new.name, new.seed, new.settings, new.entrants, new.matches)
        store_class(database, event.id, new.event_class)
    return event


def prepare_event(spec: EventSpec, runner: Runner, registry: Registry, notice: Notice) -> NewEvent:
    """All that comes before an event is stored. Each bot is started once."""
    try:
        name = check_name(spec.name)
    except BadInput as error:
        raise spec.error("name", f"{error} Give the event a `name`.") from None
    resolver = Resolver(runner.copies, runner.private, registry)
    field = resolve_field(spec, resolver, registry, notice)
    bots = [listed.bot for listed in field]
    names = [bot.entrant.name for bot in bots]
    unranked = _unranked(field, Authors(registry.database).staff_bots())
    settings = with_defaults(_naming_challengers(spec, field), names, baselines_of(field), unranked)
    class_list = ClassList(registry.database, terms_of(spec, registry.database), spec.barred)
    owned = {bot for author in class_list.authors.values() for bot in author.bots}
    graded = [one.bot for one in field if _is_graded(one, settings, owned)]
    event_class = class_list.take([Entered(bot.entrant, bot.submitted_as) for bot in graded])
    try:
        settings = replace(settings, environment=with_pinned_versions(spec.environment, notice))
    except BadInput as error:
        raise spec.located(error, spec.lines.get("packages")) from None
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
    return NewEvent(
        name, settings, entrants, outline(settings, len(entrants)), spec.seed, event_class
    )


def _unranked(field: Sequence[Listed], staff_bots: Collection[str]) -> list[str]:
    return [
        one.bot.entrant.name
        for one in field
        if one.is_baseline or one.is_filler or one.bot.submitted_as in staff_bots
    ]


def _is_graded(listed: Listed, settings: Settings, owned: Collection[str]) -> bool:
    """An author's bot that is merely not ranked still stands for them, unless it is a yardstick."""
    bot = listed.bot.submitted_as
    if settings.is_benchmark:
        return not listed.is_baseline
    if listed.is_baseline:
        return bot in owned and baselines_of([listed])[0].marks is None
    return bot is not None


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
