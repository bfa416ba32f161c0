"""People and teams. Each has a number, which no name, roster or upload changes, and a bot."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from arena.parsing.names import name_words, person_key, same_name
from arena.store.database import Database, to_json
from arena.store.public_names import make_up_public_name

KeyKind = Literal["id", "login", "bot"]  # a login is an address or a username
_COLUMNS = (
    *("is_team", "id", "name", "listed", "signed_up"),
    *("email", "username", "section", "dropped"),
)
_LISTS = ("other_ids", "aliases", "senders")
_TODAYS = """SELECT json_group_array(person) FROM memberships JOIN authors AS member
    ON member.number = person WHERE team = authors.number AND milestone IS NULL"""
_AUTHORS = f"""SELECT authors.*, bots.id AS bot_id, bots.name AS bot,
    public_name, public_name NOT NULL AS is_personal,
    ({_TODAYS} AND member.dropped IS NULL) AS members,
    ({_TODAYS} AND member.dropped NOT NULL) AS absent,
    (SELECT json_group_array(DISTINCT person) FROM departures WHERE team = number)
    AS former_members,
    (SELECT json_group_array(name) FROM bots WHERE author = number AND is_former) AS former_bots
    FROM authors JOIN bots ON author = number AND NOT is_former"""
_REFERENCES = """SELECT tables.name, keys."from"
    FROM sqlite_master AS tables, pragma_foreign_key_list(tables.name) AS keys
    WHERE keys."table" = 'authors'"""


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


class Author(Struct, frozen=True, kw_only=True):
    """A person or a team."""

    number: int
    id: str
    name: str
    bot: str
    is_personal: bool = False  # whether their bot's name was made from a person's
    bot_id: int = 0  # these two once it is stored
    public_name: str | None = None  # only if it is personal
    is_team: bool = False
    listed: bool = False  # on a roster, even if they have been dropped since
    signed_up: bool = False  # at a server, and so chose their own id
    email: str = ""
    username: str = ""
    section: str = ""
    dropped: str | None = None  # when
    other_ids: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    senders: tuple[Sender, ...] = ()
    members: tuple[int, ...] = ()  # today
    absent: tuple[int, ...] = ()  # further members, who were dropped
    former_members: tuple[int, ...] = ()
    former_bots: tuple[str, ...] = ()  # from before a roster showed that two authors were one

    @property
    def bots(self) -> tuple[str, ...]:
        return (self.bot, *self.former_bots)

    @property
    def words(self) -> set[str]:
        """Their name, id, address and username."""
        return {self.name, self.id, self.email, self.username} - {""}

    @property
    def has_left(self) -> bool:
        """Whether they were dropped, or it is a team with nobody in it."""
        return not self.members if self.is_team else self.dropped is not None

    def is_named_in(self, text: str) -> bool:
        """Whether it holds their whole name, in any order; or is an id or an address of theirs."""
        words = set(name_words(self.name))
        if same_name(text, self.name) or (len(words) > 1 and words <= set(name_words(text))):
            return True
        keys = filter(None, (self.id, self.email, self.username, *self.other_ids))
        return person_key(text) in map(person_key, keys)


class Authors:
    def __init__(self, database: Database) -> None:
        self.database = database

    def all(self) -> list[Author]:
        return list(self.database.kept("authors", lambda: self._select("")))

    def find(self, number: int) -> Author | None:
        return next(iter(self._select("WHERE number = ?", number)), None)

    def owners(self) -> dict[str, Author]:
        """By a bot's name."""
        return {bot: author for author in self.all() for bot in author.bots}

    def owner_of(self, bot: str) -> Author | None:
        theirs = "WHERE number = (SELECT author FROM bots WHERE name = ?)"
        return next(iter(self._select(theirs, bot)), None)

    def with_key(self, kind: KeyKind, word: str) -> list[Author]:
        """Oldest first."""
        keyed = "SELECT author FROM author_keys WHERE kind = ? AND key = ?"
        return self._select(f"WHERE number IN ({keyed})", kind, person_key(word))

    def standing_for(self, person: int) -> list[Author]:
        """Today's team, any groups, newest first, and they themselves. The first has their bot."""
        theirs = "SELECT team FROM memberships WHERE person = ? AND milestone IS NULL"
        found = self._select(f"WHERE number IN ({theirs} UNION SELECT ?)", person, person)
        return sorted(found, key=lambda one: (not one.is_team, not one.listed, -one.number))

    def sections(self) -> list[str]:
        """As the roster has them, so one may name several."""
        query = "SELECT DISTINCT section FROM authors WHERE section != '' AND dropped IS NULL"
        return [section for (section,) in self.database.rows(query)]

    def staff_bots(self) -> dict[str, int]:
        """The bots of admins and staff, and of their teams: each one's id, by its name."""
        staff = "SELECT author FROM accounts WHERE admin OR staff"
        teams = f"SELECT team FROM memberships WHERE person IN ({staff}) AND milestone IS NULL"
        query = f"SELECT name, id FROM bots WHERE author IN ({staff} UNION {teams})"
        return dict(self.database.rows(query))

    def next_number(self) -> int:
        """No number is used twice, or a form that names an erased person would reach another."""
        highest = self.database.value("SELECT seq FROM sqlite_sequence WHERE name = 'authors'")
        return 1 + int(highest or 0)

    def save(self, author: Author) -> None:
        """With their bot's name. The store must have a team's members already."""
        database = self.database
        columns = {column: getattr(author, column) for column in _COLUMNS}
        columns |= {name: to_json(getattr(author, name)) for name in _LISTS}
        with database.transaction():
            if stored := self.find(author.number):
                database.update("authors", author.number, **columns)
                bot = stored.bot_id
                if stored.bot != author.bot:
                    rename_bot(database, bot, author.bot)
            else:
                database.insert("authors", number=author.number, **columns)
                bot = database.insert("bots", name=author.bot, author=author.number)
            is_on_roster = author.listed and not author.is_team  # who may have come before it
            is_personal = author.is_personal or (is_on_roster and author.is_named_in(author.bot))
            if is_personal and not (stored and stored.public_name):
                make_up_public_name(database, bot)
            if author.is_team:
                self._set_members(author, {*stored.members, *stored.absent} if stored else set())
            self._index(author)

    def remove(self, number: int) -> None:
        """With all that is theirs."""
        self.database.rows("DELETE FROM authors WHERE number = ?", number)

    def merge(self, old: int, new: int) -> None:
        """Give one author all that was another's. Of two accounts, one with a password stays."""
        unused = "author = ? AND password IS NULL AND ? IN (SELECT author FROM accounts)"
        self.database.rows(f"DELETE FROM accounts WHERE {unused}", new, old)
        for table, column in self.database.rows(_REFERENCES):
            change = f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {column} = ?"
            self.database.rows(change, new, old)
        self.remove(old)

    def _set_members(self, team: Author, before: set[int]) -> None:
        database = self.database
        after = {*team.members, *team.absent}
        last = database.value("SELECT coalesce(max(number), 0) FROM hand_ins")
        for person in before - after:
            theirs = "team = ? AND person = ? AND milestone IS NULL"
            database.rows(f"DELETE FROM memberships WHERE {theirs}", team.number, person)
            database.insert("departures", team=team.number, person=person, last_hand_in=last)
        for person in sorted(after - before):
            database.insert("memberships", team=team.number, person=person)

    def _index(self, author: Author) -> None:
        words: dict[KeyKind, Iterable[str]] = {
            "id": [author.id],
            "login": filter(None, [author.email, author.username]),
            "bot": author.bots,
        }
        self.database.rows("DELETE FROM author_keys WHERE author = ?", author.number)
        for kind, of_kind in words.items():
            for key in set(map(person_key, of_kind)):
                self.database.insert("author_keys", kind=kind, key=key, author=author.number)

    def _select(self, where: str, *values: object) -> list[Author]:
        return self.database.select(Author, f"{_AUTHORS} {where} ORDER BY number", *values)


def rename_bot(database: Database, bot: int, name: str) -> None:
    """The old name is remembered, and still finds it."""
    with database.transaction():
        remember = """REPLACE INTO former_names (name, bot)
            SELECT name, id FROM bots
            WHERE id = ? AND EXISTS (SELECT 1 FROM versions WHERE bot = bots.id)"""
        database.rows(remember, bot)
        database.rows("DELETE FROM former_names WHERE name = ?", name)
        database.update("bots", bot, name=name)
