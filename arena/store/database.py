"""Open the home folder's database, and turn SQLite's failures into plain words.

On a local disk it uses WAL, under which no reader holds up a writer. WAL needs memory that is
shared between processes, so on a network file system it uses the rollback journal, and waits.

SQLite before 3.51.3 can lose pages if a checkpoint begins just as another connection commits. So
under WAL our writers take turns by a lock of their own, which lasts through a commit's checkpoint.
That lock is an empty second database, since SQLite's locks work wherever the store does.
"""

import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Hashable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from itertools import count
from pathlib import Path, PurePath
from typing import Any, TypeVar, cast
from urllib.parse import quote

import msgspec

from arena.errors import Damaged, Invalid, MachineTrouble, Remedy
from arena.records import STORE_FILE, Notice
from arena.store.disk import is_local
from arena.store.home import LOCKS, has_store, is_writable, make_home, make_private, unusable
from arena.store.migrations import migrate
from arena.store.schema import APPLICATION_ID, VERSION

T = TypeVar("T")
Clock = Callable[[], float]  # seconds since 1970
_SMALL_TABLES = ("events", "entrants")  # which do not grow with the matches
_JSON = {  # the columns that `select` decodes
    *("program", "request", "result", "other_ids", "aliases", "senders", "hashes"),
    *("members", "absent", "former_members", "former_bots"),
}
_BUSY = 0.1  # seconds for one attempt at a lock
_TELL_AFTER = 25  # attempts


def as_stored_time(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def compress(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value))


def _code(error: sqlite3.Error) -> int:
    """Python raises an error with no code for stored text that is not UTF-8."""
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF


def address_of(path: PurePath) -> str:
    """SQLite takes no host in a URI, so a network drive's server is made part of the path."""
    written = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{written}" if written.startswith("/") else f"file:///{written}"


def _connect(address: str) -> sqlite3.Connection:
    return sqlite3.connect(
        address, timeout=_BUSY, uri=True, isolation_level=None, check_same_thread=False
    )


