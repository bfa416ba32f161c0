"""Which authors, and which of their versions, a milestone or a section brings to an event."""

import re
from collections.abc import Iterator, Mapping

from arena.errors import NotFound, suggest
from arena.events.spec import ClassSpec
from arena.parsing.names import person_key
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.event_class import Selection
from arena.store.hand_ins import HandIns, last_accepted
from arena.store.registry import BotVersion, Registry


def as_selection(wanted: ClassSpec, database: Database) -> Selection:
    """It refuses a milestone or a section that nobody has."""
    milestone = HandIns(database).known_milestone(wanted.milestone) if wanted.milestone else None
    selection = Selection(milestone, wanted.section)
    people = [person for person in Authors(database).all() if not person.has_left]
    if wanted.section and not any(is_in_section(person, selection) for person in people):
        sections = sorted({person.section for person in people if person.section})
        advice = suggest(wanted.section, sections) if sections else 'The roster has no "section".'
        raise NotFound(f'Nobody is in a section "{wanted.section}". {advice}')
    return selection


def split_sections(text: str) -> list[str]:
    """A course site lists one who is in several as "A and B"."""
    return [part.strip() for part in re.split(r", and | and |[,;]", text) if part.strip()]


def is_in_section(person: Author, selection: Selection) -> bool:
    if selection.section is None:
        return True
    sections = [person.section, *split_sections(person.section)]
    return person_key(selection.section) in map(person_key, sections)


def is_chosen(author: Author, selection: Selection, everyone: Mapping[int, Author]) -> bool:
    """A team is, if any of its members is."""
    people = [everyone[number] for number in author.members] if author.is_team else [author]
    return not author.has_left and any(is_in_section(person, selection) for person in people)


def chosen_versions(selection: Selection, registry: Registry) -> Iterator[BotVersion]:
    everyone = {author.number: author for author in Authors(registry.database).all()}
    latest = registry.latest()
    chosen = [author for author in everyone.values() if is_chosen(author, selection, everyone)]
    if selection.milestone is None:
        versions = (latest.get(author.bot) for author in chosen)
        yield from (version for version in versions if version and not version.withdrawn)
        return
    hand_ins = HandIns(registry.database).by_author()
    counting = {number: last_accepted(hand_ins[number], selection.milestone) for number in everyone}
    in_teams = {person for team in chosen if counting[team.number] for person in team.members}
    for author in chosen:
        hand_in = counting[author.number]
        if not (hand_in and hand_in.bot and hand_in.version):
            continue
        now = latest[author.bot if author.bot in latest else hand_in.bot]
        # One who joined a team later handed in for this milestone alone.
        gave_way_later = now.withdrawn_for == "team" and author.number not in in_teams
        if gave_way_later or not now.withdrawn:
            yield registry.version(hand_in.bot, hand_in.version)
