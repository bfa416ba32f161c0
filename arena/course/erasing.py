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
from arena.store.removal import discard_unneeded, forget_on_server, needed_copies, replace_entrants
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
    authors, key = Authors(database).all(), person_key(word)
    owned = {bot for author in authors for bot in author.bots}
    authors += [
        Author(number=0, id=name, name=name, bot=name)
        for name in Registry(database).latest()
        if name not in owned
    ]
    named = [one for one in authors if key == person_key(one.name)]
    found = [one for one in authors if key == person_key(one.id) and one not in named] or named
    found = found or [
        one for one in authors if key in map(person_key, (*one.bots, one.email or one.id))
    ]
    if len(found) > 1:
        first = [one for one in found if one.id == word]
        if len(first) != 1 or word in [one.name for one in found if one is not first[0]]:
            raise Invalid(
                f'"{word}" could be any of these ids: {some([one.id for one in found])}. Give one.'
            )
        found = first
    if not found:
        advice = suggest(word, [one.name for one in authors]) if authors else "Nobody is known."
        raise NotFound(f'There is no author "{word}". {advice}')
    return found[0]


def erase_author(word: str, database: Database) -> Erased:
    registry, authors = Registry(database), Authors(database)
    with ExitStack() as locks, changing(database) as members:
        person = find_author(word, database)
        teams = [team.number for team in members if person.number in team.members]
        gone, renamed = _leave(person, members, authors, registry)
        left = [n for n in (person.number, *teams) if n not in members.by_number]
        forget_on_server(database, left, teams, [person.name, *gone, *renamed])
        programs = [one.program for one in registry.versions() if one.name in gone]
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
        for draft in registry.copies.drafts():
            registry.copies.discard(draft)
    database.compact()
    kept = needed_copies(database).intersection(one.hash for one in programs)
    house = {
        entrant.name
        for event in list_events(database)
        for entrant in event.entrants()
        if entrant.name in event.settings.house and entrant.program.hash in kept
    }
    traces = [person.name, person.email, *(sender.name for sender in person.senders)]
    mentions = _mentions(database.home, traces)
    return Erased(gone if programs else [], renamed, digests, bool(kept), sorted(house), mentions)


def _leave(
    person: Author, members: Members, authors: Authors, registry: Registry
) -> tuple[list[str], dict[str, str]]:
    """Gives the bots that go, and new names for the bots of teams that were named after them."""
    going, renamed, hand_ins = [person], dict[str, str](), authors.hand_ins()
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
            reason = (
                "The reason was erased." if _is_named(person, hand_in.reason) else hand_in.reason
            )
            authors.add_hand_in(team.number, replace(hand_in, prefix="", reason=reason))
        if not team.listed:
            id, name = members.team_words(left)
            renamed[team.bot] = members.new_name(f"{name} (team)")
            members.change(team.number, id=f"{id}+", name=f"{name} (team)", bot=renamed[team.bot])
    for author in going:
        members.by_number.pop(author.number, None)
        authors.remove_hand_ins(author.number)
        for member in author.members if author is person else ():
            members.change(member, team="")
    for hand_in in hand_ins[None]:
        if same_name(hand_in.name, person.name) or _is_named(person, hand_in.reason):
            authors.remove_hand_ins(None, hand_in)
    return [bot for author in going for bot in author.bots], renamed


def _is_named(person: Author, text: str | None) -> bool:
    words = [person.name, person.id, person.email, person.username, *person.other_ids]
    words += [*person.aliases, *(word for one in person.senders for word in (one.name, *one.keys))]
    either = "|".join(map(re.escape, filter(None, words)))
    return bool(re.search(rf"(?i)(?<![^\W_])({either})(?![^\W_])", text or ""))


def _replacements(
    database: Database, gone: Sequence[str], renamed: dict[str, str]
) -> dict[StoredEvent, dict[str, Entrant]]:
    """Each version gets one made-up hash, so that ratings across events stay as they were."""
    entered = {event: with_versions(event) for event in list_events(database)}
    taken = {one.name.partition("@")[0] for entrants in entered.values() for one in entrants}
    taken |= {*Registry(database).latest(), *Authors(database).owners()}
    free = (name for number in count(1) if (name := f"erased {number}") not in taken)
    names = renamed | dict(zip(gone, free, strict=False))
    versions = Registry(database).versions()
    hashes = defaultdict[str, str](lambda: ERASED + secrets.token_hex(16))
    found = defaultdict[StoredEvent, dict[str, Entrant]](dict)
    for event, entrants in entered.items():
        for entrant in entrants:
            if (submission := submitted_as(entrant, versions)) and submission.name in names:
                base, used = names[submission.name], {one.name for one in found[event].values()}
                choices = (f"{base}@{n}" if n else base for n in count())
                program = (
                    entrant.program
                    if submission.name in renamed
                    else Program(hashes[entrant.program.hash])
                )
                found[event][entrant.name] = Entrant(
                    next(one for one in choices if one not in used), program
                )
    return found


def _mentions(home: Path, traces: Iterable[str]) -> list[Path]:
    wanted = [one.encode() for one in traces if len(one) >= _SHORTEST_TRACE]

    def holds(path: Path) -> bool:
        with path.open("rb") as file:
            tail = b""
            while chunk := file.read(1 << 20):
                if any(one in tail + chunk for one in wanted):
                    return True
                tail = chunk[-2000:]
        return False

    # Closing a file of the database would drop this process's locks on it.
    return [path for path in (home / BOTS).rglob("*") if wanted and path.is_file() and holds(path)]
