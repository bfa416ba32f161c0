"""Keep an author's versions within their storage."""

from arena.counting.rule import what_counts
from arena.errors import TooLarge
from arena.records import Program
from arena.store.authors import Author
from arena.store.events import kept_events
from arena.store.facts import read_facts_of
from arena.store.registry import BotVersion, Registry


def make_room(author: Author, new: int, limit_mb: int, registry: Registry) -> list[Program]:
    """Give up the code of some versions, until the rest fit with the one whose id is `new`.

    What counts for a milestone, or has played in an event, stays. Of the rest, what a correction
    is likeliest to make count goes last.
    """
    versions = registry.versions_of(author.bot)
    kept = {one.program.hash: one for one in versions if not one.dropped}
    sizes = {content: _size(version, registry) for content, version in kept.items()}
    excess = sum(sizes.values()) - (limit_mb << 20)
    if excess <= 0:
        return []
    needed, likely = _needed_and_likely(author, registry)
    needed |= {one.program.hash for one in versions if one.id == new or one is versions[-1]}
    dropped = []
    for content in sorted(kept, key=lambda one: (one in likely, kept[one].version)):
        if excess > 0 and content not in needed:
            registry.drop(kept[content])
            dropped.append(kept[content].program)
            excess -= sizes[content]
    if excess > 0:
        raise TooLarge(
            f"Unpacked, with any versions that count or have played, it takes over {limit_mb} "
            "MB, which is an author's storage here. Make it smaller."
        )
    return dropped


def _needed_and_likely(
    author: Author, registry: Registry
) -> tuple[set[str | None], set[str | None]]:
    """By hash. An extension reaches the first hand-ins that are towards the next milestone."""
    database = registry.database
    facts = read_facts_of(database, author.number)
    rows = (row for event in kept_events(database) for row in event.entrant_rows().values())
    needed: set[str | None] = {row.program.hash for row in rows if row.program}
    for milestone in facts.milestones:
        counting = (row.hand_in for row in what_counts(facts, milestone, database.clock()).values())
        needed |= {hand_in.hash for hand_in in counting if hand_in}
    accepted = [one for one in facts.hand_ins.get(author.number, ()) if one.is_accepted]
    later = (one for one in reversed(accepted) if facts.order.get(one.milestone))
    firsts = {one.milestone: one.hash for one in later}
    lasts = {one.milestone: one.hash for one in accepted}
    named = (one.hash for one in accepted if one.is_named)
    return needed, {*firsts.values(), *lasts.values(), *named}


def _size(version: BotVersion, registry: Registry) -> int:
    program = version.program
    return sum(registry.copies.size(content) for content in {program.hash, program.copy})
