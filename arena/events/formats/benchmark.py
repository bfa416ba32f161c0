"""Benchmark: each bot sits with the baselines and no other, on the same deals and seats."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from arena.events.formats.format import FixedFormat, Round, named
from arena.events.spec import EventSpec
from arena.records import Settings
from arena.scheduling.seating import mirror
from arena.scheduling.stable_random import Group
from swoop.rules import MAX_PLAYERS, MIN_PLAYERS

_CYCLES = 30  # by default


class Benchmark(FixedFormat):
    name = "benchmark"
    is_benchmark = True
    takes_newcomers = True

    @classmethod
    def with_defaults(cls, settings: Settings, spec: EventSpec, names: Sequence[str]) -> Settings:
        baselines = len(settings.baselines)
        if not MIN_PLAYERS <= baselines + 1 <= MAX_PLAYERS:
            raise spec.error(
                "bots",
                f"a benchmark needs {MIN_PLAYERS - 1} to {MAX_PLAYERS - 1} baselines, and this has "
                f'{baselines}. Write each as {{name: easy, bot: "sample:greedy", ranked: false}}.',
            )
        if baselines == len(names):
            raise spec.error("bots", "a benchmark needs a bot to grade, besides its baselines.")
        if spec.table_size not in (None, baselines + 1):
            raise spec.error(
                "table_size",
                f"with {baselines} baselines, a table seats {baselines + 1}. Delete this.",
            )
        return settings.in_stage(replace(settings.stages[0], table_size=baselines + 1))

    def table_sizes(self, bots: int) -> list[int]:
        return [self.settings.table_size] * (bots - len(self.settings.baselines))

    def default_rounds(self, names: Sequence[str]) -> int:
        return _CYCLES

    def cycles(self, names: Sequence[str]) -> Iterator[list[Group]]:
        """Each odd one draws a seating, whoever the bots are, and the next one mirrors it."""
        baselines = [names.index(baseline.name) for baseline in self.settings.baselines]
        graded = [bot for bot in range(len(names)) if bot not in baselines]
        graded = self.rng(1).shuffled(graded)  # or a table's number would tell whose bot is there
        rng = self.rng(0)
        while True:
            seats = rng.shuffled(range(len(baselines) + 1))
            cycle = [tuple([bot, *baselines][seat] for seat in seats) for bot in graded]
            yield cycle
            yield mirror(cycle)

    def for_newcomers(self, present: Sequence[str], newcomers: Sequence[str]) -> list[Round]:
        names = [*(baseline.name for baseline in self.settings.baselines), *newcomers]
        return [named(cycle, names) for cycle in islice(self.cycles(names), self.settings.rounds)]
