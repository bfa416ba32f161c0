"""Remove a person from a home. Their matches stay, under no name, so that no rating moves."""

import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.course.gradebook import submitted_as
from arena.course.identity import same_name
from arena.course.members import Members, changing
from arena.errors import Invalid, NotFound, suggest
from arena.parsing.names import person_key
from arena.records import ERASED, Entrant, Program
from arena.results.entrant_versions import with_versions
from arena.results.exports import digest_of
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.events import StoredEvent, list_events
from arena.store.home import BOTS
from arena.store.registry import Registry
from arena.store.removal import (
    discard_strays,
    discard_unneeded,
    forget_on_server,
    needed_copies,
    replace_entrants,
)
from arena.wording import some

_SHORTEST_TRACE = 6  # characters; shorter words turn up by chance


class Erased(NamedTuple):
    bots: list[str]  # that went
    renamed: dict[str, str]  # teams' bots, which stay
    digests: dict[str, tuple[str, str]]  # by event: before and after
    shared: bool  # whether some of their code stays, being another's too
    house: list[str]  # bots with their code, which stay since a ladder's scale rests on them
    mentions: list[Path]  # files that still hold their name, in someone else's words


def find_author(word: str, database: Database) -> Author:
    """By id, name or bot. A bot with no owner stands for its author."""
    authors = Authors(database).all()
    owned = {bot for author in authors for bot in author.bots}
    authors += [
        Author(number=0, id=name, name=name, bot=name)
        for name in Registry(database).latest()
        if name not in owned
    ]
    candidates = _candidates(person_key(word), authors)
    if not candidates:
        names = [author.name for author in authors]
        advice = suggest(word, names) if names else "Nobody is known."
        raise NotFound(f'There is no author "{word}". {advice}')
    if len(candidates) == 1:
        return candidates[0]
    # Of several, an exact id settles it, unless that is exactly another's name too.
    exact = [author for author in candidates if author.id == word]
    is_anothers_name = any(author.name == word and author.id != word for author in candidates)
    if len(exact) == 1 and not is_anothers_name:
        return exact[0]
    ids = some([author.id for author in candidates])
    raise Invalid(f'"{word}" could be any of these ids: {ids}. Give one.')


def _candidates(key: str, authors: Sequence[Author]) -> list[Author]:
    """Those with that id; or else with that name; or else with that bot or address."""
    by_name = [author for author in authors if key == person_key(author.name)]
    by_id = [author for author in authors if key == person_key(author.id) and author not in by_name]
    by_bot_or_address = [
        author
        for author in authors
        if key in map(person_key, (*author.bots, author.email or author.id))
    ]
    return by_id or by_name or by_bot_or_address


def erase_author(word: str, database: Database) -> Erased:
    registry = Registry(database)
    authors = Authors(database)
    with ExitStack() as locks, changing(database) as members:
        person = find_author(word, database)
        teams = [team.number for team in members if person.number in team.members]
        gone, renamed = _leave(person, members, authors, registry)
        left = [number for number in (person.number, *teams) if number not in members.by_number]
        forget_on_server(database, left, teams, [person.name, *gone, *renamed])
        programs = [version.program for version in registry.versions() if version.name in gone]
        digests = {}
        for event, new in _replacements(database, gone, renamed).items():
            if event.settings.kind.is_endless:  # its server plays on, and it has no digest to keep
                replace_entrants(event, new)
                continue
            locks.enter_context(event.locked())
            before = digest_of(event)
            replace_entrants(event, new)
            digests[event.name] = before, digest_of(event)
        for bot in gone:
            registry.remove(bot)
        for bot, name in renamed.items():
            registry.rename(bot, name, name)
        # The code goes before the commit, so that an erasure that is cut short can be made again.
        discard_unneeded(database, programs)
        discard_strays(database)
    database.compact()
    kept = needed_copies(database).intersection(program.hash for program in programs)
    house = {
        entrant.name
        for event in list_events(database)
        for entrant in event.entrants()
        if entrant.name in event.settings.house and entrant.program.hash in kept
    }
    traces = [person.name, person.email, *(sender.name for sender in person.senders)]
    return Erased(
        bots=gone if programs else [],
        renamed=renamed,
        digests=digests,
        shared=bool(kept),
        house=sorted(house),
        mentions=_mentions(database.home, traces),
    )


