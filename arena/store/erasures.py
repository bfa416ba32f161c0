"""What an erasure needs beforehand, and what it leaves: hashes by which to know them again."""

import hmac
import secrets
from collections.abc import Iterable

from msgspec import Struct

from arena.parsing.names import person_key
from arena.store.database import Database, to_json

Mark = tuple[str, str]  # a kind of key or name, and one of that kind


class Erasure(Struct, frozen=True):
    id: int
    secret: str
    hashes: tuple[str, ...]

    def has(self, marks: Iterable[Mark]) -> bool:
        """Any of them."""
        return any(_hash(self.secret, mark) in self.hashes for mark in marks)


class Erasures:
    def __init__(self, database: Database) -> None:
        self.database = database

    def all(self) -> list[Erasure]:
        return self.database.select(Erasure, "SELECT * FROM erasures")

    def add(self, marks: Iterable[Mark]) -> None:
        secret = secrets.token_hex(16)
        hashes = sorted({_hash(secret, mark) for mark in marks})
        self.database.insert("erasures", secret=secret, hashes=to_json(hashes))

    def remove(self, erasure: Erasure) -> None:
        self.database.rows("DELETE FROM erasures WHERE id = ?", erasure.id)

    def keep_former_words(self, author: int, words: Iterable[str]) -> None:
        for word in filter(None, words):
            self.database.insert("former_words", if_new=True, author=author, word=word)

    def former_words(self, author: int) -> list[str]:
        query = "SELECT word FROM former_words WHERE author = ?"
        return [word for (word,) in self.database.rows(query, author)]


def _hash(secret: str, mark: Mark) -> str:
    kind, text = mark
    message = f"{kind} {person_key(text)}".encode(errors="replace")
    return hmac.new(secret.encode(), message, "sha256").hexdigest()[:32]
