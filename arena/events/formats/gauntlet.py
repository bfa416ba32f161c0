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
    def settle(cls, settings: Settings, spec: EventSpec, names: Sequence[str]) -> Settings:
        """The challenger may be given by its name, or by the word that entered it."""
        if spec.challenger is None:
            raise spec.error("format", f"a gauntlet needs a line such as `challenger: {names[0]}`.")
        for words in (names, [bot.word for bot in spec.bots or ()]):
            if name_key(spec.challenger) in (keys := list(map(name_key, words))):
                return replace(settings, challenger=names[keys.index(name_key(spec.challenger))])
        advice = suggest(spec.challenger, names)
        raise spec.error("challenger", f'"{spec.challenger}" is not among the bots. {advice}')

    def table_sizes(self, bots: int) -> list[int]:
        return table_sizes(bots - 1, self.settings.table_size, regulars=1)

    def cycles(self, names: Sequence[str]) -> Iterator[list[Group]]:
        challenger = names.index(self.settings.challenger)
        return gauntlet(len(names), self.settings.table_size, challenger, self.rng(0))
