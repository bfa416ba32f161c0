"""People and teams. Each has a number, which no name, roster or upload changes."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from arena.parsing.names import person_key
from arena.store.database import Database, to_json

KeyKind = Literal["id", "login", "bot"]  # a login is an address or a username
_COLUMNS = (
    *("number", "is_team", "id", "name", "bot", "listed", "signed_up"),
    *("email", "username", "section", "dropped"),
)
# A server's tables.
OF_AN_AUTHOR = ("accounts", "uploads", "challenges", "extensions", "drafts", "tries", "reviews")
_FLAGS = ("is_team", "listed", "signed_up")
_MEMBERS = "SELECT json_group_array(person) FROM memberships WHERE team = number"


class Sender(Struct, frozen=True):
    """A person, as one course site names them. It is stored, so a field may only be added."""

    site: str
    name: str = ""
    keys: tuple[str, ...] = ()  # that last: an id, a username, an address
    ticket: str = ""  # that is theirs for one assignment only

    def __str__(self) -> str:
        mark = next(iter(self.keys), self.ticket)
        if self.name and mark and self.name != mark:
            return f"{self.name} ({mark})"
        return self.name or mark


class _Lists(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What an author has any number of. It is stored, so a field may only be added."""

    former_bots: tuple[str, ...] = ()  # from before a roster showed that two authors were one
    other_ids: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    senders: tuple[Sender, ...] = ()
    former_teams: tuple[int, ...] = ()  # that a person left by being dropped
    former_members: tuple[int, ...] = ()  # of a team that has none now


class Author(_Lists, frozen=True, kw_only=True):
    """A person or a team."""

    number: int
    id: str
    name: str
    bot: str
    is_team: bool = False
    listed: bool = False  # on a roster, even if they have been dropped since
    signed_up: bool = False  # at a server, and so chose their own id
    email: str = ""
    username: str = ""
    section: str = ""
    dropped: str | None = None  # when
    members: tuple[int, ...] = ()

    @property
    def bots(self) -> tuple[str, ...]:
        return (self.bot, *self.former_bots)

    @property
    def has_left(self) -> bool:
        """Whether they were dropped, or it is a team with nobody in it."""
        return not self.members if self.is_team else self.dropped is not None


class Authors:
    def __init__(self, database: Database) -> None:
        self.database = database

    def all(self) -> list[Author]:
        return self._select("")

    def find(self, number: int) -> Author | None:
        return next(iter(self._select("WHERE number = ?", number)), None)

    def owners(self) -> dict[str, Author]:
        """By a bot's name."""
        return {bot: author for author in self.all() for bot in author.bots}

    def with_key(self, kind: KeyKind, word: str) -> list[Author]:
        """Oldest first."""
        keyed = "SELECT author FROM author_keys WHERE kind = ? AND key = ?"
        return self._select(f"WHERE number IN ({keyed})", kind, person_key(word))

    def teams_of(self, person: int) -> list[Author]:
        """Their team on the roster, and then any groups that they handed in with, newest first."""
        teams = self._select(
            "WHERE number IN (SELECT team FROM memberships WHERE person = ?)", person
        )
        return sorted(teams, key=lambda team: (not team.listed, -team.number))

    def standing_for(self, person: int) -> list[Author]:
        """Their teams, and then they themselves. The first owns the bot that they upload."""
        return [*self.teams_of(person), *self._select("WHERE number = ?", person)]

    def sections(self) -> list[str]:
        """As the roster has them, so one may name several."""
        query = "SELECT DISTINCT section FROM authors WHERE section != '' AND dropped IS NULL"
        return [section for (section,) in self.database.rows(query)]

    def staff_bots(self) -> set[str]:
        """The bots of admins and staff, and of their teams."""
        staff = "SELECT author FROM accounts WHERE admin OR staff"
        teams = f"SELECT team FROM memberships WHERE person IN ({staff})"
        authors = self._select(f"WHERE number IN ({staff} UNION {teams})")
        return {bot for author in authors for bot in author.bots}

    def next_number(self) -> int:
        """No number is used twice, or a form that names an erased person would reach another."""
        tables = ("authors", "former_authors")
        highest = (self.database.rows(f"SELECT max(number) FROM {name}")[0][0] for name in tables)
        return 1 + max(int(number or 0) for number in highest)

    def save(self, author: Author) -> None:
        columns = {column: getattr(author, column) for column in _COLUMNS}
        lists = _Lists(**{field: getattr(author, field) for field in _Lists.__struct_fields__})
        with self.database.transaction():
            self._delete(author.number)
            self.database.insert("authors", lists=to_json(lists), **columns)
            for person in author.members:
                self.database.insert("memberships", team=author.number, person=person)
            self._index(author)

    def remove(self, number: int) -> None:
        with self.database.transaction():
            self._delete(number)
            self.database.insert("former_authors", if_new=True, number=number)

    def merge(self, old: int, new: int) -> None:
        """Give one author all that was another's. Of two accounts, one with a password stays."""
        unused = "author = ? AND password IS NULL AND ? IN (SELECT author FROM accounts)"
        self.database.rows(f"DELETE FROM accounts WHERE {unused}", new, old)
        for table in (*OF_AN_AUTHOR, "hand_ins", "event_entries", "actions"):
            self.database.rows(
                f"UPDATE OR IGNORE {table} SET author = ? WHERE author = ?", new, old
            )
        self.database.rows("UPDATE event_people SET person = ? WHERE person = ?", new, old)
        self.database.rows("DELETE FROM accounts WHERE author = ?", old)

    def _delete(self, number: int) -> None:
        self.database.rows("DELETE FROM authors WHERE number = ?", number)
        self.database.rows("DELETE FROM memberships WHERE team = ?", number)
        self.database.rows("DELETE FROM author_keys WHERE author = ?", number)

    def _index(self, author: Author) -> None:
        words: dict[KeyKind, Iterable[str]] = {
            "id": [author.id],
            "login": filter(None, [author.email, author.username]),
            "bot": author.bots,
        }
        for kind, of_kind in words.items():
            for key in set(map(person_key, of_kind)):
                self.database.insert("author_keys", kind=kind, key=key, author=author.number)

    def _select(self, where: str, *values: object) -> list[Author]:
        columns = f"lists, ({_MEMBERS}), {', '.join(_COLUMNS)}"
        query = f"SELECT {columns} FROM authors {where} ORDER BY number"
        authors = []
        for lists, members, *row in self.database.rows(query, *values):
            fields = dict(zip(_COLUMNS, row, strict=True))
            fields |= {flag: bool(fields[flag]) for flag in _FLAGS}
            fields |= asdict(self.database.decode(lists, _Lists))
            fields["members"] = tuple(sorted(self.database.decode(members, list[int])))
            authors.append(Author(**fields))
        return authors
