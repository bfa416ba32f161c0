"""Make today's tables, which schema.sql holds."""

import sqlite3
from importlib.resources import files

APPLICATION_ID = 0x53574F50  # "SWOP"
VERSION = 4  # of the format, as `PRAGMA user_version` gives it

# A write to any other table counts as a change, so no writer can forget to. These are written all
# the time, and nothing that is worked out from them is kept by that count.
_UNCOUNTED = {
    *("tables", "protections", "matches", "records", "logs", "costly_moves", "seats"),
    *("rating_history", "credentials", "drafts", "jobs", "job_files", "changes"),
    "sqlite_sequence",
}
_UNCOUNTED_COLUMNS = {"planned", "signed_in"}


def create_tables(connection: sqlite3.Connection) -> None:
    statement = ""
    for line in files(__package__).joinpath("schema.sql").read_text("utf-8").splitlines(True):
        statement += line
        if sqlite3.complete_statement(statement):  # `executescript` would commit
            connection.execute(statement)
            statement = ""


def count_changes(connection: sqlite3.Connection) -> None:
    tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    for table in sorted({name for (name,) in tables} - _UNCOUNTED):
        found = connection.execute("SELECT name FROM pragma_table_info(?)", [table])
        columns = ", ".join(name for (name,) in found if name not in _UNCOUNTED_COLUMNS)
        for write in ("INSERT", "DELETE", f"UPDATE OF {columns}"):
            connection.execute(
                f"CREATE TRIGGER {table}_{write.split()[0].lower()} AFTER {write} ON {table}"
                " BEGIN UPDATE changes SET count = count + 1; END"
            )
