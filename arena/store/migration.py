"""Bring an older store up to date, or read it as if it were."""

import sqlite3
from contextlib import closing

from arena.store.schema import APPLICATION_ID, MIGRATIONS, Rebuild

_TABLES = "SELECT name FROM main.sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence'"
_COLUMNS = "SELECT name, dflt_value FROM pragma_table_info(?, 'main')"


def migrate(connection: sqlite3.Connection) -> None:
    """The caller holds a transaction, so that a failure half-way changes nothing."""
    [version] = connection.execute("PRAGMA user_version").fetchone()
    for step in _steps_after(version):
        if isinstance(step, Rebuild):
            step.run(connection, "main")
        else:
            connection.execute(step)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {max(version, len(MIGRATIONS))}")


def view_as_current(connection: sqlite3.Connection) -> None:
    """Put a temporary view in front of each table that is missing, or lacks a column."""
    connection.execute("PRAGMA temp_store = MEMORY")
    [version] = connection.execute("PRAGMA user_version").fetchone()
    rebuilds = [step for step in _steps_after(version) if isinstance(step, Rebuild)]
    with closing(sqlite3.connect(":memory:")) as current:
        migrate(current)
        for (table,) in current.execute(_TABLES).fetchall():
            wanted = dict(current.execute(_COLUMNS, [table]))
            present = dict(connection.execute(_COLUMNS, [table]))
            is_rebuilt = any(table in rebuild.tables for rebuild in rebuilds)
            if wanted.keys() - present.keys() and not is_rebuilt:
                columns = ", ".join(
                    f'"{name}"' if name in present else f'{default or "NULL"} AS "{name}"'
                    for name, default in wanted.items()
                )
                rows = f'FROM main."{table}"' if present else "WHERE 0"
                connection.execute(f'CREATE TEMP VIEW "{table}" AS SELECT {columns} {rows}')
    for rebuild in rebuilds:
        rebuild.run(connection, "temp")


def _steps_after(version: int) -> list[str | Rebuild]:
    return [step for migration in MIGRATIONS[version:] for step in migration]
