"""Remove a person from a home. Their matches stay, under no name, so that no rating moves."""

import re
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import NamedTuple

from arena.course.identity import marks_of
from arena.course.members import Members, changing
from arena.naming import first_free_name
from arena.parsing.names import name_key, name_words, person_key, same_name
from arena.records import ERASED, Entrant, Program
from arena.results.exports import digest_of
from arena.store.actions import ERASED_WORD, Actions, Actor, pattern_for
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.erasures import Erasures
from arena.store.events import list_events
from arena.store.find_author import find_author_or_bot
from arena.store.hand_ins import HandIns
from arena.store.home import BOTS
from arena.store.ladder import Ladder
from arena.store.match_log import MatchLog
from arena.store.registry import Registry
from arena.store.removal import (
    discard_strays,
    discard_unneeded,
    forget_on_server,
    leave_extensions_to_teams,
    needed_copies,
    rewrite_entrants,
)

_SHORTEST_TRACE = 6  # characters; shorter words turn up by chance
_COULD_BE_ANOTHERS = (
    "An upload could be theirs, or by someone who was erased. Hand in the one that counts for them."
)


class Erased(NamedTuple):
    bots: list[str]  # that went
    renamed: dict[str, str]  # teams' bots, which stay
    digests: dict[str, tuple[str, str]]  # by event: before and after
    shared: bool  # whether some of their code stays, being another's too
    house: list[str]  # bots with their code, which stay since a ladder's scale rests on them
    mentions: list[Path]  # files that still hold their name, in someone else's words


