"""What a server remembers of its admins' decisions, and the record of their actions."""

from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from arena.store.database import Database, to_json


class ServerState(Struct, frozen=True, omit_defaults=True):
    """It is stored, so a field may be added, with a default, but never changed."""

    url: str = ""  # as users last reached it
    lifted: float | None = None  # the freeze that an admin lifted
    final_wanted: bool = False
    final: str | None = None  # the event's name
    final_problem: str | None = None
    published: bool = False
    gradebooks_asked: int = 0  # by admins, of the worker
    gradebooks_made: int = 0


class Action(NamedTuple):
    at: float
    admin: str
    what: str
    whom: str | None


def server_state(database: Database) -> ServerState:
    rows = database.rows("SELECT facts FROM server")
    return database.decode(rows[0][0], ServerState) if rows else ServerState()


def change_state(database: Database, **changes: Any) -> None:
    with database.transaction():
        state = replace(server_state(database), **changes)
        database.rows("DELETE FROM server")
        database.insert("server", facts=to_json(state))


def record_action(database: Database, admin: str, what: str, whom: str | None = None) -> None:
    """Only `admin` and `whom` may hold a name, so that erasing can find it."""
    database.insert("actions", at=database.clock(), admin=admin, what=what, whom=whom)


def actions(database: Database, skip: int, most: int) -> list[Action]:
    """Newest first."""
    query = "SELECT at, admin, what, whom FROM actions ORDER BY rowid DESC LIMIT ? OFFSET ?"
    return [Action(*row) for row in database.rows(query, most, skip)]
