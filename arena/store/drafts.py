"""What the editor has saved: each author's draft, and the texts that came before it."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import asdict

from arena.store.database import Database, to_json

MOST_SAVES = 200  # these two are of one person's, so that nobody pushes out a team-mate's
MOST_BYTES = 8 << 20
_CURRENT = (
    "SELECT max(revision) FROM drafts AS its WHERE its.author = drafts.author AND NOT is_aside"
)


class Save(Struct, frozen=True):
    text: str
    revision: int = 0  # until it is stored
    author: int = 0
    person: int | None = None
    saved: float | None = None
    began: float | None = None
    tab: str = ""
    sequence: int = 0
    is_aside: bool = False


class Drafts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def current(self, author: int) -> Save | None:
        return self._last("author = ? AND NOT is_aside", author)

    def latest(self, author: int) -> Save | None:
        """It may be aside."""
        return self._last("author = ?", author)

    def last_from(self, author: int, tab: str) -> Save | None:
        return self._last("author = ? AND tab = ?", author, tab)

    def holds(self, author: int, text: str) -> bool:
        return bool(self._last("author = ? AND text = ?", author, text))

    def history(self, authors: Iterable[int], person: int) -> list[Save]:
        """Newest first. It has what that person saved for any other team, too."""
        query = """SELECT * FROM drafts WHERE author IN (SELECT value FROM json_each(?))
            OR person = ? ORDER BY revision DESC"""
        return self._database.select(Save, query, to_json(list(authors)), person)

    def with_a_draft(self) -> set[int]:
        return {author for (author,) in self._database.rows("SELECT DISTINCT author FROM drafts")}

    def add(self, save: Save, in_place_of: Save | None = None) -> None:
        database = self._database
        columns = asdict(save)
        del columns["revision"]
        database.insert("drafts", **columns)
        if in_place_of:
            database.rows("DELETE FROM drafts WHERE revision = ?", in_place_of.revision)
        too_old = """SELECT revision FROM (
                SELECT revision, count(*) OVER newer AS saves,
                    sum(length(CAST(text AS BLOB))) OVER newer AS size
                FROM drafts WHERE person = ? WINDOW newer AS (ORDER BY revision DESC)
            ) WHERE saves > ? OR size > ?"""
        self._delete_but_current(f"revision IN ({too_old})", save.person, MOST_SAVES, MOST_BYTES)

    def forget(self, people: Iterable[int]) -> None:
        """A team keeps its draft, whoever saved it."""
        theirs = "person IN (SELECT value FROM json_each(?))"
        self._delete_but_current(theirs, to_json(list(people)))

    def _delete_but_current(self, condition: str, *values: object) -> None:
        query = f"DELETE FROM drafts WHERE {condition} AND revision IS NOT ({_CURRENT})"
        self._database.rows(query, *values)

    def _last(self, condition: str, *values: object) -> Save | None:
        query = f"SELECT * FROM drafts WHERE {condition} ORDER BY revision DESC LIMIT 1"
        return next(iter(self._database.select(Save, query, *values)), None)
