"""The log of all that changed access, entries or results: who did it, when and why."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from msgspec import Struct

from arena.errors import printable
from arena.store.database import Database, to_json

ERASED_WORD = "erased"
_LONGEST_WHY = 300


class Actor(NamedTuple):
    who: str
    why: str | None = None


class Action(Struct, frozen=True):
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


def pattern_for(words: Collection[str]) -> re.Pattern[str]:
    """Any of them in free text, or as a file's name has it, with anything for its spaces."""
    # A short number is more likely a version's than an id.
    telling = [word for word in words if word.strip() and (len(word) > 3 or not word.isdecimal())]
    longest_first = sorted(telling, key=len, reverse=True)
    either = "|".join(r"[\W_]*".join(map(re.escape, word.split())) for word in longest_first)
    return re.compile(rf"(?i)(?<![^\W_])({either or ERASED_WORD})(?![^\W_])")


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
            who=actor.who,
            what=what,
            whom=whom and printable(whom),
            author=author,
            details=details and printable(details),
            why=as_reason(actor.why),
        )

    def add_of_bot(
        self, actor: Actor, what: str, bot: str | None, details: str | None = None
    ) -> None:
        """It concerns that bot's author too."""
        author = self.database.value("SELECT author FROM bots WHERE name = ?", bot)
        self.add(actor, what, bot, author, details)

    def find(self, number: int) -> Action | None:
        return next(iter(self._select("WHERE number = ?", number)), None)

    def latest(self, skip: int = 0, most: int = -1) -> list[Action]:
        return self._select("ORDER BY number DESC LIMIT ? OFFSET ?", most, skip)

    def about(self, authors: Iterable[int], most: int) -> list[Action]:
        """Newest first."""
        theirs = "WHERE author IN (SELECT value FROM json_each(?)) ORDER BY number DESC LIMIT ?"
        return self._select(theirs, to_json(list(authors)), most)

    def erase(self, authors: Iterable[int], words: Collection[str]) -> None:
        """All that was said of these authors, and these words wherever else they stand."""
        forget = "whom = ?, author = NULL, details = NULL, why = NULL"
        for author in authors:
            self.database.rows(f"UPDATE actions SET {forget} WHERE author = ?", ERASED_WORD, author)
        naming = pattern_for(words)

        def without_them(text: str | None) -> str | None:
            return ERASED_WORD if text in words else text and naming.sub(ERASED_WORD, text)

        change = "UPDATE actions SET who = ?, whom = ?, details = ?, why = ? WHERE number = ?"
        for action in self.latest():
            texts = [action.whom, action.details, action.why]
            erased = [ERASED_WORD if action.who in words else action.who, *map(without_them, texts)]
            if erased != [action.who, *texts]:
                self.database.rows(change, *erased, action.number)

    def _select(self, rest: str, *values: object) -> list[Action]:
        return self.database.select(Action, f"SELECT * FROM actions {rest}", *values)
