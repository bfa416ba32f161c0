"""Turn an event's list of bots into its field: each frozen, and under a name of its own."""

import re
from collections.abc import Iterable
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
    submitted, owned = resolver.everyone(), Authors(registry.database).owners()
    entries = (
        spec.bots if spec.bots is not None else [BotSpec("submitted", None, spec.lines.get("bots"))]
    )

    def is_everyone(wanted: BotSpec) -> bool:
        """Unless a bot goes by that very word."""
        is_taken = (spec.folder / wanted.word).exists() or any(
            one.name == wanted.word for one in submitted
        )
        return spec.bots is None or (
            wanted.word.lower() == "submitted" and not (wanted.name or is_taken)
        )

    def listed(wanted: BotSpec | TopSpec) -> Iterable[Listed]:
        if isinstance(wanted, TopSpec):
            return (Listed(bot, wanted, None) for bot in _top(wanted, resolver, registry, notice))
        if wanted.entrant:
            return [Listed(resolver.resolve_entrant(wanted.entrant), wanted, wanted.word)]
        if is_everyone(wanted):
            return (Listed(resolver.resolve_submitted(one), wanted, None) for one in submitted)
        return [
            Listed(resolver.resolve(wanted.word, spec.folder, wanted.name), wanted, wanted.word)
        ]

    first = format_named(spec.all_stages[0].format)
    sizes = (
        one.top if isinstance(one, TopSpec) else len(submitted) if is_everyone(one) else 1
        for one in entries
    )
    if sum(sizes) > first.max_bots:
        raise spec.error(
            "bots", f"a {first.name} event takes {first.max_bots} bots at most. Split the field."
        )
    field = dict[str, Listed]()
    for wanted in entries:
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
    if old is not new and not (qualified and is_same):
        other = (
            f"the bot on line {old.wanted.line}"
            if old.wanted.line and old.wanted.line != new.wanted.line
            else old.word or "another"
        )
        code = ", and its code differs" * qualified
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
    again = re.compile(re.escape(event.name) + r"-\d+")
    if later := [one.name for one in list_events(event.database) if again.fullmatch(one.name)]:
        notice(f"Taking the top of {event.name} itself, and not of {some(later)}.")
    entrants, latest = {one.name: one for one in with_versions(event)}, registry.latest()
    top = [entrants[name] for name in order[: wanted.top]]
    if gone := [e.name for e in top if e.version and e.name in latest and latest[e.name].withdrawn]:
        notice(f"Withdrawn since {event.name}, but among its top, and so playing: {some(gone)}.")
    return [resolver.resolve_entrant(entrant) for entrant in top]
