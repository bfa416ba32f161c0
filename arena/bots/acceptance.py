"""The one way to accept an entry as a version, and to record that one was refused."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.storage import make_room
from arena.counting.deadlines import towards
from arena.counting.effects import effect_of
from arena.counting.facts import Facts, HandIn
from arena.counting.order import active
from arena.counting.rule import NO_RUN, what_counts
from arena.errors import NotFound
from arena.records import Entrant
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.facts import read_facts_of
from arena.store.frozen import FrozenCopies
from arena.store.hand_ins import HandIns
from arena.store.milestones import Milestones
from arena.store.registry import BotVersion, Registry, version_for
from arena.store.removal import discard_unneeded
from arena.store.runs import read_run, runs_of

UPLOAD = "an upload"  # the source of whatever comes through a server


@dataclass(frozen=True)
class Delivery:
    """Who handed an entry in, and how."""

    source: str  # a path, a URL, or UPLOAD
    author: Author | None  # if the arena knows them
    hand_in: HandIn | None  # it has a number if it is stored already; None if it is nobody's bot
    signed_as: str = ""  # the author that its bot.yaml names
    commit: str | None = None  # if it came from a repository
    brings_back: bool = False  # whether it undoes a withdrawal, if its code is new
    storage_mb: int | None = None  # for all the versions of its bot
    digests: tuple[str, ...] = ()  # of a site's uploads that it stands for
    job: int | None = None


class Placing(NamedTuple):
    """What accepting an entry would do."""

    version: int
    is_new: bool
    becomes_latest: bool
    remarks: list[str]


class Accepted(NamedTuple):
    version: BotVersion
    placing: Placing
    withdrawn: list[str]  # the bots of a team's members, whose place it takes


def milestone_towards(database: Database, author: int, sent: float) -> str | None:
    """Of what the organiser hands in on a server. After the last deadline, it is the last."""
    facts = read_facts_of(database, author)
    due = towards(facts, author, sent)
    return due.milestone.name if due else next((one.name for one in facts.served[-1:]), None)


def placing(
    entrant: Entrant, delivery: Delivery, registry: Registry, foreseen: Sequence[BotVersion] = ()
) -> Placing:
    """`foreseen` has the versions that a dry run would have made before this one."""
    database = registry.database
    versions = [*registry.versions_of(entrant.name), *foreseen]
    content = entrant.program.hash
    number = version_for(content, versions, becomes_latest=True)
    if any(one.version == number and one.withdrawn_alone for one in versions):
        remark = f"It is the code of version {number}, which the organiser withdrew."
        return Placing(number, is_new=False, becomes_latest=False, remarks=[remark])
    hand_in = _completed(delivery, database)
    becomes_latest = True
    effect = None
    if hand_in and delivery.author:
        number = hand_in.number or HandIns(database).last_number() + 1
        hand_in = replace(hand_in, number=number, bot=entrant.name, version=0, hash=content)
        before = _facts_for(hand_in, database)
        own = [one for one in before.hand_ins.get(hand_in.author, ()) if one.number != number]
        after = before._replace(hand_ins={**before.hand_ins, hand_in.author: [*own, hand_in]})
        becomes_latest = active([*own, hand_in], after.order) is hand_in
        effect = _effect(hand_in, delivery.author, before, after, database)
    version = version_for(content, versions, becomes_latest)
    is_new = all(one.version != version for one in versions)
    remarks = [effect]
    if not becomes_latest and version != versions[-1].version:
        remarks.append(f"Version {versions[-1].version} came later, and stays the latest.")
    elif is_new and delivery.source != UPLOAD:
        remarks.append(_going_back(content, versions))
    return Placing(version, is_new, becomes_latest, list(filter(None, remarks)))


def _completed(delivery: Delivery, database: Database) -> HandIn | None:
    hand_in, author = delivery.hand_in, delivery.author
    if not hand_in or hand_in.number:
        return hand_in
    hand_in = replace(hand_in, author=author and author.number, received=database.now())
    if hand_in.milestone:
        return hand_in
    whose, sent = hand_in.sender or hand_in.author or 0, hand_in.time().timestamp()
    return replace(hand_in, milestone=milestone_towards(database, whose, sent))


def _facts_for(hand_in: HandIn, database: Database) -> Facts:
    """Its milestone is among them, even if it is a new one."""
    facts = read_facts_of(database, hand_in.author)
    if not hand_in.milestone:
        return facts
    order = Milestones(database).order_with(hand_in.milestone)
    return facts._replace(milestones=list(map(facts.milestone, order)))


def _effect(
    hand_in: HandIn, author: Author, before: Facts, after: Facts, database: Database
) -> str | None:
    """On its milestone. With no server, lateness goes by the terms of that one's latest run."""
    milestone = after.milestone(hand_in.milestone or "")
    if not (hand_in.is_named or milestone.deadline):
        return None
    teams = after.teams_for(milestone.name)
    people = (
        hand_in.sender,
        *(one for one in teams if teams[one] == author.number),
        *author.members,
    )
    person = next((one for one in people if one in after.people), None)
    if person is None:
        return None
    runs = runs_of(database, milestone.name, None if author.is_team else author.section)
    run = read_run(database, runs[0]) if runs and not milestone.is_served else NO_RUN
    rows = (what_counts(facts, milestone, database.clock(), run) for facts in (before, after))
    return effect_of(hand_in, *(by_person[person] for by_person in rows))