def _leave(
    person: Author, members: Members, authors: Authors, registry: Registry
) -> tuple[list[str], dict[str, str]]:
    """Gives the bots that go, and new names for the bots of teams that were named after them."""
    going = [person]
    renamed: dict[str, str] = {}
    hand_ins = authors.hand_ins()
    for team in members:
        if person.number not in team.members:
            continue
        left = tuple(number for number in team.members if number != person.number)
        members.change(team.number, members=left)
        if not left:
            going.append(team)
            continue
        # Its files were named after whoever sent them.
        authors.remove_hand_ins(team.number)
        for hand_in in hand_ins[team.number]:
            reason = hand_in.reason
            if _is_named(person, reason):
                reason = "The reason was erased."
            authors.add_hand_in(team.number, replace(hand_in, prefix="", reason=reason))
        if not team.listed:
            id, name = members.team_words(left)
            renamed[team.bot] = members.new_name(f"{name} (team)")
            members.change(team.number, id=f"{id}+", name=f"{name} (team)", bot=renamed[team.bot])
    for author in going:
        members.by_number.pop(author.number, None)
        authors.remove_hand_ins(author.number)
    for member in person.members:  # if it is a team that is erased
        members.change(member, team="")
    for hand_in in hand_ins[None]:
        if same_name(hand_in.name, person.name) or _is_named(person, hand_in.reason):
            authors.remove_hand_ins(None, hand_in)
    return [bot for author in going for bot in author.bots], renamed


def _is_named(person: Author, text: str | None) -> bool:
    words = [person.name, person.id, person.email, person.username, *person.other_ids]
    words += person.aliases
    for sender in person.senders:
        words += [sender.name, *sender.keys]
    either = "|".join(map(re.escape, filter(None, words)))
    return bool(re.search(rf"(?i)(?<![^\W_])({either})(?![^\W_])", text or ""))


def _replacements(
    database: Database, gone: Sequence[str], renamed: dict[str, str]
) -> dict[StoredEvent, dict[str, Entrant]]:
    """Each version gets one made-up hash, so that ratings across events stay as they were."""
    entered = {event: with_versions(event) for event in list_events(database)}
    registry = Registry(database)
    taken = {*registry.latest(), *Authors(database).owners()}
    for entrants in entered.values():
        taken.update(entrant.name.partition("@")[0] for entrant in entrants)
    numbered = (f"erased {number}" for number in count(1))
    free = (name for name in numbered if name not in taken)
    new_names = renamed | dict(zip(gone, free, strict=False))
    versions = registry.versions()
    hashes = defaultdict[str, str](lambda: ERASED + secrets.token_hex(16))
    replacements = defaultdict[StoredEvent, dict[str, Entrant]](dict)
    for event, entrants in entered.items():
        for entrant in entrants:
            version = submitted_as(entrant, versions)
            if not version or version.name not in new_names:
                continue
            # Several versions of a bot may have played in one event.
            used = {other.name for other in replacements[event].values()}
            base = new_names[version.name]
            choices = (f"{base}@{number}" if number else base for number in count())
            name = next(choice for choice in choices if choice not in used)
            if version.name in renamed:
                program = entrant.program
            else:
                program = Program(hashes[entrant.program.hash])
            replacements[event][entrant.name] = Entrant(name, program)
    return replacements


def _mentions(home: Path, traces: Iterable[str]) -> list[Path]:
    wanted = [trace.encode() for trace in traces if len(trace) >= _SHORTEST_TRACE]

    def holds(path: Path) -> bool:
        with path.open("rb") as file:
            tail = b""
            while chunk := file.read(1 << 20):
                if any(trace in tail + chunk for trace in wanted):
                    return True
                tail = chunk[-2000:]
        return False

    # Closing a file of the database would drop this process's locks on it.
    return [path for path in (home / BOTS).rglob("*") if wanted and path.is_file() and holds(path)]
