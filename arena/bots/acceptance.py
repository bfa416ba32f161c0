"""The one way to accept an entry as a version, and to record that one was refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from arena.errors import TooLarge
from arena.records import Entrant, Program
from arena.store.authors import Author, Authors, HandIn
from arena.store.database import Database
from arena.store.events import list_events
from arena.store.frozen import FrozenCopies
from arena.store.registry import BotVersion, Registry
from arena.store.removal import discard_unneeded
from arena.store.uploads import Uploads

UPLOAD = "an upload"  # the source of whatever comes through a server


@dataclass(frozen=True)
class Delivery:
    """Who handed an entry in, and how."""

    source: str  # a path, or UPLOAD
    author: Author | None  # if the arena knows them
    hand_in: HandIn | None  # what to record of it, besides its verdict; None to record nothing
    signed_as: str = ""  # the author that its bot.yaml names
    brings_back: bool = False  # whether it undoes a withdrawal
    storage_mb: int | None = None  # for all the versions of its bot


class Accepted(NamedTuple):
    version: BotVersion
    withdrawn: list[str]  # the bots of a team's members, whose place it takes


@contextmanager
def accepting(
    entrant: Entrant, copies: FrozenCopies, delivery: Delivery, registry: Registry
) -> Iterator[Accepted]:
    """Make it the latest version, from `copies`. What the caller stores is committed with it."""
    database = registry.database
    author = delivery.author
    try:
        registry.copies.copy_from(copies, entrant)
        with database.transaction():
            registry.copies.require(entrant)
            before = registry.versions_of(entrant.name)
            version = registry.add(
                entrant.name,
                entrant.program,
                author.name if author else delivery.signed_as,
                delivery.source,
                delivery.brings_back,
            )
            if author and delivery.source != UPLOAD and version not in before:
                Uploads(database).overtake(author.number, database.clock())
            withdrawn = _withdraw_members_bots(delivery, registry)
            dropped = _make_room(entrant.name, delivery.storage_mb, registry)
            _record_hand_in(delivery, database, version=version.version)
            yield Accepted(version, withdrawn)
    except Exception:
        discard_unneeded(database, [entrant.program])
        raise
    if dropped:
        discard_unneeded(database, dropped)


def record_refusal(delivery: Delivery, reason: str, database: Database) -> None:
    _record_hand_in(delivery, database, reason=reason)


def _record_hand_in(
    delivery: Delivery, database: Database, version: int | None = None, reason: str | None = None
) -> None:
    if delivery.hand_in is not None:
        number = delivery.author.number if delivery.author else None
        hand_in = replace(delivery.hand_in, version=version, reason=reason)
        Authors(database).add_hand_in(number, hand_in)


def _withdraw_members_bots(delivery: Delivery, registry: Registry) -> list[str]:
    """A team has one bot.

    Those who only handed in together on a course site may hand in alone next time, so their own
    bots stay. A server takes all of their uploads as the group's.
    """
    team = delivery.author
    if not (team and team.is_team and (team.listed or delivery.source == UPLOAD)):
        return []
    withdrawn = []
    for member in Authors(registry.database).all():
        if member.number in team.members:
            versions = registry.versions_of(member.bot)
            if versions and not versions[-1].withdrawn:
                registry.set_withdrawn(member.bot, True)
                withdrawn.append(member.bot)
    return withdrawn


def _make_room(bot: str, limit_mb: int | None, registry: Registry) -> list[Program]:
    """Give up the code of its oldest versions that no event uses, until the rest fits."""
    if limit_mb is None:
        return []
    kept = dict[str, BotVersion]()  # by content, the most recently active last
    for version in registry.versions_of(bot):
        kept.pop(version.program.hash, None)
        if not version.dropped:
            kept[version.program.hash] = version
    sizes = {content: _size(version.program, registry) for content, version in kept.items()}
    excess = sum(sizes.values()) - (limit_mb << 20)
    if excess <= 0:
        return []
    events = (event for event in list_events(registry.database) if event.settings.kind.is_kept)
    used = {
        entrant.program.hash
        for event in events
        for entrant in event.entrants()
        # A ladder still has the version that this one replaces.
        if not (event.settings.kind.is_endless and entrant.name == bot)
    }
    dropped = []
    for content, version in list(kept.items())[:-1]:
        if excess > 0 and content not in used:
            registry.drop(version)
            dropped.append(version.program)
            excess -= sizes[content]
    if excess > 0:
        raise TooLarge(
            f"Unpacked, with any versions that events have used, it takes over {limit_mb} "
            "MB, which is an author's storage here. Make it smaller."
        )
    return dropped


def _size(program: Program, registry: Registry) -> int:
    return sum(registry.copies.size(content) for content in {program.hash, program.copy})