def _going_back(content: str, versions: Sequence[BotVersion]) -> str | None:
    same = (version for version in versions if version.program.hash == content)
    return next(
        (f"It goes back to older code, that of version {one.version}." for one in same), None
    )


@contextmanager
def accepting(
    entrant: Entrant, copies: FrozenCopies, delivery: Delivery, registry: Registry
) -> Iterator[Accepted]:
    """Make it a version, from `copies`. What the caller stores is committed with it."""
    database = registry.database
    try:
        registry.copies.copy_from(copies, entrant)
        with database.transaction():
            registry.copies.require(entrant)
            delivery = _as_things_are(delivery, database)
            name = delivery.author.bot if delivery.author else entrant.name
            placed = placing(replace(entrant, name=name), delivery, registry)
            signed_as = "" if delivery.author else delivery.signed_as
            id = registry.add(
                name, placed.version, entrant.program, signed_as, delivery.source, delivery.commit
            )
            _record(delivery, database, id, None)
            withdrawn = []
            if placed.becomes_latest:
                _follow_return(registry.version(name, placed.version), placed, delivery, registry)
                withdrawn = _withdraw_members_bots(delivery, registry)
            dropped = []
            if delivery.author and delivery.storage_mb is not None:
                dropped = make_room(delivery.author, id, delivery.storage_mb, registry)
            yield Accepted(registry.version(name, placed.version), placed, withdrawn)
    except Exception:
        discard_unneeded(database, [entrant.program])
        raise
    if dropped:
        discard_unneeded(database, dropped)


def record_refusal(delivery: Delivery, reason: str, database: Database) -> None:
    with database.transaction(), suppress(NotFound):
        _record(_as_things_are(delivery, database), database, None, reason)


def _as_things_are(delivery: Delivery, database: Database) -> Delivery:
    """While it was being checked, a name or a team may have been corrected, or a person erased."""
    before, hand_in = delivery.author, delivery.hand_in
    if not before:
        return delivery
    if joined := _joined_to(before, database):
        if hand_in and hand_in.sender == before.number:
            hand_in = replace(hand_in, sender=joined.number)
        before = joined
        delivery = dataclasses.replace(delivery, author=joined, hand_in=hand_in)
    stored = delivery.job and HandIns(database).of_job(delivery.job)
    hand_in = stored or _completed(delivery, database)
    if author := Authors(database).find(_author_now(before, hand_in, database)):
        return dataclasses.replace(delivery, author=author, hand_in=hand_in)
    raise NotFound("Its author was erased meanwhile.")


def _joined_to(stranger: Author, database: Database) -> Author | None:
    """The student whom a roster has since shown them to be, who then has their senders."""
    authors = Authors(database)
    if stranger.listed or not stranger.senders or authors.find(stranger.number):
        return None
    return next((one for one in authors.all() if stranger.senders[0] in one.senders), None)


def _author_now(before: Author, hand_in: HandIn | None, database: Database) -> int:
    """One that is stored has followed any correction. Any other goes by its sender's team."""
    if hand_in and hand_in.number and hand_in.author:
        return hand_in.author
    if not (hand_in and hand_in.sender and hand_in.milestone):
        return before.number
    alone = hand_in.sender if before.is_team and before.listed else before.number
    teams = read_facts_of(database, hand_in.sender).teams_for(hand_in.milestone)
    return teams.get(hand_in.sender, alone)


def _record(
    delivery: Delivery, database: Database, version: int | None, reason: str | None
) -> None:
    hand_in = _completed(delivery, database)
    if hand_in and hand_in.number:
        HandIns(database).give_verdict(hand_in.number, version, reason)
    elif hand_in:
        HandIns(database).add(
            replace(hand_in, reason=reason), version, delivery.digests, delivery.job
        )


def _follow_return(
    version: BotVersion, placed: Placing, delivery: Delivery, registry: Registry
) -> None:
    """A bot that gave way to a team's is back once its author, having left, hands in alone."""
    author = delivery.author
    if author and author.has_left:  # a team of an earlier milestone
        registry.set_withdrawn(
            version.name, True, version.withdrawn_for if version.withdrawn else "drop"
        )
    elif author and version.withdrawn_for == "team":
        if author.number not in Milestones(registry.database).todays_teams():
            registry.set_withdrawn(version.name, False)
    elif delivery.brings_back and placed.is_new:
        codes = [one.program.hash for one in registry.versions_of(version.name)]
        if codes.count(version.program.hash) == 1:
            registry.set_withdrawn(version.name, False)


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
