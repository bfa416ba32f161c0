"""An author's private, unrated tries of a bot."""

import os
import shutil
from typing import BinaryIO, Literal, NamedTuple

from arena.records import Log, Record
from arena.store.database import Database, compress

Status = Literal["queued", "playing", "done", "refused"]
Replay = tuple[Record, int, Log]  # with the tried bot's seat, and its output
ACTIVE = "active"  # what a try is against, for its author's own active version
TRIED = "your try"  # the tried bot's name at its tables
KEPT = 5  # of each author's tries, the latest keep their replays
DAY = 86_400
_PENDING = "status IN ('queued', 'playing')"


class Try(NamedTuple):
    id: int
    author: int
    asked: float
    filename: str
    against: str
    status: Status
    reason: str | None  # why it was refused, or ended early
    deals: int
    margin: float | None  # its lead, in points a deal
    low: float | None
    high: float | None
    seconds: float  # that it has been charged


class Tries:
    def __init__(self, database: Database) -> None:
        self.database = database

    def add(self, author: int, filename: str, against: str, file: BinaryIO) -> Try:
        """Their older ones go, but for what their allowance needs."""
        database = self.database
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        with database.transaction():
            columns = "author, asked, filename, against, file"
            values = (author, database.clock(), filename, against, size)
            database.rows(
                f"INSERT INTO tries ({columns}) VALUES (?, ?, ?, ?, zeroblob(?))", *values
            )
            latest = self.of(author)
            with database.blob("tries", "file", latest[0].id, write=True) as blob:
                shutil.copyfileobj(file, blob)
            older = f"author = ? AND id < ? AND NOT {_PENDING}"
            last_kept = (author, latest[-1].id)
            day_ago = database.clock() - DAY
            database.rows(f"DELETE FROM tries WHERE {older} AND asked < ?", *last_kept, day_ago)
            forget = "replays = NULL, records = NULL, reason = substr(reason, 1, 200)"
            database.rows(
                f"UPDATE tries SET {forget} WHERE {older} AND replays NOT NULL", *last_kept
            )
        return latest[0]

    def find(self, id: int) -> Try | None:
        return next(iter(self._select("WHERE id = ?", id)), None)

    def of(self, author: int) -> list[Try]:
        """Newest first."""
        return self._select("WHERE author = ? ORDER BY id DESC LIMIT ?", author, KEPT)

    def pending(self) -> list[Try]:
        return self._select(f"WHERE {_PENDING} ORDER BY id")

    def seconds_used(self, author: int) -> float:
        """In the last 24 hours, by their tries and their reviews, which share one allowance."""
        query = "SELECT total(seconds) FROM {} WHERE author = ? AND asked > ?"
        since = self.database.clock() - DAY
        return sum(
            float(self.database.rows(query.format(table), author, since)[0][0])
            for table in ("tries", "reviews")
        )

    def take_file(self, one: Try, file: BinaryIO) -> None:
        with self.database.blob("tries", "file", one.id) as blob:
            shutil.copyfileobj(blob, file)
        self.change(one, file=None)

    def change(self, one: Try, **columns: object) -> None:
        changes = ", ".join(f"{column} = ?" for column in columns)
        self.database.rows(f"UPDATE tries SET {changes} WHERE id = ?", *columns.values(), one.id)

    def end(self, one: Try, replays: dict[str, Replay], **columns: object) -> None:
        self.change(one, file=None, replays=compress(replays), **columns)

    def replays(self, one: Try) -> dict[str, Replay]:
        rows = self.database.rows("SELECT replays FROM tries WHERE id = ?", one.id)
        if not (rows and rows[0][0]):
            return {}
        return self.database.decode(rows[0][0], dict[str, Replay], compressed=True)

    def keep_records(self, one: Try, records: list[Record]) -> None:
        self.change(one, records=compress(records))

    def records(self, id: int) -> list[Record]:
        """There are none once it is no longer among the latest."""
        rows = self.database.rows("SELECT records FROM tries WHERE id = ?", id)
        if not (rows and rows[0][0]):
            return []
        return self.database.decode(rows[0][0], list[Record], compressed=True)

    def _select(self, rest: str, *values: object) -> list[Try]:
        query = f"SELECT {', '.join(Try._fields)} FROM tries {rest}"
        return [Try(*row) for row in self.database.rows(query, *values)]
