"""Which milestones a change of team holds for, and the hand-ins that follow a correction."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from arena.counting.deadlines import is_open
from arena.counting.facts import Facts, HandIn
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.facts import read_facts
from arena.store.hand_ins import HandIns
from arena.store.milestones import Milestones
from arena.store.registry import Registry, version_for
from arena.wording import some


class Correction(NamedTuple):
    """Today's teams of these people were theirs for these milestones too."""

    people: Collection[int]
    milestones: Collection[str | None]  # None stands for the hand-ins that are for no milestone


def since(database: Database, word: str, people: Collection[int]) -> Correction:
    first = Milestones(database).known(word)
    milestones = Milestones(database).all()
    return Correction(people, [one.name for one in milestones[milestones.index(first) :]])


def of_first_roster(database: Database, people: Collection[int]) -> Correction:
    stored = Milestones(database)
    unplayed = (one.name for one in stored.all() if not stored.has_been_played(one))
    return Correction(people, [None, *unplayed])


def follow_teams(
    database: Database, before: Mapping[int, int], correction: Correction | None
) -> list[str]:
    """`before` has the teams as they were, by person. Gives what there is to tell."""
    stored = Milestones(database)
    facts = read_facts(database)
    today = facts.teams[None]
    moved = [one for one in facts.people if before.get(one) != today.get(one)]
    keeping = []
    for milestone in facts.milestones:
        if correction and milestone.name in correction.milestones:
            teams = {one: today.get(one) for one in correction.people}
            stored.set_teams(milestone.id, teams, is_correction=True)
        elif is_open(facts, milestone, database.clock()):
            stored.set_teams(milestone.id, {one: today.get(one) for one in moved})
        elif any(facts.teams[milestone.name].get(one) != today.get(one) for one in moved):
            keeping.append(milestone.name)
    if correction:
        _follow_senders(database, correction)
    if not keeping:
        return []
    return [
        f"These milestones keep the teams that they had: {some(keeping, 50)}. If that is a "
        f"mistake, make this a correction that holds since {keeping[0]}."
    ]


def _follow_senders(database: Database, correction: Correction) -> None:
    registry = Registry(database)
    authors = {author.number: author for author in Authors(database).all()}
    moves = sorted(_moves(read_facts(database), correction), key=lambda move: move[0].number)
    for hand_in, number in moves:
        version = _as_version_of(authors[number], hand_in, registry)
        HandIns(database).give_to(hand_in, number, version)
    facts = read_facts(database)
    latest = registry.latest()
    for number in {one for hand_in, to in moves for one in (hand_in.author or 0, to)}:
        version_now = latest.get(authors[number].bot)
        has_code = any(one.is_accepted for one in facts.hand_ins.get(number, ()))
        team = facts.teams[None].get(number)
        gives_way = not has_code or (team is not None and authors[team].bot in latest)
        if version_now and (not version_now.withdrawn or version_now.withdrawn_for == "team"):
            registry.set_withdrawn(version_now.name, gives_way, "team" if gives_way else None)


def _moves(facts: Facts, correction: Correction) -> Iterator[tuple[HandIn, int]]:
    """Each hand-in that is now another author's, with that author."""
    people = set(correction.people)
    for author, hand_ins in facts.hand_ins.items():
        in_group = [person for person, groups in facts.groups.items() if author in groups]
        for hand_in in hand_ins:
            senders = in_group or ([hand_in.sender] if hand_in.sender else [])
            if hand_in.milestone not in correction.milestones or people.isdisjoint(senders):
                continue
            teams = facts.teams[hand_in.milestone]
            [first, *others] = {teams.get(sender, sender) for sender in senders}
            if first != author and not others:
                yield hand_in, first


def _as_version_of(author: Author, hand_in: HandIn, registry: Registry) -> int | None:
    """Its code becomes a version of their bot, unless it is one. Gives that version's id."""
    if not (hand_in.bot and hand_in.version):
        return None
    old = registry.version(hand_in.bot, hand_in.version)
    versions = registry.versions_of(author.bot)
    number = version_for(old.program.hash, versions, becomes_latest=False)
    is_kept = any(one.version == number and not one.dropped for one in versions)
    id = registry.add(author.bot, number, old.program, "", old.source or "", old.commit)
    if old.withdrawn_alone:
        registry.set_version_withdrawn(registry.version(author.bot, number), True)
    if old.dropped and not is_kept:
        registry.drop(registry.version(author.bot, number))
    return id
