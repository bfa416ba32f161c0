"""Store version 4 refers to everything by id, and holds facts where version 3 held answers.

It puts version 3's tables aside, makes schema.sql's, and fills those. No match's summary or record
is read or changed: each is copied as it is. Before schema.sql changes for a version 5, this needs
its own copy of that file.
"""

import shutil
import sqlite3
from pathlib import Path

from arena.store.migrations import (
    version_4_events,
    version_4_names,
    version_4_people,
    version_4_server,
)
from arena.store.migrations.tables import Tables
from arena.store.migrations.version_4_hand_ins import HandIns
from arena.store.migrations.version_4_milestones import Term
from arena.store.migrations.version_4_runs import Runs
from arena.store.schema import create_tables

_OLD = "SELECT name FROM sqlite_master WHERE type = ? AND name NOT LIKE 'sqlite%'"


def rebuild(connection: sqlite3.Connection) -> None:
    for (index,) in connection.execute(_OLD, ["index"]).fetchall():
        connection.execute(f'DROP INDEX "{index}"')
    old = [name for (name,) in connection.execute(_OLD, ["table"]).fetchall()]
    for table in old:
        connection.execute(f'ALTER TABLE "{table}" RENAME TO "old_{table}"')
    create_tables(connection)
    tables = Tables(connection)
    version_4_people.copy_people(tables)
    version_4_events.copy_events(tables)
    version_4_server.copy_server(tables)
    term = Term(tables)
    term.copy_milestones()
    HandIns(tables, term).copy_hand_ins()
    runs = Runs(tables, term)
    runs.copy_runs()
    runs.copy_teams()
    runs.copy_disqualifications()
    version_4_names.add_public_names(tables)
    for table in old:
        connection.execute(f'DROP TABLE "old_{table}"')
    _drop_orphans(connection)
    _remove_sites(connection)


def _remove_sites(connection: sqlite3.Connection) -> None:
    """A server writes them again. Each author's own result lay under a number that has gone."""
    [(file,)] = connection.execute("SELECT file FROM pragma_database_list WHERE name = 'main'")
    if file:  # and it is no temporary copy
        for folder in ("sites", "final-site"):
            shutil.rmtree(Path(file).with_name(folder), ignore_errors=True)


def _drop_orphans(connection: sqlite3.Connection) -> None:
    """Version 3 had few foreign keys, so a row may outlast what it refers to.

    Each is treated as it would have been with one. A match is never among them.
    """
    while orphans := connection.execute("SELECT * FROM pragma_foreign_key_check").fetchall():
        for table, row, _, key in orphans:
            its_key = 'SELECT "from", on_delete FROM pragma_foreign_key_list(?) WHERE id = ?'
            column, on_delete = connection.execute(its_key, [table, key]).fetchone()
            if row is None or table == "records":
                raise sqlite3.DatabaseError(f"a row of {table} refers to one that is missing")
            if on_delete == "SET NULL":
                connection.execute(f"UPDATE {table} SET {column} = NULL WHERE rowid = ?", [row])
            else:
                connection.execute(f"DELETE FROM {table} WHERE rowid = ?", [row])
