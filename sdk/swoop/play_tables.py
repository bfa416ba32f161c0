"""Look-up tables that let the engine list the legal plays without making any.

A seat's visible cards of one rank are a single number, its *holding*:
`IN_HAND` for each card in the hand, plus one for each face-up card.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from swoop.cards import Rank
from swoop.moves import Move, Play
from swoop.rules import Rules

IN_HAND = 8
_ANY_NUMBER = 1 << 16

K = TypeVar("K")
V = TypeVar("V")
# Each rank that may be played, from the lowest, with its plays by holding.
PlayTable = tuple[tuple[int, dict[int, tuple[Move, ...]]], ...]


class _Memo(dict[K, V]):
    """Like `functools.cache`, but a hit is a plain subscript, which takes half the time."""

    def __init__(self, make: Callable[[K], V]) -> None:
        self._make = make

    def __missing__(self, key: K) -> V:
        value = self[key] = self._make(key)
        return value


class PlayTables:
    """The plays that one set of rules offers on each kind of pile."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._ordinary = [rank for rank in Rank if rank not in rules.swoop_ranks]
        self.points = [0, *map(rules.points, Rank)]
        self.empty = self._table(list(Rank))
        # These two are keyed by the top card and the number of its rank in the pile.
        self.on: dict[tuple[Rank, int], PlayTable] = _Memo(self._on)
        self.joining: dict[tuple[Rank, int], PlayTable] = _Memo(self._joining)
        self.above = {
            top: self._table([rank for rank in self._ordinary if rank > top]) for top in Rank
        }

    def _on(self, key: tuple[Rank, int]) -> PlayTable:
        top, run = key
        ranks = [rank for rank in Rank if rank <= top or rank not in self._ordinary]
        return self._table(ranks, top, run)

    def _joining(self, key: tuple[Rank, int]) -> PlayTable:
        top, run = key
        return self._table([top], top, run)

    def _table(self, ranks: list[Rank], top: Rank | None = None, run: int = 0) -> PlayTable:
        return tuple(
            (int(rank), _plays(rank, self._room(rank, run if rank == top else 0))) for rank in ranks
        )

    def _room(self, rank: Rank, run: int) -> int:
        if rank in self._rules.swoop_ranks:
            return 1
        return _ANY_NUMBER if self._rules.overfill else self._rules.swoop_set - run


@lru_cache(maxsize=2048)
def _plays(rank: Rank, room: int) -> dict[int, tuple[Move, ...]]:
    return _Memo(
        lambda holding: tuple(
            Play(rank, hand, face_up)
            for hand in range(holding // IN_HAND + 1)
            for face_up in range(holding % IN_HAND + 1)
            if 1 <= hand + face_up <= room
        )
    )


tables_for = lru_cache(maxsize=64)(PlayTables)
