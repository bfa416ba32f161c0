"""Make a home's ladder, or bring it up to date with the event file and the registry."""

import dataclasses
import re
import secrets
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path

from msgspec.structs import replace

from arena.bots.entry import default_name
from arena.bots.resolve import ResolvedBot, Resolver, make_ready
from arena.bots.samples import SAMPLE
from arena.errors import BadInput, CheckFailed, Invalid
from arena.events.class_list import terms_of
from arena.events.field import resolve_field
from arena.events.spec import BotSpec, ClassSpec, EventSpec, TopSpec
from arena.pools.runner import Runner
from arena.pools.start_check import check_starts
from arena.records import Entrant, EventKind, Notice, Settings
from arena.results.standings.of_ladder import active_entrants
from arena.store.authors import Authors
from arena.store.database import Database
from arena.store.event_class import store_terms
from arena.store.events import add_event
from arena.store.ladder import LadderEvent, ladder_event, ladder_events
from arena.store.packages import with_pinned_versions
from arena.store.registry import Registry
from arena.store.removal import delete_event

_SAMPLES = ("greedy", "counter", "random", "lowest")


class HouseRoles:
    """What the event file makes of each house bot. One that it does not list is a filler."""

    def __init__(self, spec: EventSpec) -> None:
        self._listed = {
            bot.name or default_name(Path(bot.word.removeprefix(SAMPLE))): bot
            for bot in spec.bots or ()
            if isinstance(bot, BotSpec)
        }

    def in_event(self, entrant: Entrant) -> BotSpec:
        """It keeps the word that entered it, since a challenger may be given by that."""
        unlisted = BotSpec(
            entrant.name, is_filler=not entrant.version and self._is_filler(entrant.name)
        )
        listed = self._listed.get(entrant.name, unlisted)
        return dataclasses.replace(listed, name=entrant.name, entrant=entrant, line=None)

    def is_ranked(self, name: str) -> bool:
        if name in self._listed:
            return not self._listed[name].is_baseline
        return not self._is_filler(name)

    @staticmethod
    def _is_filler(name: str) -> bool:
        return re.fullmatch(rf"({'|'.join(_SAMPLES)})( \d+)?", name) is not None


def set_up_ladder(spec: EventSpec, runner: Runner, database: Database, notice: Notice) -> None:
    """`runner` builds any new house bots, and sees that they start."""
    events = ladder_events(database)
    ladder = events.get(EventKind.LADDER)
    if ladder:
        _require_same_rules(ladder, spec)
    elif EventKind.CHALLENGES in events:  # those of a ladder that was deleted
        delete_event(events.pop(EventKind.CHALLENGES))
    settings = _settings(spec, notice)
    runner = runner.providing(settings.environment, notice)
    house = house_bots(ladder) if ladder else []
    new = _new_house(spec, house, settings.table_size, runner, database, notice)
    ready = [bot.entrant for bot in make_ready(new, runner, runner.copies, notice)]
    for entrant in check_starts(ready, runner, settings):
        if entrant.broken is not None:
            raise CheckFailed(f"The house bot {entrant.name} cannot start:\n{entrant.broken}")
        house.append(replace(entrant, version=0))
    runner.require_intact(house)
    names = tuple(entrant.name for entrant in house)
    roles = HouseRoles(spec)
    terms = replace(terms_of(dataclasses.replace(spec, bots=()), database), file=None)
    with database.transaction():
        for kind in (EventKind.LADDER, EventKind.CHALLENGES):
            own = replace(settings, format=kind.value, standing=kind.value, house=names)
            if kind not in events:  # with a secret of its own, since a ladder publishes its cards
                add_event(
                    database,
                    kind.value,
                    secrets.token_hex(16),
                    replace(own, has_unranked=True),
                    {},
                    0,
                )
            event = ladder_event(database, kind)
            has_unranked = event.settings.has_unranked
            unranked = tuple(name for name in names if has_unranked and not roles.is_ranked(name))
            event.set_settings(replace(own, has_unranked=has_unranked, unranked=unranked))
            store_terms(database, event.id, terms)
            event.activate(house)
        enter_active_versions(database)
    for kind, event in ladder_events(database).items():
        if event.name != kind.value:
            notice(
                f'An older event is called "{kind.value}". In commands, call this server\'s '
                f'"{event.name}".'
            )


