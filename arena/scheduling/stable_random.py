"""Random numbers that are the same on every version of Python."""

import random
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")
Group = tuple[int, ...]  # the bots at one table, in the order of their seats


class StableRandom:
    """Uses only `random()`, the one method whose results Python promises to keep."""

    def __init__(self, seed: int) -> None:
        self.fraction = random.Random(seed).random

    def below(self, limit: int) -> int:
        return int(self.fraction() * limit)

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.fraction())
