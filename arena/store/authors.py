"""Who the bots belong to, and each time that one was handed in.

These structs are stored, so a field may be added, with a default, but never changed.
"""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from arena.store.database import Database, to_json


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

    def replace_all(self, authors: Iterable[Author]) -> None:
        """The caller has held a transaction since it read them."""
        self.database.rows("DELETE FROM authors")
        for author in authors:
            self.database.insert("authors", number=author.number, facts=to_json(author))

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
