"""The unrated tables that authors have asked for."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from arena.records import Settings
from arena.store.database import Database, to_json


class Challenge(NamedTuple):
    id: int
    author: int
    asked: float
    seating: tuple[str, ...]
    status: Literal["queued", "played", "failed"]
    attempts: int
    first_match: int | None
    reason: str | None  # why it failed


class Challenges:
    def __init__(self, database: Database) -> None:
        self.database = database

    def add(self, author: int, asked: float, seating: Sequence[str]) -> None:
        self.database.insert("challenges", author=author, asked=asked, seating=to_json(seating))

    def of(self, author: int, most: int) -> list[Challenge]:
        """Newest first."""
        return self._select("WHERE author = ? ORDER BY id DESC LIMIT ?", author, most)

    def holding(self, match: int, settings: Settings) -> Challenge | None:
        """The one that this match is of."""
        found = self._select("WHERE first_match <= ? ORDER BY first_match DESC LIMIT 1", match)
        if found and match < (found[0].first_match or 0) + settings.matches_at(
            len(found[0].seating)
        ):
            return found[0]
        return None

    def queued(self) -> list[Challenge]:
        return self._select("WHERE status = 'queued' ORDER BY id")

    def counted_since(self, author: int, moment: float) -> list[float]:
        found = self._select(
            "WHERE author = ? AND asked > ? AND status != 'failed'", author, moment
        )
        return [one.asked for one in found]

    def count_attempt(self, challenge: Challenge) -> None:
        query = "UPDATE challenges SET attempts = attempts + 1 WHERE id = ?"
        self.database.rows(query, challenge.id)

    def finish(self, challenge: Challenge, first_match: int) -> None:
        query = "UPDATE challenges SET status = 'played', first_match = ? WHERE id = ?"
        self.database.rows(query, first_match, challenge.id)

    def fail(self, challenge: Challenge, reason: str) -> None:
        query = "UPDATE challenges SET status = 'failed', reason = ? WHERE id = ?"
        self.database.rows(query, reason, challenge.id)

    def _select(self, rest: str, *values: object) -> list[Challenge]:
        query = f"SELECT {', '.join(Challenge._fields)} FROM challenges {rest}"
        return [
            Challenge(id, author, asked, self.database.decode(seating, tuple[str, ...]), *more)
            for id, author, asked, seating, *more in self.database.rows(query, *values)
        ]
