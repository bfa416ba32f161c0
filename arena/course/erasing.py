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

from arena.course.members import Members, changing
from arena.parsing.names import same_name
from arena.records import ERASED, Entrant, Program
from arena.results.entrant_versions import submitted_as, with_versions
from arena.results.exports import digest_of
from arena.store.actions import Actions, Actor
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.event_class import forget_in_classes, read_class
from arena.store.events import StoredEvent, list_events
from arena.store.find_author import find_author_or_bot
from arena.store.hand_ins import HandIns
from arena.store.home import BOTS
from arena.store.registry import Registry
from arena.store.removal import (
    discard_strays,
    discard_unneeded,
    forget_on_server,
    needed_copies,
    replace_entrants,
)

_SHORTEST_TRACE = 6  # characters; shorter words turn up by chance


class Erased(NamedTuple):
    bots: list[str]  # that went
    renamed: dict[str, str]  # teams' bots, which stay
    digests: dict[str, tuple[str, str]]  # by event: before and after
    shared: bool  # whether some of their code stays, being another's too
    house: list[str]  # bots with their code, which stay since a ladder's scale rests on them
    mentions: list[Path]  # files that still hold their name, in someone else's words


def erase_author(word: str, database: Database, actor: Actor) -> Erased:
    registry = Registry(database)
    with ExitStack() as locks, changing(database) as members:
        person = find_author_or_bot(word, database)
        teams = [team.number for team in members if _was_in(person, team)]
        gone, renamed = _leave(person, members, HandIns(database))
        left = [number for number in (person.number, *teams) if number not in members.by_number]
        former_names = [old for old, bot in registry.former_names().items() if bot in gone]
        Actions(database).add(actor, "erased a person")  # first, as its reason may name them
        names = [person.name, *gone, *renamed, *former_names]
        forget_on_server(database, left, teams, names, _words_for(person))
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
        forget_in_classes(database, left, gone)
        for bot in gone:
            registry.remove(bot)
        for bot, name in renamed.items():
            registry.rename(bot, name, name)
            registry.forget_origins(name)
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


def _was_in(person: Author, team: Author) -> bool:
    return (
        person.number in (*team.members, *team.former_members) or team.number in person.former_teams
    )


def _leave(person: Author, members: Members, stored: HandIns) -> tuple[list[str], dict[str, str]]:
    """Gives the bots that go, and new names for the bots of teams that were named after them."""
    going = [person]
    renamed: dict[str, str] = {}
    hand_ins = stored.by_author()
    for team in members:
        if not _was_in(person, team):
            continue
        staying = tuple(number for number in team.members if number != person.number)
        former = tuple(number for number in team.former_members if number != person.number)
        members.change(team.number, members=staying, former_members=former)
        left = staying or former
        if not left:
            going.append(team)
            continue
        # Its files were named after whoever sent them.
        for hand_in in hand_ins[team.number]:
            reason = hand_in.reason
            if _is_named(person, reason):
                reason = "The reason was erased."
            stored.erase_words(hand_in, reason)
        if not team.listed:
            id, name = members.team_words(left)
            renamed[team.bot] = members.new_name(f"{name} (team)")
            members.change(team.number, id=f"{id}+", name=f"{name} (team)", bot=renamed[team.bot])
    for author in going:
        members.by_number.pop(author.number, None)
        for hand_in in hand_ins[author.number]:
            stored.erase(hand_in)
    for hand_in in hand_ins[None]:
        if same_name(hand_in.name, person.name) or _is_named(person, hand_in.reason):
            stored.erase(hand_in)
    return [bot for author in going for bot in author.bots], renamed


def _words_for(person: Author) -> list[str]:
    words = [person.name, person.id, person.email, person.username, *person.other_ids]
    words += person.aliases
    for sender in person.senders:
        words += [sender.name, *sender.keys]
    return [word for word in words if word]


def _is_named(person: Author, text: str | None) -> bool:
    either = "|".join(map(re.escape, _words_for(person)))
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
    former_names = registry.former_names()
    hashes = defaultdict[str, str](lambda: ERASED + secrets.token_hex(16))
    replacements = defaultdict[StoredEvent, dict[str, Entrant]](dict)
    for event, entrants in entered.items():
        bots = {entry.entrant: entry.bot for entry in read_class(database, event.id).entries}
        for entrant in entrants:
            version = submitted_as(
                replace(entrant, name=bots.get(entrant.name) or entrant.name),
                versions,
                former_names,
            )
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
