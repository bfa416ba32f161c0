"""Who sits at a ladder's next table. A player is one version of one author's bot."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median

from arena.scheduling.seating import History
from arena.scheduling.stable_random import StableRandom

ENOUGH = 200  # tables; when every active player has had so many, the ladder rests
_IDLE_EVERY = 5  # one table in so many goes to whoever has waited longest
_NEAR = 4  # the other seats are drawn from so many tables' worth of the nearest in rating


class Matchmaker:
    def __init__(self, seed: int | None = None) -> None:
        self._rng = StableRandom(random.getrandbits(64) if seed is None else seed)
        self._numbers: dict[str, int] = {}
        self._history = History()
        self._tables: Counter[str] = Counter()  # how many each player has had
        self._last: Counter[str] = Counter()  # the number of each player's latest table
        self._count = 0  # of all tables

    def add(self, table: Sequence[str]) -> None:
        """Count a table as it begins, so that one which is slow is not drawn again."""
        self._count += 1
        self._history.add(tuple(map(self._number, table)))
        for player in table:
            self._tables[player] += 1
            self._last[player] = self._count

    def take_back(self, table: Sequence[str]) -> None:
        """One that was never finished must not count towards enough."""
        for player in table:
            self._tables[player] = max(0, self._tables[player] - 1)

    def is_resting(self, players: Sequence[str]) -> bool:
        return all(self._tables[player] >= ENOUGH for player in players)

    def next_up(self, players: Sequence[str]) -> str:
        """The one that the next table is built round."""
        players = self._rng.shuffled(players)
        if self._count % _IDLE_EVERY == _IDLE_EVERY - 1:
            return min(players, key=lambda player: self._last[player])
        return min(players, key=lambda player: (self._tables[player], self._last[player]))

    def table_around(
        self, first: str, others: Sequence[str], ratings: Mapping[str, float], size: int
    ) -> list[str]:
        """A seating, from players of different authors. One with no rating counts as middling."""
        middle = median([ratings[one] for one in {first, *others} if one in ratings] or [0.0])
        first_rating = ratings.get(first, middle)
        others = self._rng.shuffled([player for player in others if player != first])
        others.sort(key=lambda player: abs(ratings.get(player, middle) - first_rating))
        nearest = self._rng.shuffled(others[: _NEAR * size])
        near = {self._number(player): player for player in nearest}
        chosen = {self._number(first): first}

        def times_met(candidate: int) -> int:
            return sum(self._history.times_met(candidate, other) for other in chosen)

        while near and len(chosen) < size:
            number = min(near, key=times_met)
            chosen[number] = near.pop(number)
        return [chosen[number] for number in self._history.order(list(chosen), self._rng)]

    def _number(self, player: str) -> int:
        return self._numbers.setdefault(player, len(self._numbers))
