"""For version 4: a public name for each bot that was called after a person."""

from random import Random

from arena.parsing.names import name_words
from arena.store.made_up import made_up_name
from arena.store.migrations.tables import Row, Tables

_BOTS = """SELECT authors.*, bots.id AS bot_id, bots.name AS bot,
    bots.id IN (SELECT bot FROM former_names) AS was_renamed
    FROM bots JOIN authors ON number = author ORDER BY bots.id"""


def add_public_names(tables: Tables) -> None:
    """A read-only home is upgraded at each opening, so its own private facts seed the choice."""
    bots = tables.rows(_BOTS)
    private = ("SELECT seed FROM events", "SELECT submitted, source FROM versions")
    chance = Random(repr([bots, *map(tables.rows, private)]))
    taken = {row["name"] for row in tables.rows("SELECT name FROM bots")}
    for bot in filter(_was_called_after_people, bots):
        is_given = bot["was_renamed"] and not _shares_a_word(bot)  # by an admin, since
        name = bot["bot"] if is_given else made_up_name(taken.__contains__, chance)
        taken.add(name)
        tables.execute("UPDATE bots SET public_name = ? WHERE id = ?", [name, bot["bot_id"]])


def _was_called_after_people(bot: Row) -> bool:
    """One who was invited by a word has that as both id and name, and no campus gives that."""
    if bot["is_team"]:
        return not bot["listed"]
    if bot["signed_up"]:
        return bool(bot["listed"]) and _shares_a_word(bot)
    return bool(bot["listed"] or bot["senders"] != "[]" or bot["id"] != bot["name"])


def _shares_a_word(bot: Row) -> bool:
    theirs = " ".join([bot["name"], bot["id"], bot["email"], bot["username"]])
    return not set(name_words(bot["bot"])).isdisjoint(name_words(theirs))
