"""Uploads, from their arrival to their verdict.

The file lies in the database until then, so it is committed, backed up and erased with its row.
"""

import os
import shutil
from collections.abc import Collection
from typing import BinaryIO, Literal, NamedTuple

from arena.store.database import Database
from arena.store.registry import BotVersion

Status = Literal["queued", "checking", "accepted", "refused"]
_PENDING = "status IN ('queued', 'checking')"

_OVERTAKEN = "Your later version took its place before it was checked. It does not count."


class Upload(NamedTuple):
    id: int
    author: int
    arrived: float
    filename: str
    size: int
    status: Status
    attempts: int  # checks in a row that were cut short, as by a restart
    reason: str | None  # why it was refused, or why it waits; or any warnings
    version: int | None
    hash: str | None
    milestone: str | None  # if one was asked for
    sent: str | None  # only if an admin handed it in for its author

    @property
    def is_set_aside(self) -> bool:
        """Whether it waits because the server could not check it. Only then is there a reason."""
        return self.status in ("queued", "checking") and self.reason is not None


class Uploads:
    def __init__(self, database: Database) -> None:
        self.database = database

    def add(
        self,
        author: int,
        arrived: float,
        filename: str,
        file: BinaryIO,
        counts: bool = True,
        milestone: str | None = None,
        sent: str | None = None,
    ) -> Upload:
        """`counts` says whether it uses up one of its author's uploads."""
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        with self.database.transaction():
            self.database.insert(
                "uploads",
                author=author,
                arrived=arrived,
                filename=filename,
                size=size,
                counts=counts,
                milestone=milestone,
                sent=sent,
            )
            [upload] = self.of(author, 1)
            query = "INSERT INTO upload_files (upload, data) VALUES (?, zeroblob(?))"
            self.database.rows(query, upload.id, size)
            with self.database.blob("upload_files", "data", upload.id, write=True) as blob:
                shutil.copyfileobj(file, blob)
        return upload

    def copy_file(self, upload: Upload, file: BinaryIO) -> None:
        with self.database.blob("upload_files", "data", upload.id) as blob:
            shutil.copyfileobj(blob, file)

    def find(self, id: int) -> Upload | None:
        return next(iter(self._select("WHERE id = ?", min(id, 1 << 62))), None)

    def of(self, author: int, most: int) -> list[Upload]:
        """Newest first."""
        return self._select("WHERE author = ? ORDER BY id DESC LIMIT ?", author, most)

    def last_of_each(self) -> list[Upload]:
        return self._select("WHERE id IN (SELECT max(id) FROM uploads GROUP BY author)")

    def pending(self) -> list[Upload]:
        """In order of arrival, which is not always the order in which they were stored."""
        return self._select(f"WHERE {_PENDING} ORDER BY arrived, id")

    def pending_of(self, author: int) -> list[Upload]:
        return self._select(f"WHERE author = ? AND {_PENDING} ORDER BY arrived, id", author)

    def counted_since(self, author: int, moment: float) -> list[float]:
        query = (
            "SELECT arrived FROM uploads WHERE author = ? AND arrived > ? AND counts ORDER BY id"
        )
        return [arrived for (arrived,) in self.database.rows(query, author, moment)]

    def begin_check(self, upload: Upload) -> None:
        change = "status = 'checking', attempts = attempts + 1"
        query = f"UPDATE uploads SET {change} WHERE id = ? AND {_PENDING}"
        self.database.rows(query, upload.id)

    def is_pending(self, upload: Upload) -> bool:
        return bool(self._select(f"WHERE id = ? AND {_PENDING}", upload.id))

    def put_back(self, upload: Upload, reason: str | None) -> None:
        """Its check has ended with no verdict."""
        change = "status = 'queued', attempts = 0, reason = ?"
        query = f"UPDATE uploads SET {change} WHERE id = ? AND {_PENDING}"
        self.database.rows(query, reason, upload.id)

    def explain(self, upload: Upload, reason: str) -> None:
        query = f"UPDATE uploads SET reason = ? WHERE id = ? AND {_PENDING}"
        self.database.rows(query, reason, upload.id)

    def requeue(self, but: Collection[int] = ()) -> None:
        for upload in self.pending():
            if upload.status == "checking" and upload.id not in but:
                query = f"UPDATE uploads SET status = 'queued' WHERE id = ? AND {_PENDING}"
                self.database.rows(query, upload.id)

    def accept(self, upload: Upload, version: BotVersion, warnings: str | None = None) -> None:
        """Any earlier one of its author's that still waits must not come after it."""
        change = "status = 'accepted', reason = ?, version = ?, hash = ?"
        with self.database.transaction():
            self._give_verdict(upload, change, warnings, version.version, version.program.hash)
            self.overtake(upload.author, upload.arrived)

    def overtake(self, author: int, moment: float) -> None:
        """Refuse their waiting uploads from before a version that came at this moment."""
        for upload in self.pending_of(author):
            if upload.arrived < moment:
                self.refuse(upload, _OVERTAKEN, counts=False)

    def last_accepted(self, author: int) -> float:
        """When the latest of their accepted uploads arrived; or 0."""
        query = "SELECT max(arrived) FROM uploads WHERE author = ? AND status = 'accepted'"
        return float(self.database.rows(query, author)[0][0] or 0)

    def refuse(self, upload: Upload, reason: str, counts: bool = True) -> None:
        """`counts` says whether it uses up one of its author's uploads."""
        self._give_verdict(upload, "status = 'refused', reason = ?, counts = ?", reason, counts)

    def _give_verdict(self, upload: Upload, change: str, *values: object) -> None:
        with self.database.transaction():
            self.database.rows(f"UPDATE uploads SET {change} WHERE id = ?", *values, upload.id)
            self.database.rows("DELETE FROM upload_files WHERE upload = ?", upload.id)

    def _select(self, rest: str, *values: object) -> list[Upload]:
        query = f"SELECT {', '.join(Upload._fields)} FROM uploads {rest}"
        return [Upload(*row) for row in self.database.rows(query, *values)]
