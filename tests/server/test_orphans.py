"""Each test's server checks its home's foreign keys as it ends. This is that check's control."""

import sqlite3
from contextlib import closing

import pytest
from servers import Server, SteppedServer

ORPHAN = """
    CREATE TABLE parents (id INTEGER PRIMARY KEY);
    CREATE TABLE children (parent INTEGER REFERENCES parents);
    INSERT INTO children VALUES (1);
"""


@pytest.mark.parametrize("kind", [SteppedServer, pytest.param(Server, marks=pytest.mark.slow)])
def test_a_row_that_refers_to_nothing_fails_the_test(arena, kind):
    with (
        pytest.raises(AssertionError, match=r"refer to nothing.*children"),
        kind(arena),
        closing(sqlite3.connect(arena.home / "arena.db")) as database,
    ):
        database.executescript(ORPHAN)
