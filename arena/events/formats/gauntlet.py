"""Gauntlet: a challenger sits at every table, and meets each other bot once a cycle."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from arena.errors import suggest
from arena.events.formats.format import FixedFormat
from arena.events.spec import EventSpec
from arena.parsing.names import name_key
from arena.records import Settings
from arena.scheduling.gauntlet import gauntlet
from arena.scheduling.grouping import table_sizes
from arena.scheduling.stable_random import Group


class Gauntlet(FixedFormat):
    name = "gauntlet"
    own_keys = ("challenger",)

    @classmethod
    def with_defaults(cls, settings: Settings, spec: EventSpec, names: Sequence[str]) -> Settings:
        if spec.challenger is None and spec.follows_a_stage:
            return settings
        if spec.challenger is None:
            raise spec.error("format", f"a gauntlet needs a line such as `challenger: {names[0]}`.")
        for name in names:
            if name_key(name) == name_key(spec.challenger):
                return settings.in_stage(replace(settings.stages[0], challenger=name))
        advice = suggest(spec.challenger, names)
        raise spec.error("challenger", f'"{spec.challenger}" is not among the bots. {advice}')

    def table_sizes(self, bots: int) -> list[int]:
        return table_sizes(bots - 1, self.settings.table_size, regulars=1)

    def cycles(self, names: Sequence[str]) -> Iterator[list[Group]]:
        """After a cut, the leader challenges, unless a challenger was named and has been kept."""
        named = self.settings.challenger
        challenger = names.index(named) if named in names else 0
        return gauntlet(len(names), self.settings.table_size, challenger, self.rng(0))