def _require_same_rules(ladder: LadderEvent, spec: EventSpec) -> None:
    if ladder.settings.rules != spec.rules or ladder.settings.duplicate != spec.duplicate:
        raise Invalid(
            f"The ladder in {ladder.database.home} was begun under other rules than "
            f"{spec.file or 'the defaults'}, and its ratings hold only for those. Serve the file "
            "that it began with. To begin a new ladder, use another home; or, to keep the authors "
            f"and their bots, make a backup and then run `arena delete {ladder.name}`."
        )


def _settings(spec: EventSpec, notice: Notice) -> Settings:
    size = spec.table_size or 4
    try:
        spec.rules.pack(size)
        environment = with_pinned_versions(spec.environment, notice)
    except ValueError as error:
        raise spec.error("rules", f"{error}, for the ladder's tables.") from None
    except BadInput as error:
        raise spec.located(error, spec.lines.get("packages")) from None
    return Settings(
        table_size=size,
        rounds=1,
        duplicate=spec.duplicate,
        rules=spec.rules,
        limits=spec.limits,
        environment=environment,
    )


def house_bots(ladder: LadderEvent) -> list[Entrant]:
    entrants = {entrant.name: entrant for entrant in ladder.entrants()}
    return [entrants[name] for name in ladder.settings.house]


def enter_active_versions(database: Database) -> None:
    """Follow the registry, which commands may change at any time."""

    def changed(event: LadderEvent) -> set[Entrant]:
        active = active_entrants(house_bots(event), Registry(database).latest().values())
        return set(active).difference(event.entrants())

    for event in ladder_events(database).values():
        if changed(event):
            with database.transaction():
                event.activate(sorted(changed(event), key=lambda entrant: entrant.name))


def _new_house(
    spec: EventSpec,
    house: Sequence[Entrant],
    size: int,
    runner: Runner,
    database: Database,
    notice: Notice,
) -> list[ResolvedBot]:
    """A house bot never changes or leaves, since the scale rests on it."""
    registry = Registry(database)
    resolver = Resolver(runner.copies, runner.private, registry)
    of_authors = {*Authors(database).owners(), *registry.latest()}
    known = {entrant.name: entrant for entrant in house}
    new = []
    named = tuple(one for one in spec.bots or () if not isinstance(one, ClassSpec))
    named_only = dataclasses.replace(spec, bots=named)
    for listed in resolve_field(named_only, resolver, registry, notice):
        if not (listed.word or isinstance(listed.wanted, TopSpec)):
            continue  # it comes from `submitted`
        name = listed.bot.entrant.name
        if name not in known and name not in of_authors:
            new.append(listed.bot)
        elif name in known and known[name].program.hash != listed.bot.entrant.program.hash:
            notice(
                f"The house bot {name} plays as it was. To add its new code, give that a new name."
            )
    taken = {*known, *of_authors, *(bot.entrant.name for bot in new)}
    free = ((sample, name) for sample, name in _sample_names() if name not in taken)
    for sample, name in islice(free, max(0, size - len(known) - len(new))):
        new.append(resolver.resolve(f"sample:{sample}", name=name))
    return sorted(new, key=_is_greedy, reverse=True)


def _is_greedy(bot: ResolvedBot) -> bool:
    """The first house bot fixes the scale, and this one is neither hopeless nor unbeatable."""
    return bot.origin == "sample" and bot.path.stem == "greedy"


def _sample_names() -> Iterator[tuple[str, str]]:
    """Each sample under its own name, then each as its second, and so on."""
    for number in count(1):
        for sample in _SAMPLES:
            yield sample, sample if number == 1 else f"{sample} {number}"
