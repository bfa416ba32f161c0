"""Turn an event's list of bots into its field: each frozen, and under a name of its own."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from arena.bots.resolve import ResolvedBot, Resolver
from arena.errors import BadInput, Invalid, Remedy
from arena.events.formats import format_named
from arena.events.spec import BotSpec, EventSpec, TopSpec
from arena.parsing.names import name_key
from arena.records import Notice
from arena.results.entrant_versions import with_versions
from arena.results.standings.of_event import event_standings
from arena.results.standings.ranking import in_order, official_order
from arena.store.authors import Authors
from arena.store.events import find_event, list_events
from arena.store.registry import Registry
from arena.wording import plural, some


class Listed(NamedTuple):
    bot: ResolvedBot
    wanted: BotSpec | TopSpec
    word: str | None  # if it names this bot alone


def resolve_field(
    spec: EventSpec, resolver: Resolver, registry: Registry, notice: Notice
) -> list[Listed]:
    """A bot that is among an earlier event's top, and is also listed, plays once."""
    submitted = resolver.everyone()
    owned = Authors(registry.database).owners()
    wanted_bots = spec.bots
    if wanted_bots is None:
        wanted_bots = (BotSpec("submitted", line=spec.lines.get("bots")),)

    def is_everyone(wanted: BotSpec) -> bool:
        """The word "submitted" stands for every submitted bot, unless one bot goes by it."""
        if spec.bots is None:
            return True
        is_a_file = (spec.folder / wanted.word).exists()
        is_a_name = any(version.name == wanted.word for version in submitted)
        return wanted.word.lower() == "submitted" and not (wanted.name or is_a_file or is_a_name)

    def size(wanted: BotSpec | TopSpec) -> int:
        if isinstance(wanted, TopSpec):
            return wanted.top
        return len(submitted) if is_everyone(wanted) else 1

    def listed(wanted: BotSpec | TopSpec) -> Iterator[Listed]:
        if isinstance(wanted, TopSpec):
            for bot in _top(wanted, resolver, registry, notice):
                yield Listed(bot, wanted, None)
        elif wanted.entrant:
            yield Listed(resolver.resolve_entrant(wanted.entrant), wanted, wanted.word)
        elif is_everyone(wanted):
            for version in submitted:
                yield Listed(resolver.resolve_submitted(version), wanted, None)
        else:
            bot = resolver.resolve(wanted.word, spec.folder, wanted.name)
            yield Listed(bot, wanted, wanted.word)

    first = format_named(spec.all_stages[0].format)
    if sum(map(size, wanted_bots)) > first.max_bots:
        raise spec.error(
            "bots", f"a {first.name} event takes {first.max_bots} bots at most. Split the field."
        )
    field = dict[str, Listed]()
    for wanted in wanted_bots:
        try:
            for new in listed(wanted):
                name = name_key(new.bot.entrant.name)
                if name in owned and new.bot.origin != "submitted":
                    raise Invalid(f'"{name}" is also the name of an author\'s bot. {_advice(new)}')
                _refuse_namesake(field.setdefault(name, new), new)
        except BadInput as error:
            raise spec.located(error, wanted.line) from None
    return list(field.values())


def _refuse_namesake(old: Listed, new: Listed) -> None:
    qualified = isinstance(old.wanted, TopSpec) or isinstance(new.wanted, TopSpec)
    is_same = old.bot.entrant.program.hash == new.bot.entrant.program.hash
    if old is new or (qualified and is_same):
        return
    if old.wanted.line and old.wanted.line != new.wanted.line:
        other = f"the bot on line {old.wanted.line}"
    else:
        other = old.word or "another"
    code = ", and its code differs" if qualified else ""
    raise Invalid(f'{other} is called "{new.bot.entrant.name}" too{code}. {_advice(new)}')


def _advice(new: Listed) -> str:
    if new.word:
        return f'Give one another name: {{name: other, bot: "{new.word}"}}'
    return "Give one another name, or leave one out."


def _top(
    wanted: TopSpec, resolver: Resolver, registry: Registry, notice: Notice
) -> list[ResolvedBot]:
    event = find_event(registry.database, wanted.of)
    if event.played() < event.planned:
        raise Invalid(f"{event.name} is not finished, so it has no top yet.", Remedy.RESUME_IT)
    if event.settings.kind.is_endless:
        order = [row.bot for row in event_standings(event).rows]
    else:
        order = in_order(official_order(event, event.disqualified()))
    if len(order) < wanted.top:
        raise Invalid(f"{event.name} ranks only {plural(len(order), 'bot')}. Lower `top`.")
    numbered = re.compile(re.escape(event.name) + r"-\d+")
    later = [other.name for other in list_events(event.database) if numbered.fullmatch(other.name)]
    if later:
        notice(f"Taking the top of {event.name} itself, and not of {some(later)}.")
    entrants = {entrant.name: entrant for entrant in with_versions(event)}
    top = [entrants[name] for name in order[: wanted.top]]
    withdrawn = {name for name, version in registry.latest().items() if version.withdrawn}
    if gone := [entrant.name for entrant in top if entrant.version and entrant.name in withdrawn]:
        notice(f"Withdrawn since {event.name}, but among its top, and so playing: {some(gone)}.")
    return [resolver.resolve_entrant(entrant) for entrant in top]