class Database:
    """Any thread may use it, but only one at a time."""

    def __init__(
        self,
        home: Path,
        *,
        write: bool = False,
        notice: Notice = lambda _: None,
        clock: Clock = time.time,
    ) -> None:
        """Without `write`, a home that does not exist reads as empty, and is not made.

        Every time that it stores, and every deadline that is held against one, is by `clock`.
        """
        self.home = home
        self.clock = clock
        self._path = home / STORE_FILE
        self._notice = notice
        self._is_closed = False
        self.is_writable = False  # if only as a temporary copy
        self._turn: sqlite3.Connection | None = None  # the writers' lock
        self._connection = _connect(":memory:")
        self._kept = dict[Hashable, Any]()  # what was worked out since the last change
        self._kept_at = -1
        if has_store(home):
            make_private(home)
        elif write:
            make_home(home)
        try:
            if not has_store(home):
                migrate(self._connection)
            elif write or not self._open_to_read():
                self._open_to_write()
        except BaseException:
            self._connection.close()
            if self._turn:
                self._turn.close()
            raise

    def close(self) -> None:
        if self._turn:
            with closing(self._turn), suppress(sqlite3.Error):
                self._turn.execute("PRAGMA busy_timeout = 0")
                self._turn.execute("BEGIN IMMEDIATE")
                self._connection.execute("PRAGMA busy_timeout = 0")
                self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # all in the one file
            self._turn = None
        self._connection.close()
        self._is_closed = True

    def now(self) -> str:
        """The time, as a text column holds it."""
        return as_stored_time(self.clock())

    def rows(self, query: str, *values: object) -> list[Any]:
        """Every row at once, so that no lock is held while the caller waits on a slow pipe."""
        if query.startswith(("SELECT", "WITH")):
            return self._execute(self._connection, query, *values)
        with self._turn_to_write():
            return self._execute(self._connection, query, *values)

    def select(self, kind: type[T], query: str, *values: object) -> list[T]:
        """Each row as a struct, whose fields are named as its columns."""
        cursor, rows = self._run(self._connection, query, *values)
        names = [column[0] for column in cursor.description]
        in_json = [name for name in names if name in _JSON]
        fields = [dict(zip(names, row, strict=True)) for row in rows]
        try:
            for name in in_json:
                for row in fields:
                    row[name] = row[name] and msgspec.json.decode(row[name])
            return msgspec.convert(fields, list[kind], strict=False)  # type: ignore[valid-type]
        except (msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
            raise self._damaged(error) from None

    def value(self, query: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(query, *values)
        return rows[0][0] if rows else None

    def insert(self, table: str, if_new: bool = False, **columns: object) -> int:
        """Gives the new row's id."""
        verb = "INSERT OR IGNORE" if if_new else "INSERT"
        marks = ", ".join("?" * len(columns))
        query = f"{verb} INTO {table} ({', '.join(columns)}) VALUES ({marks})"
        with self._turn_to_write():
            return self._run(self._connection, query, *columns.values())[0].lastrowid or 0

    def update(self, table: str, id: int, /, **columns: object) -> None:
        changes = ", ".join(f"{column} = ?" for column in columns)
        self.rows(f"UPDATE {table} SET {changes} WHERE rowid = ?", *columns.values(), id)

    def changes(self) -> int:
        """It grows with every write but those of matches and jobs, by any process."""
        return int(self.value("SELECT count FROM changes"))

    def kept(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """What is worked out from the store as it is at one moment, and kept until it changes."""
        if (changes := self.changes()) != self._kept_at:
            self._kept.clear()
            self._kept_at = changes
        if key in self._kept:
            return cast(T, self._kept[key])
        with self.snapshot():
            found = work_out()
            if self.changes() == self._kept_at:
                self._kept[key] = found
        return found

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """All that is read within it is of one moment."""
        if self._connection.in_transaction:
            yield
            return
        self._execute(self._connection, "BEGIN")
        try:
            yield
        finally:
            self._connection.rollback()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Once the outermost ends, what it wrote would survive a power cut."""
        if self._connection.in_transaction:
            yield
            return
        with self._turn_to_write():
            self.rows("BEGIN IMMEDIATE")
            try:
                with self._explained(), self._connection:
                    yield
                    self.rows("COMMIT")
            except BaseException:
                self._kept.clear()  # as the count of changes goes back
                raise

    @contextmanager
    def blob(
        self, table: str, column: str, row: int, write: bool = False
    ) -> Iterator[sqlite3.Blob]:
        """For a value that is too large to hold in memory."""
        with (
            self._explained(),
            self._connection.blobopen(table, column, row, readonly=not write) as blob,
        ):
            yield blob

    def compact(self) -> None:
        """Leave nothing that was deleted in any of its files. It waits for readers."""
        self.rows("VACUUM")
        for attempt in count(1):
            if not self.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
                return
            if attempt == _TELL_AFTER:
                self._notice(self._why_waiting())

    def copy_to(self, path: Path) -> None:
        """As it is at one moment, even while another process writes."""
        with self._explained(), closing(sqlite3.connect(path)) as copy:
            self._connection.backup(copy)

    def decode(self, value: Any, kind: type[T], compressed: bool = False, what: str = "") -> T:
        """The reverse of `to_json`, or of `compress`. `what` names it, should it be damaged."""
        try:
            return msgspec.json.decode(zlib.decompress(value) if compressed else value, type=kind)
        except (zlib.error, msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
            raise self._damaged(f"{what}: {error}" if what else error) from None

    def _execute(self, connection: sqlite3.Connection, query: str, *values: object) -> list[Any]:
        return self._run(connection, query, *values)[1]

    def _run(
        self, connection: sqlite3.Connection, query: str, *values: object
    ) -> tuple[sqlite3.Cursor, list[Any]]:
        """It waits for as long as another process has the lock."""
        with self._explained():
            attempts = count(1)
            while True:
                try:
                    cursor = connection.execute(query, values)
                    return cursor, cursor.fetchall()
                except sqlite3.OperationalError as error:
                    if _code(error) != sqlite3.SQLITE_BUSY:
                        raise
                if next(attempts) == _TELL_AFTER:
                    self._notice(self._why_waiting())
                time.sleep(0.02)  # a change of journal gives up at once

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        turn = self._turn
        if not turn or turn.in_transaction:
            yield
            return
        try:
            self._execute(turn, "BEGIN IMMEDIATE")
            yield
        finally:
            turn.rollback()

    def _connect(self, options: str) -> None:
        self._connection.close()
        with self._explained():
            address = f"{address_of(self._path.resolve())}?{options}"
            self._connection = _connect(address)

    def _open_to_read(self) -> bool:
        """False if something must first be written: a migration, a recovery or a journal mode."""
        writable = is_writable(self.home)
        if writable and Path(f"{self._path}-journal").exists():
            return False
        try:
            self._connect("mode=ro")
            version = self._version()
        except (Invalid, MachineTrouble):
            # WAL's shared index cannot be made on a read-only or a full disk. Nobody is writing,
            # or it would be there; so read the file as it is, or index the log in private.
            if Path(f"{self._path}-journal").exists():
                raise
            log = Path(f"{self._path}-wal")
            has_log = log.exists() and log.stat().st_size
            self._connect("mode=ro&vfs=unix-none" if has_log else "immutable=1")
            self.rows("PRAGMA locking_mode = EXCLUSIVE")
            version = self._version()
            writable = False
        is_old = version < VERSION
        if writable and (is_old or self.rows("PRAGMA journal_mode") != [(self._journal,)]):
            return False
        if is_old:
            self._migrate_a_copy()
        return True

    def _migrate_a_copy(self) -> None:
        """Of a store that cannot be written. SQLite deletes the copy as it is closed."""
        with self._explained(), closing(self._connection) as stored:
            self._connection = _connect("")
            stored.backup(self._connection)
        self.is_writable = True
        self._migrate()

    def _migrate(self) -> None:
        try:
            with self.transaction():
                migrate(self._connection)
        except (ValueError, LookupError, TypeError) as error:
            raise self._damaged(f"it could not be upgraded: {error!r}") from None

    def _open_to_write(self) -> None:
        if not is_writable(self.home):
            raise unusable(self.home, "it is read-only")
        self._connect("mode=rw")
        self.is_writable = True
        version = self._version()
        if version:
            self._check_small_tables()
        make_home(self.home)
        # EXTRA also syncs the removal of a rollback journal, which is what commits it.
        for setting in ("synchronous = EXTRA", "fullfsync = ON"):
            self.rows(f"PRAGMA {setting}")
        if self._journal == "wal":
            with self._explained():
                self._turn = _connect(address_of((self.home / LOCKS / "writing").resolve()))
            self._execute(self._turn, "PRAGMA journal_mode = OFF")
        if version < VERSION:
            self._migrate()
        self._execute(self._connection, "PRAGMA foreign_keys = ON")
        # Asking needs no turn, so a request that only reads never waits for a writer.
        if self._execute(self._connection, "PRAGMA journal_mode") != [(self._journal,)]:
            self.rows(f"PRAGMA journal_mode = {self._journal}")

    def _check_small_tables(self) -> None:
        for table in _SMALL_TABLES:
            verdict = self.rows(f"PRAGMA quick_check({table})")[0][0]
            if verdict != "ok":
                raise self._damaged(verdict.splitlines()[-1])

    @cached_property
    def _journal(self) -> str:
        return "wal" if is_local(self.home) else "delete"

    def _why_waiting(self) -> str:
        why = ""
        if not is_local(self.home):
            why = " On a network file system, a reader holds up a writer."
        return (
            f"Waiting for {self._path}, which another process has locked.{why} "
            "If a command is suspended, let it finish or end it."
        )

    def _version(self) -> int:
        [(owner, version, tables)] = self.rows(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        )
        if version > VERSION:
            raise Invalid(
                f"{self._path} was written by a newer Swoop Arena (store version {version}; this "
                f"one reads up to {VERSION}). It was left untouched. Upgrade to open it."
            )
        if tables and (owner != APPLICATION_ID or version < 1):
            raise self._damaged("it is not Swoop Arena's database")
        return int(version)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        if self._is_closed:
            raise Invalid(f"The arena in {self.home} is closed. Open it again to use its events.")
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = _code(error)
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
