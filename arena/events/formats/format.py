"""What a format is: the event so far in, the next tables out. A format does no I/O."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import ClassVar, NamedTuple

from arena.errors import Invalid
from arena.events.spec import EventSpec
from arena.records import Settings, Summary, Table
from arena.scheduling.stable_random import Group, StableRandom
from swoop.dealer import derive, table_secret
from swoop.rules import MIN_PLAYERS

Round = Sequence[tuple[str, ...]]  # each table's bots, in the order of their seats
_TABLES_EACH = 12  # by default, where the cycles are fixed in advance


class SoFar(NamedTuple):
    """An event, or a stage, in which every scheduled match has been played."""

    names: Sequence[str]  # its entrants; after a cut, the best first
    rounds: int  # how many have been played
    tables: Callable[[int], Iterable[Table]]  # those after the table of this number
    summaries: Callable[[int], Iterable[Summary]]  # those after the match of this number
    disqualified: frozenset[str] = frozenset()  # whose results do not count
    stopped: frozenset[str] = frozenset()  # those of them that are not to be seated again


class Next(NamedTuple):
    rounds: Sequence[Round] = ()  # none ends the event
    later: int = 0  # the matches expected after them; a guess will do, but 0 only if it is sure


class Format(ABC):
    """Its answers follow from the seed and the event so far, so a resumed event is the same one."""

    name: ClassVar[str]
    round_word: ClassVar[str] = "round"  # with an s, it is the event file's key for the length
    own_keys: ClassVar[tuple[str, ...]] = ()  # any further keys that only it takes
    max_bots: ClassVar[int] = 1000
    max_rounds: ClassVar[int] = 1000
    has_points: ClassVar[bool] = False  # whether Swiss points stand beside its ratings
    by_tables: ClassVar[bool] = False  # whether its order is by its tables' own results, not by Elo
    takes_newcomers: ClassVar[bool] = False  # after it has ended
    is_benchmark: ClassVar[bool] = False  # whether all of a round's tables have the same deals

    def __init__(self, settings: Settings, seed: str, stage: int = 1) -> None:
        self.settings = settings
        self._seed = seed
        self._stage = stage

    @classmethod
    def length_key(cls) -> str:
        return f"{cls.round_word}s"

    @classmethod
    def file_keys(cls) -> tuple[str, ...]:
        return cls.length_key(), *cls.own_keys

    @classmethod
    def with_defaults(cls, settings: Settings, spec: EventSpec, names: Sequence[str]) -> Settings:
        """Check its own keys against the bots, and fill them in."""
        return settings

    @abstractmethod
    def table_sizes(self, bots: int) -> list[int]:
        """Those of a usual round, from which the event's length is estimated."""

    @abstractmethod
    def default_rounds(self, names: Sequence[str]) -> int: ...

    @abstractmethod
    def next(self, so_far: SoFar) -> Next: ...

    def for_newcomers(self, present: Sequence[str], newcomers: Sequence[str]) -> list[Round]:
        """Round by round from the first, the tables that bots need if they come after the end."""
        raise Invalid(
            f"No bot can be added to a {self.name} event, but only to a round-robin or a "
            "benchmark. Run the event again."
        )

    def rounds(self, bots: int) -> int:
        return self.settings.rounds

    def tables(self, bots: int) -> Counter[int]:
        """How many there will be in all, by size."""
        usual = Counter(self.table_sizes(bots))
        return Counter({size: times * self.settings.rounds for size, times in usual.items()})

    def matches(self, bots: int) -> int:
        return sum(n * self.settings.matches_at(size) for size, n in self.tables(bots).items())

    def field(self, names: Sequence[str], unwanted: Collection[str]) -> list[str]:
        """An unwanted bot keeps a seat only if the rest would need more decks without it."""
        field = [name for name in names if name not in unwanted]
        spare = [name for name in names if name in unwanted]
        while spare and len(field) >= MIN_PLAYERS and not self._has_enough_cards(len(field)):
            field.append(spare.pop())
        return field

    def _has_enough_cards(self, bots: int) -> bool:
        try:
            self.settings.rules.pack(max(self.tables(bots)))
        except ValueError:
            return False
        return True

    def matches_a_round(self, bots: int) -> int:
        return sum(map(self.settings.matches_at, self.table_sizes(bots)))

    def rng(self, round_number: int) -> StableRandom:
        """The schedule is public, so its random numbers must say nothing of the seed."""
        label = f"schedule/{round_number}"
        if self._stage > 1:
            label += f"/{self._stage}"
        secret = derive(table_secret(self._seed, 0), label)  # no table is 0
        return StableRandom(int.from_bytes(secret, "big"))


class FixedFormat(Format):
    """One whose tables do not depend on results, and so are all scheduled at the start."""

    round_word = "cycle"
    max_rounds = 100_000

    @abstractmethod
    def cycles(self, names: Sequence[str]) -> Iterator[list[Group]]:
        """Each cycle's tables, without end. A bot is given by its index in `names`."""

    def default_rounds(self, names: Sequence[str]) -> int:
        """An even number, since every second cycle mirrors the one before."""
        cycles = self.cycles(names)
        played = Counter[int]()
        number = 0
        while number % 2 or min(played.values(), default=0) < _TABLES_EACH:
            played.update(bot for group in next(cycles) for bot in group)
            number += 1
        return number

    def next(self, so_far: SoFar) -> Next:
        if so_far.rounds:
            return Next()
        cycles = islice(self.cycles(so_far.names), self.settings.rounds)
        return Next([named(cycle, so_far.names) for cycle in cycles])


def named(groups: Iterable[Group], names: Sequence[str]) -> Round:
    return [tuple(names[bot] for bot in group) for group in groups]
