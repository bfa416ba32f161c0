"""Join the authors that imports have made to the students whom a roster shows them to be."""

from msgspec.structs import replace

from arena.course.identity import Unclear, how_to_settle, identify
from arena.course.members import Members, read_members
from arena.parsing.names import as_name
from arena.records import Notice
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.registry import Registry


def join_strangers(database: Database, warn: Notice) -> int:
    """Gives how many were found on the roster."""
    members = read_members(database)
    strangers = [author for author in members if not author.listed and author.senders]
    on_roster = [author for author in members if author.listed]
    identities = identify([stranger.senders for stranger in strangers], on_roster)
    for stranger, who in zip(strangers, identities, strict=True):
        if isinstance(who, Author):
            _join(members, stranger, who.number, database, warn)
        elif isinstance(who, Unclear):
            warn(f"The arena {who.reason}")
        else:
            sender = stranger.senders[-1]
            warn(
                f"{sender} handed in a bot, but is not on the roster. If they should be, "
                f"{how_to_settle(sender)}."
            )
    return sum(isinstance(who, Author) for who in identities)


def _join(
    members: Members, stranger: Author, number: int, database: Database, warn: Notice
) -> None:
    """Of two bots with versions, the one that came last plays on. It takes the roster's name."""
    registry = Registry(database)
    authors = Authors(database)
    listed = authors.find(number) or members.by_number[number]
    latest = [
        versions[-1] for one in (listed, stranger) if (versions := registry.versions_of(one.bot))
    ]
    latest.sort(key=lambda version: version.submitted)
    current = latest.pop().bot if latest else listed.bot_id
    name = listed.bot
    if not latest and listed.bot.startswith(as_name(listed.name)[:50]):  # as in "Ann (2)"
        name = members.new_name(listed.name, own=[listed.bot, stranger.bot])
    elif latest and current != listed.bot_id:
        name = stranger.bot
    for version in latest:
        registry.give(version.bot, number, is_former=True)
        if not version.withdrawn:
            registry.set_withdrawn(version.name, True, "team")
            warn(f"{listed.name} had two bots. {version.name} is withdrawn, and {name} stays.")
    for unused in {listed.bot_id, stranger.bot_id} - {current, *(one.bot for one in latest)}:
        registry.remove(unused)
    authors.merge(stranger.number, number)
    joined = authors.find(number) or listed
    authors.save(replace(joined, bot=name, senders=(*listed.senders, *stranger.senders)))
