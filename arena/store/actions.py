"""The log of all that changed access, entries or results: who did it, when and why."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from arena.errors import printable
from arena.store.database import Database, to_json

_ERASED = "erased"
_LONGEST_WHY = 300


class Actor(NamedTuple):
    who: str
    why: str | None = None


class Action(NamedTuple):
    number: int
    at: float
    who: str
    what: str  # with {} where `whom` belongs. It holds no person's name
    whom: str | None
    details: str | None
    why: str | None

    @property
    def words(self) -> str:
        if "{}" in self.what or not self.whom:
            return self.what.replace("{}", self.whom or "")
        return f"{self.what}: {self.whom}"


def as_reason(text: str | None) -> str | None:
    return printable(" ".join((text or "").split()))[:_LONGEST_WHY] or None


class Actions:
    def __init__(self, database: Database) -> None:
        self.database = database

    def add(
        self,
        actor: Actor,
        what: str,
        whom: str | None = None,
        author: int | None = None,
        details: str | None = None,
    ) -> None:
        self.database.insert(
            "actions",
            at=self.database.clock(),
            admin=actor.who,
            what=what,
            whom=whom and printable(whom),
            author=author,
            details=details and printable(details),
            why=as_reason(actor.why),
        )

    def last_number(self) -> int:
        return int(self.database.rows("SELECT max(rowid) FROM actions")[0][0] or 0)

    def find(self, number: int) -> Action | None:
        return next(iter(self._select("WHERE rowid = ?", number)), None)

    def latest(self, skip: int = 0, most: int = -1) -> list[Action]:
        return self._select("ORDER BY rowid DESC LIMIT ? OFFSET ?", most, skip)

    def about(self, authors: Iterable[int], most: int) -> list[Action]:
        """Newest first."""
        theirs = "WHERE author IN (SELECT value FROM json_each(?)) ORDER BY rowid DESC LIMIT ?"
        return self._select(theirs, to_json(list(authors)), most)

    def erase(self, authors: Iterable[int], words: Collection[str]) -> None:
        """All that was said of these authors, and these words wherever else they stand."""
        forget = "whom = ?, author = NULL, details = NULL, why = NULL"
        for author in authors:
            self.database.rows(f"UPDATE actions SET {forget} WHERE author = ?", _ERASED, author)
        # In free text, a short number is more likely a version's than their id.
        telling = [word for word in words if len(word) > 3 or not word.isdecimal()]
        either = "|".join(map(re.escape, sorted(telling, key=len, reverse=True))) or _ERASED
        naming = re.compile(rf"(?i)(?<!\w)({either})(?!\w)")

        def without_them(text: str | None) -> str | None:
            return _ERASED if text in words else text and naming.sub(_ERASED, text)

        change = "UPDATE actions SET admin = ?, whom = ?, details = ?, why = ? WHERE rowid = ?"
        for action in self.latest():
            texts = [action.whom, action.details, action.why]
            erased = [_ERASED if action.who in words else action.who, *map(without_them, texts)]
            if erased != [action.who, *texts]:
                self.database.rows(change, *erased, action.number)

    def _select(self, rest: str, *values: object) -> list[Action]:
        query = f"SELECT rowid, at, admin, what, whom, details, why FROM actions {rest}"
        return [Action(*row) for row in self.database.rows(query, *values)]
