"""A table of bots for an author's commands. Their frozen copies are temporary."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from arena.bots.resolve import ResolvedBot, Resolver, make_ready
from arena.errors import CheckFailed, Invalid
from arena.naming import first_free_name
from arena.pools.runner import Runner
from arena.pools.start_check import check_starts
from arena.records import Conditions, Entrant, Notice, Plan, Settings, Stage
from arena.store.cache import cache_build
from arena.store.frozen import FrozenCopies
from arena.store.packages import with_pinned_versions
from swoop.dealer import table_secret


@dataclass(frozen=True)
class Lineup:
    bots: list[ResolvedBot]  # each with a name of its own
    conditions: Conditions
    runner: Runner

    @property
    def entrants(self) -> list[Entrant]:
        return [bot.entrant for bot in self.bots]

    def plan(self, seed: str, seats: Sequence[Entrant], table: int = 1) -> Plan:
        return Plan(
            secret=table_secret(seed, table),
            rules=self.conditions.rules,
            limits=self.conditions.limits,
            seats=tuple(seats),
        )

    def settings(self, table_size: int) -> Settings:
        return Settings(
            stages=(Stage(table_size=table_size),),
            rules=self.conditions.rules,
            limits=self.conditions.limits,
            environment=self.runner.environment,
        )

    def require_starting(self, table_size: int) -> None:
        for entrant in check_starts(self.entrants, self.runner, self.settings(table_size)):
            if entrant.broken is not None:
                raise CheckFailed(f"{entrant.name} cannot start:\n{entrant.broken}")


def resolve_table(
    words: Sequence[str], conditions: Conditions, resolver: Resolver, people: Collection[str] = ()
) -> list[ResolvedBot]:
    """The bots that `words` name, with a seat and a name kept for each of `people`."""
    try:
        conditions.rules.pack(len(words) + len(people))
    except ValueError as error:
        raise Invalid(
            f"{error}. Name more bots or fewer; sample:greedy will fill a seat."
        ) from None
    bots: dict[str, ResolvedBot] = {}
    for bot in map(resolver.resolve, words):
        name = first_free_name(bot.entrant.name, lambda name: name in bots or name in people)
        bots[name] = replace(bot, entrant=structs.replace(bot.entrant, name=name))
    return list(bots.values())


def equip(runner: Runner, conditions: Conditions, notice: Notice) -> Runner:
    """With the packages that an event of these conditions would have."""
    return runner.providing(with_pinned_versions(conditions.environment, notice), notice)


def set_up(lineup: Lineup, stored: FrozenCopies, notice: Notice) -> Lineup:
    """With its bots ready to play. An author's own builds are cached, for their next command."""
    ready = make_ready(lineup.bots, lineup.runner, stored, notice)
    for bot in ready:
        if bot.is_own and bot.entrant.program.built:
            cache_build(lineup.runner.copies, bot.entrant.program)
    return replace(lineup, bots=ready)
