"""Who the bots belong to, and each time that one was handed in.

These structs are stored, so a field may be added, with a default, but never changed.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from arena.parsing.names import person_key
from arena.store.database import Database, to_json

# What an author can be found by. A login is an address or a username, and a member is a number.
KeyKind = Literal["id", "login", "bot", "member"]


class Sender(Struct, frozen=True):
    """A person, as one course site names them."""

    site: str
    name: str = ""
    keys: tuple[str, ...] = ()  # that last: an id, a username, an address
    ticket: str = ""  # that is theirs for one assignment only

    def __str__(self) -> str:
        mark = next(iter(self.keys), self.ticket)
        if self.name and mark and self.name != mark:
            return f"{self.name} ({mark})"
        return self.name or mark


class Author(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A person or a team."""

    number: int
    id: str
    name: str
    bot: str
    former_bots: tuple[str, ...] = ()  # from before a roster showed that two authors were one
    listed: bool = False  # on the roster
    signed_up: bool = False  # at a server, and so chose their own id
    email: str = ""
    username: str = ""
    other_ids: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    team: str = ""  # a person's, by the roster
    is_team: bool = False
    members: tuple[int, ...] = ()
    senders: tuple[Sender, ...] = ()

    @property
    def bots(self) -> tuple[str, ...]:
        return (self.bot, *self.former_bots)


class HandIn(Struct, frozen=True, omit_defaults=True):
    name: str = ""  # the sender's, only if no author could be given it
    prefix: str = ""  # with which the site named its files
    late: bool = False
    version: int | None = None
    reason: str | None = None  # why it was refused
    at: str = ""


class Authors:
    def __init__(self, database: Database) -> None:
        self.database = database

    def all(self) -> list[Author]:
        rows = self.database.rows("SELECT facts FROM authors ORDER BY number")
        return [self.database.decode(facts, Author) for (facts,) in rows]

    def find(self, number: int) -> Author | None:
        rows = self.database.rows("SELECT facts FROM authors WHERE number = ?", number)
        return self.database.decode(rows[0][0], Author) if rows else None

    def owners(self) -> dict[str, Author]:
        """By a bot's name."""
        return {bot: author for author in self.all() for bot in author.bots}

    def with_key(self, kind: KeyKind, word: str) -> list[Author]:
        """Oldest first. It needs the index, which `reindex` makes for a store that has none."""
        query = (
            "SELECT facts FROM author_keys JOIN authors ON number = author"
            " WHERE kind = ? AND key = ? ORDER BY number"
        )
        rows = self.database.rows(query, kind, person_key(word))
        return [self.database.decode(facts, Author) for (facts,) in rows]

    def next_number(self) -> int:
        """No number is used twice, or a form that names an erased person would reach another."""
        tables = ("authors", "former_authors")
        highest = (self.database.rows(f"SELECT max(number) FROM {name}")[0][0] for name in tables)
        return 1 + max(int(number or 0) for number in highest)

    def save(self, author: Author) -> None:
        with self.database.transaction():
            query = "INSERT OR REPLACE INTO authors (number, facts) VALUES (?, ?)"
            self.database.rows(query, author.number, to_json(author))
            self._index(author)

    def remove(self, number: int) -> None:
        with self.database.transaction():
            self.database.rows("DELETE FROM authors WHERE number = ?", number)
            self.database.rows("DELETE FROM author_keys WHERE author = ?", number)
            self.database.insert("former_authors", if_new=True, number=number)

    def reindex(self) -> None:
        """Add any authors that an older version stored, which kept no index."""
        query = "SELECT facts FROM authors WHERE number NOT IN (SELECT author FROM author_keys)"
        with self.database.transaction():
            for (facts,) in self.database.rows(query):
                self._index(self.database.decode(facts, Author))

    def _index(self, author: Author) -> None:
        words: dict[KeyKind, Iterable[str]] = {
            "id": [author.id],
            "login": filter(None, [author.email, author.username]),
            "bot": author.bots,
            "member": map(str, author.members),
        }
        self.database.rows("DELETE FROM author_keys WHERE author = ?", author.number)
        for kind, of_kind in words.items():
            for key in set(map(person_key, of_kind)):
                self.database.insert("author_keys", kind=kind, key=key, author=author.number)

    def hand_ins(self) -> defaultdict[int | None, list[HandIn]]:
        """By author, and oldest first."""
        found = defaultdict[int | None, list[HandIn]](list)
        for author, facts in self.database.rows(
            "SELECT author, facts FROM hand_ins ORDER BY number"
        ):
            found[author].append(self.database.decode(facts, HandIn))
        return found

    def add_hand_in(self, author: int | None, hand_in: HandIn) -> None:
        """Unless it repeats the author's last, as when a download is imported again."""
        query = "SELECT facts FROM hand_ins WHERE author IS ? ORDER BY number DESC LIMIT ?"
        every_row = -1  # those with no author are many people's
        rows = self.database.rows(query, author, 1 if author else every_row)
        earlier = [replace(self.database.decode(facts, HandIn), at="") for (facts,) in rows]
        if hand_in not in earlier:
            facts = to_json(replace(hand_in, at=hand_in.at or self.database.now()))
            self.database.insert("hand_ins", author=author, facts=facts)

    def merge(self, old: int, new: int) -> None:
        """Give one author all that was another's. Of two accounts, one with a password stays."""
        unused = "author = ? AND password IS NULL AND ? IN (SELECT author FROM accounts)"
        self.database.rows(f"DELETE FROM accounts WHERE {unused}", new, old)
        for table in ("hand_ins", "uploads", "challenges", "accounts"):
            self.database.rows(
                f"UPDATE OR IGNORE {table} SET author = ? WHERE author = ?", new, old
            )
        self.database.rows("DELETE FROM accounts WHERE author = ?", old)

    def remove_hand_ins(self, author: int | None, only: HandIn | None = None) -> None:
        query = "DELETE FROM hand_ins WHERE author IS ? AND facts = coalesce(?, facts)"
        self.database.rows(query, author, None if only is None else to_json(only))
