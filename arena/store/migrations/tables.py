"""A migration's way to read and write rows. It knows none of today's structs."""

import json
import sqlite3
from typing import Any

Row = dict[str, Any]


class Tables:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.execute = connection.execute

    def rows(self, query: str, *values: object) -> list[Row]:
        cursor = self.execute(query, values)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor]

    def pairs(self, query: str, *values: object) -> dict[Any, Any]:
        return dict(self.execute(query, values).fetchall())

    def insert(self, table: str, **columns: object) -> int:
        """A list or a dict is stored as JSON. Gives the row's id."""
        values = [
            json.dumps(one) if isinstance(one, list | dict) else one for one in columns.values()
        ]
        query = (
            f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(values))})"
        )
        return self.execute(query, values).lastrowid or 0

    def copy(self, table: str, columns: str, old_columns: str = "") -> None:
        self.execute(
            f"INSERT INTO {table} ({columns}) SELECT {old_columns or columns} FROM old_{table}"
        )

    def never_reuse(self, table: str, highest: int) -> None:
        self.execute("DELETE FROM sqlite_sequence WHERE name = ? AND seq < ?", [table, highest])
        self.execute(
            "INSERT INTO sqlite_sequence SELECT ?1, ?2"
            " WHERE ?1 NOT IN (SELECT name FROM sqlite_sequence)",
            [table, highest],
        )
