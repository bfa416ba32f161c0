"""Bring a store up to date. Nothing outside this package knows what an older one held."""

import sqlite3

from arena.store.schema import APPLICATION_ID, VERSION, count_changes, create_tables


def migrate(connection: sqlite3.Connection) -> None:
    """The caller holds a transaction, so that a kill or a failure half-way changes nothing.

    It has foreign keys switched off meanwhile.
    """
    [version] = connection.execute("PRAGMA user_version").fetchone()
    if version >= VERSION:  # another process came first
        return
    if version:
        _upgrade(connection, version)
    else:
        create_tables(connection)
    count_changes(connection)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {VERSION}")


def _upgrade(connection: sqlite3.Connection, version: int) -> None:
    from arena.store.migrations import statements, version_3, version_4  # few commands need them

    if version < 2:
        for statement in statements.VERSION_2:
            connection.execute(statement)
    if version < 3:
        for statement in statements.VERSION_3:
            connection.execute(statement)
        version_3.rebuild(connection)
    version_4.rebuild(connection)
