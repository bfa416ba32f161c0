"""The reviews that authors ask a server for. They are as private as tries."""

from typing import Literal, NamedTuple, TypeVar

from arena.store.database import Database, compress
from arena.store.tries import DAY, KEPT

Status = Literal["queued", "judging", "done", "refused"]
Findings = TypeVar("Findings")
_PENDING = "status IN ('queued', 'judging')"


class AskedReview(NamedTuple):
    id: int
    author: int
    asked: float
    try_id: int | None  # or else it is of their ladder matches
    last_match: int  # of the ladder, that they could see when they asked
    status: Status
    reason: str | None  # why it was refused


class Reviews:
    def __init__(self, database: Database) -> None:
        self.database = database

    def add(self, author: int, try_id: int | None, last_match: int) -> AskedReview:
        """Their older ones go, but for what their allowance needs."""
        database = self.database
        now = database.clock()
        with database.transaction():
            database.insert(
                "reviews", author=author, asked=now, try_id=try_id, last_match=last_match
            )
            latest = self.of(author)
            older = "author = ? AND id < ?"
            last_kept = (author, latest[-1].id)
            database.rows(f"DELETE FROM reviews WHERE {older} AND asked < ?", *last_kept, now - DAY)
            database.rows(f"UPDATE reviews SET findings = NULL WHERE {older}", *last_kept)
        return latest[0]

    def of(self, author: int) -> list[AskedReview]:
        """Those that are kept, the newest first."""
        return self._select("WHERE author = ? ORDER BY id DESC LIMIT ?", author, KEPT)

    def pending(self) -> list[AskedReview]:
        return self._select(f"WHERE {_PENDING} ORDER BY id")

    def begin(self, one: AskedReview) -> None:
        self.database.rows("UPDATE reviews SET status = 'judging' WHERE id = ?", one.id)

    def finish(self, one: AskedReview, findings: object, seconds: float) -> None:
        query = "UPDATE reviews SET status = 'done', findings = ?, seconds = ? WHERE id = ?"
        self.database.rows(query, compress(findings), seconds, one.id)

    def refuse(self, one: AskedReview, reason: str) -> None:
        query = "UPDATE reviews SET status = 'refused', reason = ? WHERE id = ?"
        self.database.rows(query, reason, one.id)

    def findings(self, one: AskedReview, kind: type[Findings]) -> Findings | None:
        rows = self.database.rows("SELECT findings FROM reviews WHERE id = ?", one.id)
        if not (rows and rows[0][0]):
            return None
        return self.database.decode(rows[0][0], kind, compressed=True)

    def _select(self, rest: str, *values: object) -> list[AskedReview]:
        query = f"SELECT {', '.join(AskedReview._fields)} FROM reviews {rest}"
        return [AskedReview(*row) for row in self.database.rows(query, *values)]
