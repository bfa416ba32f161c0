"""Later deadlines for single authors, on a server."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from arena.store.database import Database


class Extensions:
    def __init__(self, database: Database) -> None:
        self.database = database

    def all(self) -> defaultdict[str, dict[int, datetime]]:
        """By milestone, and then by author."""
        found = defaultdict[str, dict[int, datetime]](dict)
        query = "SELECT milestone, author, deadline FROM extensions ORDER BY author"
        for milestone, author, deadline in self.database.rows(query):
            found[milestone][author] = datetime.fromisoformat(deadline)
        return found

    def as_terms(self, milestone: str) -> tuple[tuple[int, str], ...]:
        return tuple((author, due.isoformat()) for author, due in self.all()[milestone].items())

    def give(self, milestone: str, author: int, deadline: datetime) -> None:
        query = "REPLACE INTO extensions VALUES (?, ?, ?, 0)"
        self.database.rows(query, milestone, author, deadline.isoformat())

    def take_back(self, milestone: str, author: int) -> None:
        query = "DELETE FROM extensions WHERE milestone = ? AND author = ?"
        self.database.rows(query, milestone, author)

    def set_from_file(self, milestone: str, extensions: Iterable[tuple[int, str]]) -> None:
        """One that an admin gave on the server stays."""
        self.database.rows("DELETE FROM extensions WHERE milestone = ? AND from_file", milestone)
        for author, deadline in extensions:
            query = "INSERT OR IGNORE INTO extensions VALUES (?, ?, ?, 1)"
            self.database.rows(query, milestone, author, deadline)
