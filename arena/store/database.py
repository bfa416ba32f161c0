"""Open the home folder's database, and turn SQLite's failures into plain words.

It keeps SQLite's rollback journal. WAL does not work on network file systems, where students'
home folders often are, and may not open in a read-only folder.
"""

import os
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from arena.errors import BadInput, MachineTrouble
from arena.records import STORE_FILE
from arena.store.schema import APPLICATION_ID, MIGRATIONS

_OURS = {STORE_FILE, f"{STORE_FILE}-journal", "bots", "locks", ".gitignore"}
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Database:
    def __init__(self, home: Path, *, write: bool = False) -> None:
        """Without `write`, a home that does not exist reads as empty, and is not made."""
        self.home = home
        self.shelf = home / "bots"
        self._path = home / STORE_FILE
        if write and not self._exists():
            self._make_home()
        with self._explained():
            self._connection = sqlite3.connect(
                self._path if self._exists() else ":memory:", timeout=60, isolation_level=None
            )
            try:
                self._open(write)
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._connection.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        """Every row at once, so that no lock is held while the caller waits on a slow pipe."""
        with self._explained():
            return self._connection.execute(query, values).fetchall()

    def insert(self, table: str, *rows: Sequence[object], if_new: bool = False) -> None:
        if rows:
            marks = ", ".join("?" * len(rows[0]))
            verb = "INSERT OR IGNORE" if if_new else "INSERT"
            self._connection.executemany(f"{verb} INTO {table} VALUES ({marks})", rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads within this agree with one another. A writer waits, so keep it short."""
        with self._explained(), self._connection:
            self._connection.execute("BEGIN")
            yield

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Within this, a stored value that cannot be decoded means a damaged store."""
        try:
            yield
        except (zlib.error, msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
            raise self._damaged(error) from None

    def _exists(self) -> bool:
        try:
            return self._path.exists()
        except OSError as error:
            raise self._unusable(error.strerror) from None

    def _open(self, write: bool) -> None:
        self.rows("PRAGMA foreign_keys = ON")
        version = self._version()
        if write:
            if (verdict := self.rows("PRAGMA quick_check(1)")[0][0]) != "ok":
                raise self._damaged(verdict.splitlines()[-1])
            self._make_home()
        if version < len(MIGRATIONS):
            with self.transaction():
                for script in MIGRATIONS[self._version() :]:  # another process may have been first
                    for statement in script.split(";"):
                        self._connection.execute(statement)
                self.rows(f"PRAGMA application_id = {APPLICATION_ID}")
                self.rows(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self) -> int:
        [(owner, version, tables)] = self.rows(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        )
        if version > len(MIGRATIONS):
            raise BadInput(
                f"{self._path} was written by a newer Swoop Arena (store version {version}; this "
                f"one reads up to {len(MIGRATIONS)}). It was left untouched. Upgrade to open it."
            )
        if tables and (owner != APPLICATION_ID or version < 1):
            raise self._damaged("it is not Swoop Arena's database")
        return int(version)

    def _make_home(self) -> None:
        """Private to its owner, since it holds the events' secrets and everyone's code."""
        try:
            self.home.mkdir(0o700, parents=True, exist_ok=True)
            if not os.access(self.home, os.W_OK):
                raise PermissionError(0, "it is read-only")
            if _OURS.issuperset(os.listdir(self.home)):  # a folder with other uses is left as it is
                self.home.chmod(0o700)
                if not (self.home / ".gitignore").exists():
                    (self.home / ".gitignore").write_text("*\n")
            for folder in (self.shelf, self.home / "locks"):
                folder.mkdir(0o700, exist_ok=True)
            if not self._path.exists():
                self._path.touch(0o600)
            elif not os.access(self._path, os.W_OK):
                raise PermissionError(0, "its database is read-only")
        except OSError as error:
            reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise self._unusable(reason) from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if code in _DAMAGE:
                raise self._damaged(error) from None
            if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
                raise self._unusable(error) from None
            full = code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
            advice = " Check that its disk has room." if full else ""
            raise MachineTrouble(f"{self._path} cannot be used: {error}.{advice}") from None

    def _unusable(self, reason: object) -> BadInput:
        return BadInput(
            f"Cannot use the home folder {self.home}: {reason}. "
            "Choose another with --home or ARENA_HOME."
        )

    def _damaged(self, reason: object) -> BadInput:
        return BadInput(
            f"{self._path} is damaged ({reason}). It was left untouched. "
            "Restore it from a backup, or choose another home with --home."
        )
