"""Open the home folder's database, and turn SQLite's failures into plain words.

It keeps SQLite's rollback journal. WAL does not work on network file systems, where students'
home folders often are, and may not open in a read-only folder.
"""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from arena.errors import Damaged, Invalid, MachineTrouble, Remedy
from arena.records import STORE_FILE
from arena.store.home import has_store, is_writable, make_home, unusable
from arena.store.migration import migrate, view_as_current
from arena.store.schema import APPLICATION_ID, MIGRATIONS

T = TypeVar("T")
_SMALL_TABLES = ("events", "entrants", "submissions")  # which do not grow with the matches


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def compress(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value))


class Database:
    def __init__(self, home: Path, *, write: bool = False) -> None:
        """Without `write`, a home that does not exist reads as empty, and is not made."""
        self.home, self._path = home, home / STORE_FILE
        if write and not has_store(home):
            make_home(home)
        with self._explained():
            self._connection = sqlite3.connect(
                self._path if has_store(home) else ":memory:", timeout=60, isolation_level=None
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

    def insert(self, table: str, if_new: bool = False, **columns: object) -> None:
        verb, marks = "INSERT OR IGNORE" if if_new else "INSERT", ", ".join("?" * len(columns))
        self.rows(f"{verb} INTO {table} ({', '.join(columns)}) VALUES ({marks})", *columns.values())

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def decode(self, value: Any, kind: type[T], compressed: bool = False) -> T:
        """The reverse of `to_json`, or of `compress`."""
        try:
            return msgspec.json.decode(zlib.decompress(value) if compressed else value, type=kind)
        except (zlib.error, msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
            raise self._damaged(error) from None

    def _open(self, write: bool) -> None:
        self.rows("PRAGMA foreign_keys = ON")
        version = self._version()
        if version and (write or version < len(MIGRATIONS)):
            for table in _SMALL_TABLES:
                if (verdict := self.rows(f"PRAGMA quick_check({table})")[0][0]) != "ok":
                    raise self._damaged(verdict.splitlines()[-1])
        if write:
            make_home(self.home)
        if version < len(MIGRATIONS) and is_writable(self.home):
            with self.transaction():
                migrate(self._connection)
        elif version < len(MIGRATIONS):
            view_as_current(self._connection)

    def _version(self) -> int:
        [(owner, version, tables)] = self.rows(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        )
        if version > len(MIGRATIONS):
            raise Invalid(
                f"{self._path} was written by a newer Swoop Arena (store version {version}; this "
                f"one reads up to {len(MIGRATIONS)}). It was left untouched. Upgrade to open it."
            )
        if tables and (owner != APPLICATION_ID or version < 1):
            raise self._damaged("it is not Swoop Arena's database")
        return int(version)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self._damaged(error) from None
            if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
                raise unusable(self.home, error) from None
            full = code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
            advice = " Check that its disk has room." if full else ""
            raise MachineTrouble(f"{self._path} cannot be used: {error}.{advice}") from None

    def _damaged(self, reason: object) -> Damaged:
        return Damaged(
            f"{self._path} is damaged ({reason}). It was left untouched. Restore it from a backup.",
            Remedy.OTHER_HOME,
        )
