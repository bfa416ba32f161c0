"""The one way to accept an entry as a version, and to record that one was refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec.structs import replace

from arena.errors import TooLarge
from arena.records import Entrant, Program
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.events import list_events
from arena.store.frozen import FrozenCopies
from arena.store.hand_ins import HandIn, HandIns
from arena.store.registry import BotVersion, Registry, version_for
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
    digests: tuple[str, ...] = ()  # of a site's uploads that it stands for
    is_old: bool = False  # whether it is known to be older than the latest version


class Placing(NamedTuple):
    """What accepting an entry would do."""

    version: int
    is_new: bool
    is_behind: bool  # whether the latest version stays the latest
    remark: str | None


class Accepted(NamedTuple):
    version: BotVersion
    placing: Placing
    withdrawn: list[str]  # the bots of a team's members, whose place it takes


def placing(entrant: Entrant, delivery: Delivery, registry: Registry) -> Placing:
    """A hand-in for an earlier milestone never displaces one for a later."""
    versions = registry.versions_of(entrant.name)
    hand_ins = HandIns(registry.database)
    earlier = hand_ins.of(delivery.author.number) if delivery.author else []
    accepted = [hand_in for hand_in in earlier if hand_in.is_accepted]
    later_milestones = []
    closed_at = None
    if delivery.hand_in and (milestone := delivery.hand_in.milestone):
        order = hand_ins.milestones_with(milestone)
        later_milestones = order[order.index(milestone) + 1 :]
        closed_at = hand_ins.closed_at(milestone) if later_milestones else None
    is_overtaken = any(hand_in.milestone in later_milestones for hand_in in accepted)
    if closed_at:  # what was uploaded since is towards the next milestone
        is_overtaken |= any(not one.milestone and one.number > closed_at for one in accepted)
    is_behind = bool(versions) and (delivery.is_old or is_overtaken)
    number = version_for(entrant.program.hash, versions, is_behind)
    is_new = all(version.version != number for version in versions)

    remark = None
    if is_behind and number != versions[-1].version:
        remark = f"Version {versions[-1].version} came later, and stays the latest."
    elif is_new and delivery.source != UPLOAD:
        remark = _going_back(entrant, delivery.hand_in, versions, accepted)
    return Placing(number, is_new, is_behind, remark)


def _going_back(
    entrant: Entrant, hand_in: HandIn | None, versions: list[BotVersion], accepted: list[HandIn]
) -> str | None:
    for version in versions:
        if version.program.hash == entrant.program.hash:
            return f"It goes back to older code, that of version {version.version}."
    if hand_in and hand_in.sent and accepted and accepted[-1].sent:
        times = map(datetime.fromisoformat, (hand_in.sent, accepted[-1].sent))
        sent, other_sent = (time.replace(tzinfo=time.tzinfo or UTC) for time in times)
        if sent < other_sent and hand_in.milestone == accepted[-1].milestone:
            return f"It goes back to older code: version {accepted[-1].version} was sent later."
    return None


@contextmanager
def accepting(
    entrant: Entrant, copies: FrozenCopies, delivery: Delivery, registry: Registry
) -> Iterator[Accepted]:
    """Make it a version, from `copies`. What the caller stores is committed with it."""
    database = registry.database
    author = delivery.author
    try:
        registry.copies.copy_from(copies, entrant)
        with database.transaction():
            registry.copies.require(entrant)
            placed = placing(entrant, delivery, registry)
            signed_as = author.name if author else delivery.signed_as
            version = registry.add(
                entrant.name, entrant.program, signed_as, delivery.source, placed.is_behind
            )
            withdrawn = []
            if not placed.is_behind:
                if author and delivery.source != UPLOAD and placed.is_new:
                    Uploads(database).overtake(author.number, database.clock())
                if delivery.brings_back or _has_left_its_team(version, author, database):
                    registry.set_withdrawn(entrant.name, False)
                withdrawn = _withdraw_members_bots(delivery, registry)
            _record_hand_in(delivery, database, version)
            dropped = _make_room(entrant.name, delivery, registry)
            yield Accepted(registry.version(entrant.name, placed.version), placed, withdrawn)
    except Exception:
        discard_unneeded(database, [entrant.program])
        raise
    if dropped:
        discard_unneeded(database, dropped)


def record_refusal(delivery: Delivery, reason: str, database: Database) -> None:
    _record_hand_in(delivery, database, reason)


def _record_hand_in(delivery: Delivery, database: Database, verdict: BotVersion | str) -> None:
    if delivery.hand_in is None:
        return
    hand_in = replace(delivery.hand_in, author=delivery.author.number if delivery.author else None)
    if isinstance(verdict, str):
        hand_in = replace(hand_in, reason=verdict)
    else:
        hand_in = replace(
            hand_in, bot=verdict.name, version=verdict.version, hash=verdict.program.hash
        )
    HandIns(database).add(hand_in, delivery.digests)


def _has_left_its_team(version: BotVersion, author: Author | None, database: Database) -> bool:
    """Whether this bot gave way to a team's, and its author now hands in alone again."""
    if not (author and version.withdrawn_for == "team"):
        return False
    return not any(team.listed for team in Authors(database).teams_of(author.number))


def _withdraw_members_bots(delivery: Delivery, registry: Registry) -> list[str]:
    """A team has one bot.

    Those who only handed in together on a course site may hand in alone next time, so their own
    bots stay. A server takes all of their uploads as the group's.
    """
    team = delivery.author
    if not (team and team.is_team and (team.listed or delivery.source == UPLOAD)):
        return []
    withdrawn = []
    for member in filter(None, map(Authors(registry.database).find, team.members)):
        versions = registry.versions_of(member.bot)
        if versions and not versions[-1].withdrawn:
            registry.set_withdrawn(member.bot, True, "team")
            withdrawn.append(member.bot)
    return withdrawn


def _make_room(bot: str, delivery: Delivery, registry: Registry) -> list[Program]:
    """Give up the code of its oldest versions that no event or milestone uses, until it fits."""
    limit_mb = delivery.storage_mb
    if limit_mb is None or delivery.author is None:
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
    hand_ins = HandIns(registry.database).of(delivery.author.number)
    used |= {hand_in.hash for hand_in in hand_ins if hand_in.milestone and hand_in.hash}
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
