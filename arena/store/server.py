"""What a server remembers besides its milestones and its jobs."""

from msgspec import Struct

from arena.store.database import Database


class ServerState(Struct, frozen=True):
    url: str  # as users last reached it
    names: str | None  # "public" or "real", as its file last said
    lifted: float | None  # the freeze that an admin lifted


def server_state(database: Database) -> ServerState:
    return database.select(ServerState, "SELECT * FROM server")[0]


def change_server(database: Database, **columns: object) -> None:
    database.update("server", 1, **columns)
