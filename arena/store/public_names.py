"""What others see in place of a bot's name, where that was made from a person's."""

from random import SystemRandom
from typing import NamedTuple

from arena.store.database import Database
from arena.store.made_up import made_up_name
from arena.store.server import server_state


class PublicNames(NamedTuple):
    by_id: dict[int, str]
    by_bot: dict[str, str]  # by the real name
    bots: dict[str, str]  # each real name, by the public one


NONE = PublicNames({}, {}, {})


def public_names(database: Database) -> PublicNames:
    """Of the bots that have one. None has, while the home's server says `names: real`."""

    def read() -> PublicNames:
        if server_state(database).names == "real":
            return NONE
        rows = database.rows("SELECT id, name, public_name FROM bots WHERE public_name NOT NULL")
        return PublicNames(
            by_id={id: public for id, _, public in rows},
            by_bot={name: public for _, name, public in rows},
            bots={public: name for _, name, public in rows},
        )

    return database.kept("public names", read)


def make_up_public_name(database: Database, bot: int) -> None:
    def is_taken(name: str) -> bool:
        return bool(database.value("SELECT 1 FROM bots WHERE name = ?1 OR public_name = ?1", name))

    set_public_name(database, bot, made_up_name(is_taken, SystemRandom()))


def set_public_name(database: Database, bot: int, name: str) -> None:
    database.update("bots", bot, public_name=name)


def names_in_public(database: Database) -> dict[int, str]:
    """What others call each bot, by its id: its public name, or else its own."""

    def read() -> dict[int, str]:
        return dict(database.rows("SELECT id, name FROM bots")) | public_names(database).by_id

    return database.kept("names in public", read)
