"""What a bot's public name may be."""

import re
from collections.abc import Iterator

from arena.course.members import own_names, read_members
from arena.errors import Conflict
from arena.parsing.names import check_name, name_key, name_words
from arena.store.authors import Author
from arena.store.database import Database
from arena.store.events import kept_events
from arena.store.public_names import set_public_name


def choose_public_name(author: Author, wanted: str, database: Database) -> str:
    """A person's may be their own real name, but a team's may be no member's. Gives it as kept."""
    name = name_key(check_name(" ".join(wanted.split())))
    with database.transaction():
        members = read_members(database)
        others = [one for one in members if one.number != author.number]
        if (
            members.new_name(name, own_names(author, database)) != name
            or _letters(name) in map(_letters, _in_use(others, database))
            or re.fullmatch(r"erased\d*", _letters(name))
            or any(one.is_named_in(name) for one in others)
        ):  # one answer for all, so that it does not tell who is in the class
            raise Conflict("That name is taken, or is someone else's. Choose another.")
        set_public_name(database, author.bot_id, name)
    return name


def _in_use(others: list[Author], database: Database) -> Iterator[str]:
    """By their bots, and by those of any event that were not submitted, such as baselines."""
    yield from (one.public_name or one.bot for one in others)
    for event in kept_events(database):
        yield from (name for name, row in event.entrant_rows().items() if row.bot is None)


def _letters(name: str) -> str:
    """Equal for two names that differ only in case, accents, spaces or punctuation."""
    return "".join(name_words(name)) or name
