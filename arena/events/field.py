"""Turn an event's list of bots into its field: each frozen, and under a name of its own."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from msgspec import structs

from arena.bots.resolve import ResolvedBot, Resolver
from arena.counting.facts import Run
from arena.counting.rule import NO_RUN
from arena.errors import BadInput, Invalid, Remedy
from arena.events.formats import format_named
from arena.events.run_class import as_selection, chosen_versions
from arena.events.spec import BotSpec, ClassSpec, EventSpec, TopSpec, Wanted
from arena.parsing.names import name_key
from arena.records import Baseline, Notice
from arena.results.standings.of_event import event_standings
from arena.results.standings.ranking import in_order, official_order
from arena.store.authors import Authors
from arena.store.events import find_event, kept_events
from arena.store.public_names import public_names
from arena.store.registry import BotVersion, Registry
from arena.wording import plural, some


class Listed(NamedTuple):
    bot: ResolvedBot
    wanted: Wanted
    word: str | None  # if it names this bot alone

    @property
    def is_baseline(self) -> bool:
        return isinstance(self.wanted, BotSpec) and self.wanted.is_baseline

    @property
    def is_filler(self) -> bool:
        return isinstance(self.wanted, BotSpec) and self.wanted.is_filler


def baselines_of(field: Iterable[Listed]) -> list[Baseline]:
    """In the order of the file, which fixes their seats in a benchmark."""
    return [
        Baseline(one.bot.entrant.name, one.wanted.marks)
        for one in field
        if isinstance(one.wanted, BotSpec) and one.is_baseline
    ]


def resolve_field(
    spec: EventSpec, resolver: Resolver, registry: Registry, notice: Notice, run: Run = NO_RUN
) -> list[Listed]:
    """A bot that comes with a top, a milestone or a section, and is also listed, plays once."""
    first = format_named(spec.all_stages[0].format)
    # A knockout shows its seeds, and their order would tell whose each bot is.
    hides_order = first.by_tables and spec.names != "real"
    shown = public_names(registry.database).by_bot if hides_order else {}

    def by_name(versions: Iterable[BotVersion]) -> list[BotVersion]:
        return sorted(versions, key=lambda version: shown.get(version.name, version.name))

    submitted = by_name(resolver.everyone())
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

    @cache
    def of_class(wanted: ClassSpec) -> list[BotVersion]:
        try:
            chosen = chosen_versions(as_selection(wanted, registry.database), run, registry)
        except BadInput as error:
            raise spec.located(error, wanted.line) from None
        return by_name(chosen)

    def size(wanted: Wanted) -> int:
        if isinstance(wanted, ClassSpec):
            return len(of_class(wanted))
        if isinstance(wanted, TopSpec):
            return wanted.top
        return len(submitted) if is_everyone(wanted) else 1

    def listed(wanted: Wanted) -> Iterator[Listed]:
        if isinstance(wanted, ClassSpec):
            seen = set()  # two versions of one bot may count, for different people
            for version in of_class(wanted):
                name = f"{version.name}@{version.version}" if version.name in seen else None
                seen.add(version.name)
                yield Listed(resolver.resolve_submitted(version, name), wanted, None)
        elif isinstance(wanted, TopSpec):
            for bot in _top(wanted, resolver, registry, notice):
                yield Listed(bot, wanted, None)
        elif wanted.entrant:
            yield Listed(resolver.resolve_entrant(wanted.entrant), wanted, wanted.word)
        elif is_everyone(wanted):
            for version in submitted:
                yield Listed(resolver.resolve_submitted(version), wanted, None)
        else:
            bot = resolver.resolve(wanted.word, spec.folder, wanted.name, wanted.values)
            yield Listed(bot, wanted, wanted.word)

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
                if new.is_baseline:  # in its own place in the list
                    del field[name]
                    field[name] = new
        except BadInput as error:
            raise spec.located(error, wanted.line) from None
    return list(field.values())


def _refuse_namesake(old: Listed, new: Listed) -> None:
    qualified = not (isinstance(old.wanted, BotSpec) and isinstance(new.wanted, BotSpec))
    qualified |= old.is_baseline != new.is_baseline and None in (old.word, new.word)
    is_same = old.bot.entrant.program.identity == new.bot.entrant.program.identity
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
    if event.is_endless:
        order = [row.bot for row in event_standings(event).rows]
    else:
        order = in_order(official_order(event, event.uncounted()))
    entrants = {entrant.name: entrant for entrant in event.entrants()}
    left = {owner.bot_id for owner in Authors(registry.database).all() if owner.has_left}
    passed_over = event.unranked() | {name for name in entrants if entrants[name].bot in left}
    order = [name for name in order if name not in passed_over]
    if len(order) < wanted.top:
        raise Invalid(f"{event.name} ranks only {plural(len(order), 'bot')}. Lower `top`.")
    numbered = re.compile(re.escape(event.name) + r"-\d+")
    later = [other.name for other in kept_events(event.database) if numbered.fullmatch(other.name)]
    if later:
        notice(f"Taking the top of {event.name} itself, and not of {some(later)}.")
    top = [structs.replace(entrants[name], deck=0) for name in order[: wanted.top]]
    withdrawn = {version.bot for version in registry.latest().values() if version.withdrawn}
    if gone := [entrant.name for entrant in top if entrant.bot in withdrawn]:
        notice(f"Withdrawn since {event.name}, but among its top, and so playing: {some(gone)}.")
    return list(map(resolver.resolve_entrant, top))
