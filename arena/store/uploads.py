"""Uploads, from their arrival to their verdict.

The file lies in the database until then, so it is committed, backed up and erased with its row.
"""

import shutil
from collections.abc import Collection
from typing import BinaryIO, Literal, NamedTuple

from arena.store.database import Database
from arena.store.registry import BotVersion

Status = Literal["queued", "checking", "accepted", "refused"]
_PENDING = "status IN ('queued', 'checking')"


class Upload(NamedTuple):
    id: int
    author: int
    arrived: float
    filename: str
    size: int
    status: Status
    attempts: int
    reason: str | None  # why it was refused; or any warnings
    version: int | None
    hash: str | None


class Uploads:
    def __init__(self, database: Database) -> None:
        self.database = database

    def add(self, author: int, arrived: float, filename: str, size: int, file: BinaryIO) -> Upload:
        with self.database.transaction():
            self.database.insert(
                "uploads", author=author, arrived=arrived, filename=filename, size=size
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
        """Oldest first."""
        return self._select(f"WHERE {_PENDING} ORDER BY id")

    def pending_of(self, author: int) -> list[Upload]:
        return self._select(f"WHERE author = ? AND {_PENDING} ORDER BY id", author)

    def counted_since(self, author: int, moment: float) -> list[float]:
        query = (
            "SELECT arrived FROM uploads WHERE author = ? AND arrived > ? AND counts ORDER BY id"
        )
        return [arrived for (arrived,) in self.database.rows(query, author, moment)]

    def begin_check(self, upload: Upload) -> None:
        query = "UPDATE uploads SET status = 'checking', attempts = attempts + 1 WHERE id = ?"
        self.database.rows(query, upload.id)

    def requeue(self, but: Collection[int] = ()) -> None:
        for upload in self.pending():
            if upload.status == "checking" and upload.id not in but:
                self.database.rows("UPDATE uploads SET status = 'queued' WHERE id = ?", upload.id)

    def accept(self, upload: Upload, version: BotVersion, warnings: str | None = None) -> None:
        change = "status = 'accepted', reason = ?, version = ?, hash = ?"
        self._give_verdict(upload, change, warnings, version.version, version.program.hash)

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
