"""What an admin's next request will want, such as the roster whose changes they are reading."""

import secrets
from typing import TypeVar

from arena.errors import NotFound

T = TypeVar("T")


class Held:
    """It keeps one thing of each type for each account, in memory."""

    def __init__(self) -> None:
        self._things = dict[tuple[int, type], tuple[str, object]]()

    def keep(self, account: int, thing: object) -> str:
        """Gives the ticket for it."""
        ticket = secrets.token_hex(8)
        self._things[account, type(thing)] = (ticket, thing)
        return ticket

    def get(self, account: int, kind: type[T], ticket: str) -> T:
        kept, thing = self._things.get((account, kind), ("", None))
        if kept != ticket or not isinstance(thing, kind):
            raise NotFound("That file is no longer here. Send it again.")
        return thing

    def drop(self, account: int, kind: type) -> None:
        self._things.pop((account, kind), None)
