"""Make a home's ladder, or bring it up to date with the event file."""

import dataclasses
import re
import secrets
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from arena.bots.entry import default_name
from arena.bots.resolve import ResolvedBot, Resolver, make_ready
from arena.bots.samples import FILLERS, SAMPLE, filler_names
from arena.errors import BadInput, CheckFailed, Invalid
from arena.events.field import resolve_field
from arena.events.spec import BotSpec, ClassSpec, EventSpec, TopSpec
from arena.pools.runner import Runner
from arena.pools.start_check import check_starts
from arena.records import Entrant, Notice, Settings, Stage
from arena.store.authors import Authors
from arena.store.database import Database
from arena.store.events import add_event, list_events
from arena.store.ladder import Ladder
from arena.store.match_log import MatchLog
from arena.store.packages import with_pinned_versions
from arena.store.registry import Registry
from arena.store.removal import delete_event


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

    def is_ranked(self, name: str, was_ranked: bool | None) -> bool:
        """One that the file does not list stays as it was."""
        if name in self._listed:
            return not self._listed[name].is_baseline
        return not self._is_filler(name) if was_ranked is None else was_ranked

    @staticmethod
    def _is_filler(name: str) -> bool:
        return re.fullmatch(rf"({'|'.join(FILLERS)})( \d+)?", name) is not None


def set_up_ladder(spec: EventSpec, runner: Runner, database: Database, notice: Notice) -> None:
    """`runner` builds any new house bots, and sees that they start."""
    events = {event.kind: event for event in list_events(database, Ladder)}
    ladder = events.get("ladder")
    if ladder:
        _require_same_rules(ladder, spec)
    elif "challenges" in events:  # those of a ladder that was deleted
        delete_event(events.pop("challenges"))
    settings = _settings(spec, notice)
    runner = runner.providing(settings.environment, notice)
    house = ladder.house_bots() if ladder else []
    new = _new_house(spec, house, settings.table_size, runner, database, notice)
    ready = [bot.entrant for bot in make_ready(new, runner, runner.copies, notice)]
    for entrant in check_starts(ready, runner, settings):
        if entrant.broken is not None:
            raise CheckFailed(f"The house bot {entrant.name} cannot start:\n{entrant.broken}")
        house.append(replace(entrant, version=0, bot=None))
    runner.require_intact(house)
    with database.transaction():
        for kind in ("ladder", "challenges"):
            own = settings.in_stage(replace(settings.stages[0], format=kind))
            # Each has a secret of its own, since a ladder publishes its cards.
            event = events.get(kind) or add_event(
                database, kind, kind, secrets.token_hex(16), own, {}
            )
            event.set_settings(own)
            _seat_house(event, house, HouseRoles(spec))
            if event.name != kind:
                notice(
                    f'An older event is called "{kind}". In commands, call this server\'s '
                    f'"{event.name}".'
                )


def _seat_house(event: MatchLog, house: Sequence[Entrant], roles: HouseRoles) -> None:
    for place, entrant in enumerate(house, 1):
        row = event.entrant_rows().get(entrant.name)
        is_ranked = roles.is_ranked(entrant.name, row.is_ranked if row else None)
        if row:
            event.change_entrant(entrant.name, is_ranked=is_ranked)
        else:
            event.add_entrant(entrant, house=place, is_ranked=is_ranked)


def _require_same_rules(ladder: Ladder, spec: EventSpec) -> None:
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
        stages=(Stage(table_size=size),),
        duplicate=spec.duplicate,
        rules=spec.rules,
        limits=spec.limits,
        environment=environment,
    )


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
    of_authors = {*Authors(database).owners(), *registry.latest(), *registry.public_names()}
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
        elif name in known and known[name].program.identity != listed.bot.entrant.program.identity:
            notice(
                f"The house bot {name} plays as it was. To add its new code, give that a new name."
            )
    taken = {*known, *of_authors, *(bot.entrant.name for bot in new)}
    free = ((sample, name) for sample, name in filler_names() if name not in taken)
    for sample, name in islice(free, max(0, size - len(known) - len(new))):
        new.append(resolver.resolve(f"sample:{sample}", name=name))
    return sorted(new, key=_is_greedy, reverse=True)


def _is_greedy(bot: ResolvedBot) -> bool:
    """The first house bot fixes the scale, and this one is neither hopeless nor unbeatable."""
    return bot.origin == "sample" and bot.path.stem == "greedy"
