"""Search a whole home for what should have been erased."""

import re
import sqlite3
import zlib
from contextlib import closing, suppress


def traces(home, pattern):
    """Where it is found, in any case: in a file's name or bytes, or in a compressed cell."""
    wanted = re.compile(pattern.encode(), re.IGNORECASE)
    return {place for place, data in (*_cells(home), *_files(home)) if wanted.search(data)}


def _files(home):
    for path in home.rglob("*"):
        name = str(path.relative_to(home))
        yield name, name.encode() + (path.read_bytes() if path.is_file() else b"")


def _cells(home):
    with closing(sqlite3.connect(f"{(home / 'arena.db').as_uri()}?mode=ro", uri=True)) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        for (table,) in tables:
            rows = database.execute(f"SELECT * FROM {table}")
            for row in rows:
                for (column, *_), cell in zip(rows.description, row, strict=True):
                    data = cell if isinstance(cell, bytes) else str(cell).encode()
                    with suppress(zlib.error):
                        data = zlib.decompress(data)
                    yield f"{table}.{column}", data