def erase_author(word: str, database: Database, actor: Actor) -> Erased:
    registry = Registry(database)
    with ExitStack() as locks, database.transaction():
        person = find_author_or_bot(word, database)
        ids = registry.ids()
        leave_extensions_to_teams(database, person.number)
        with changing(database) as members:
            teams = [team.number for team in members if _was_in(person, team)]
            words = _words_for(person, members, Erasures(database))
            going, renamed = _leave(person, teams, words, members, HandIns(database))
            gone = [bot for author in going for bot in author.bots]
            for author in going:
                if marks := list(marks_of(author)):
                    Erasures(database).add(marks)
            left = [author.number for author in going]
            former = [
                name for bot in gone if bot in ids for name in registry.former_names(ids[bot])
            ]
            why = actor.why and _without_any_part(actor.why, words)
            Actions(database).add(actor._replace(why=why), "erased a person")
            forget_on_server(database, left, teams, [*words, *gone, *renamed, *former])
            programs = [version.program for bot in gone for version in registry.versions_of(bot)]
            new_names = {ids[bot]: renamed.get(bot) for bot in (*gone, *renamed) if bot in ids}
            digests = {}
            for event, new in _replacements(database, new_names).items():
                if isinstance(event, Ladder):  # its server plays on, and it has no digest to keep
                    rewrite_entrants(event, new)
                    continue
                locks.enter_context(event.locked())
                before = digest_of(event)
                rewrite_entrants(event, new)
                digests[event.name] = before, digest_of(event)
        for bot, name in new_names.items():
            if name:
                registry.forget_origins(bot)
            else:
                registry.remove(bot)
        # The code goes before the commit, so that an erasure that is cut short can be made again.
        discard_unneeded(database, programs)
        discard_strays(database)
    database.compact()
    kept = needed_copies(database).intersection(program.hash for program in programs)
    house = {
        entrant.name
        for ladder in list_events(database, Ladder)
        for entrant in ladder.house_bots()
        if entrant.program.hash in kept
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
    return person.number in (*team.members, *team.absent, *team.former_members)


def _leave(
    person: Author, teams: Sequence[int], words: Collection[str], members: Members, stored: HandIns
) -> tuple[list[Author], dict[str, str]]:
    """Gives the authors who go, and new names for the bots of teams that were named after them."""
    naming = pattern_for(words)
    going = [person]
    renamed: dict[str, str] = {}
    for team in map(members.by_number.__getitem__, teams):
        staying = tuple(number for number in team.members if number != person.number)
        absent = tuple(number for number in team.absent if number != person.number)
        left = staying or absent or tuple(set(team.former_members) - {person.number})
        if not left:
            going.append(team)
            continue
        members.change(team.number, members=staying, absent=absent)
        # Its files were named after whoever sent them.
        for hand_in in stored.of([team.number]):
            is_named = naming.search(hand_in.reason or "")
            stored.erase_words(hand_in, "The reason was erased." if is_named else hand_in.reason)
        if not team.listed:
            id, name = members.team_words(left)
            renamed[team.bot] = members.new_name(f"{name} (team)")
            members.change(team.number, id=f"{id}+", name=f"{name} (team)", bot=renamed[team.bot])
    for author in going:
        members.by_number.pop(author.number, None)
    _leave_unclaimed(person, words, members, stored)
    return going, renamed


def _leave_unclaimed(
    person: Author, words: Collection[str], members: Members, stored: HandIns
) -> None:
    """An upload that could be theirs goes, unless it could also be by someone who stays."""
    undecided = {one.number for one in stored.of_nobody()}
    staying = [one.name for one in members if not one.is_team]
    for hand_in in stored.of_nobody(claimed_too=True):
        if same_name(hand_in.name, person.name) or _mentions_any(hand_in.reason or "", words):
            other = next((name for name in staying if same_name(hand_in.name, name)), None)
            if other and hand_in.number in undecided:
                stored.erase_words(hand_in, _COULD_BE_ANOTHERS, other)
            else:
                stored.erase(hand_in)


def _words_for(person: Author, members: Members, erasures: Erasures) -> list[str]:
    """With those that a roster corrected, unless they are now another's."""
    others = {person_key(word) for one in members if one != person for word in one.words}
    former = erasures.former_words(person.number)
    words = [*person.words, *person.other_ids, *person.aliases]
    words += [word for word in former if person_key(word) not in others]
    for sender in person.senders:
        words += [sender.name, *sender.keys]
    return [word for word in words if word]


def _mentions_any(text: str, words: Collection[str]) -> bool:
    """Even a short id, since what was nobody's is refused in words that give its sender's key."""
    either = "|".join(map(re.escape, words))
    return bool(re.search(rf"(?i)(?<![^\W_])({either})(?![^\W_])", text))


def _without_any_part(reason: str, words: Collection[str]) -> str:
    """An erasure's reason is about them, so there even a first name or a short id is theirs."""
    mailboxes = [word.partition("@")[0] for word in words]
    parts = {person_key(part) for word in mailboxes for part in name_words(word)}

    def without(found: re.Match[str]) -> str:
        is_theirs = not parts.isdisjoint(map(person_key, name_words(found[0])))
        return ERASED_WORD if is_theirs else found[0]

    whole = pattern_for([*words, *mailboxes]).sub(ERASED_WORD, name_key(reason))
    return re.sub(r"[^\W_]+", without, whole)


def _replacements(
    database: Database, new_names: Mapping[int, str | None]
) -> dict[MatchLog, dict[str, Entrant]]:
    """`new_names` is by a bot's id, and has None for one that goes.

    Each version gets one made-up hash, so that ratings across events stay as they were.
    """
    events = list_events(database, MatchLog)
    taken = {*Registry(database).ids(), *Authors(database).owners()}
    for event in events:
        taken.update(row.name.partition("@")[0] for row in event.entrant_rows().values())
    numbered = (f"erased {number}" for number in count(1))
    free = (name for name in numbered if name not in taken)
    names = {bot: name or next(free) for bot, name in new_names.items()}
    hashes = defaultdict[object, str](lambda: ERASED + secrets.token_hex(16))
    replacements = defaultdict[MatchLog, dict[str, Entrant]](dict)
    for event in events:
        for row in event.entrant_rows().values():
            if row.bot is None or row.bot not in names:
                continue
            # Several versions of a bot may have played in one event.
            used = {other.name for other in replacements[event].values()}
            name = first_free_name(names[row.bot], used.__contains__, "{name}@{number}")
            program = row.program or Program("")
            if not new_names[row.bot]:
                program = Program(hashes[program.hash or row.bot])
            replacements[event][row.name] = Entrant(name, program)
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
