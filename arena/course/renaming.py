"""Give a bot another name, whether or not it has an owner."""

from arena.course.members import own_names, read_members
from arena.errors import Conflict
from arena.parsing.names import check_name, name_key, person_key
from arena.store.authors import Authors
from arena.store.authors import rename_bot as store_name
from arena.store.database import Database
from arena.store.public_names import set_public_name
from arena.store.registry import Registry


def rename_bot(old: str, wanted: str, database: Database) -> str:
    """Gives the name as it is kept. The old one still finds the bot."""
    name = name_key(check_name(wanted.strip()))
    if name == old:
        raise Conflict("That is its name already.")
    authors = Authors(database)
    registry = Registry(database)
    with database.transaction():
        owner = authors.owner_of(old)
        author = owner if owner and owner.bot == old else None  # and not one of their former bots
        bot = author.bot_id if author else registry.ids()[old]
        own = own_names(author, database) if author else [old, *registry.former_names(bot)]
        members = read_members(database)
        others_ids = {person_key(one.id) for one in members if one != owner}
        if members.new_name(name, own) != name or person_key(name) in others_ids:
            raise Conflict("That name is taken, or is kept for the arena's use. Choose another.")
        store_name(database, bot, name)
        if renamed := authors.owner_of(name):
            authors.save(renamed)  # so that the new name finds them, and is hidden if it is theirs
        if author and author.public_name and not any(one.is_named_in(name) for one in members):
            set_public_name(database, bot, name)  # a name that was given is published
    return name
