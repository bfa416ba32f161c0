"""From a spec to an event that is ready to play: its bots frozen, and its defaults settled."""

from collections.abc import Collection
from dataclasses import dataclass

from msgspec.structs import replace

from arena.bots.resolve import ResolvedBot, Resolver, make_ready
from arena.errors import BadInput, Invalid
from arena.events.formats import format_named
from arena.events.formats.format import Format
from arena.events.spec import BotSpec, EventSpec
from arena.parsing.names import check_name, name_key
from arena.pools.runner import Runner
from arena.pools.start_check import check_starts
from arena.records import Entrant, Log, Notice, Settings
from arena.store.authors import Authors
from arena.store.database import Database
from arena.store.events import StoredEvent, add_event
from arena.store.packages import settled
from arena.store.registry import Registry
from arena.wording import last_line
from swoop.rules import MIN_PLAYERS

MAX_MATCHES = 5_000_000
_SAFE_SEED = 20  # characters


@dataclass(frozen=True)
class NewEvent:
    name: str
    settings: Settings
    entrants: dict[Entrant, Log]  # each with what it wrote as its start was checked
    tables: int
    matches: int


def create_event(
    spec: EventSpec, runner: Runner, database: Database, notice: Notice
) -> StoredEvent:
    new = prepare_event(spec, runner, Registry(database), notice)
    return add_event(database, new.name, spec.seed, new.settings, new.entrants, new.matches)


def prepare_event(spec: EventSpec, runner: Runner, registry: Registry, notice: Notice) -> NewEvent:
    """All that comes before an event is stored. Each bot is started once."""
    try:
        name = check_name(spec.name)
    except BadInput as error:
        raise spec.error("name", f"{error} Give the event a `name`.") from None
    resolver = Resolver(runner.copies, runner.private, registry)
    bots = _resolve(spec, resolver, Authors(registry.database).owners())
    form = _settle(spec, [bot.entrant.name for bot in bots])
    settings, tables = form.settings, len(form.table_sizes(len(bots)))
    if (matches := settings.rounds * form.matches_a_round(len(bots))) > MAX_MATCHES:
        key = form.length_key()
        raise spec.error(
            key, f"that makes {matches} matches, and the limit is {MAX_MATCHES}. Lower {key}."
        )
    try:
        settings = replace(settings, environment=settled(spec.environment, notice))
    except BadInput as error:
        raise spec.located(error, spec.lines.get("packages")) from None
    runner = runner.providing(settings.environment, notice)
    bots = make_ready(bots, runner, [registry.copies], notice)
    if len(spec.seed) < _SAFE_SEED and any(bot.origin != "sample" for bot in bots):
        notice(
            "A bot could guess this short seed from its own hand. Among strangers, leave `seed` "
            f"out, or use {_SAFE_SEED} or more random characters."
        )
    entrants = check_starts([bot.entrant for bot in bots], runner, settings)
    for entrant in entrants:
        if entrant.broken is not None:
            notice(f"{entrant.name} cannot start, and will forfeit: {last_line(entrant.broken)}")
    return NewEvent(name, settings, entrants, settings.rounds * tables, matches)


def _resolve(spec: EventSpec, resolver: Resolver, owned: Collection[str]) -> list[ResolvedBot]:
    def is_everyone(wanted: BotSpec) -> bool:
        """Unless a bot goes by that very word."""
        is_taken = (spec.folder / wanted.word).exists() or wanted.word in submitted
        return wanted.word.lower() == "submitted" and not (wanted.name or is_taken)

    submitted, most = (
        {one.name: one for one in resolver.everyone()},
        format_named(spec.format).max_bots,
    )
    listed = [(one, is_everyone(one)) for one in spec.bots or ()]
    listed += [(BotSpec("submitted", None, spec.lines.get("bots")), True)] * (spec.bots is None)
    if sum(len(submitted) if everyone else 1 for _, everyone in listed) > most:
        raise spec.error(
            "bots", f"a {spec.format} event takes {most} bots at most. Split the field."
        )
    bots, earlier = [], dict[str, BotSpec]()
    for wanted, everyone in listed:
        try:
            for bot in (
                map(resolver.resolve_submitted, submitted.values())
                if everyone
                else [resolver.resolve(wanted.word, spec.folder, wanted.name)]
            ):
                name = name_key(bot.entrant.name)
                advice = "Give one another name" + f': {{name: other, bot: "{wanted.word}"}}' * (
                    not everyone
                )
                if first := earlier.get(name):
                    other = f"the bot on line {first.line}" if first.line else first.word
                    raise Invalid(f'{other} is called "{name}" too. {advice}')
                if name in owned and bot.origin != "submitted":
                    raise Invalid(f'"{name}" is also the name of an author\'s bot. {advice}')
                bots.append(bot)
                earlier[name] = wanted
        except BadInput as error:
            raise spec.located(error, wanted.line) from None
    return bots


def _settle(spec: EventSpec, names: list[str]) -> Format:
    kind = format_named(spec.format)
    settings = Settings(
        format=spec.format,
        table_size=_table_size(spec, len(names)),
        rounds=0,
        duplicate=spec.duplicate,
        rules=spec.rules,
        limits=spec.limits,
    )
    form = kind(kind.settle(settings, spec, names), spec.seed)
    try:
        spec.rules.pack(max(form.table_sizes(len(names))))
    except ValueError as error:
        raise spec.error("rules", f"{error}, for the largest table.") from None
    return kind(replace(form.settings, rounds=spec.rounds or form.default_rounds(names)), spec.seed)


def _table_size(spec: EventSpec, bots: int) -> int:
    if bots < MIN_PLAYERS:
        more = "Submit more" if spec.bots is None else "List more under `bots`"
        raise spec.error(
            "bots",
            f"an event needs at least {MIN_PLAYERS} bots, and this has {bots}. "
            f"{more}, such as sample:greedy.",
        )
    size = spec.table_size or min(4, bots)
    if size > bots:
        raise spec.error(
            "table_size",
            f"a table of {size} needs {size} bots, and there are {bots}. "
            "Add bots, or lower table_size.",
        )
    return size
