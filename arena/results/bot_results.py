"""One bot in an event: how it is found, its profile, and its faults and output."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.errors import NotFound, Remedy, suggest
from arena.parsing.names import name_key
from arena.records import Entrant, Log, Record
from arena.results.profiles import Profile, Profiles
from arena.results.standings.of_event import event_standings
from arena.results.standings.rows import Standings
from arena.store.authors import Author
from arena.store.event_class import read_class
from arena.store.events import StoredEvent
from arena.store.find_author import Directory


class MatchLog(NamedTuple):
    record: Record
    seat: int
    log: Log


class BotLogs(NamedTuple):
    entrant: Entrant
    start_log: Log  # only of one that failed its start check
    matches: Iterator[MatchLog]  # those in which it had a fault, or printed


def find_entrant(event: StoredEvent, word: str) -> Entrant:
    """By its name; by its author; or by the word that entered it, such as `bots/ada.py`."""
    entrants = {name_key(entrant.name): entrant for entrant in event.entrants()}
    if name_key(word) in entrants:
        return entrants[name_key(word)]
    author = Directory(event.database).look_up(word)
    names = [word.removeprefix("sample:"), word.rpartition("@")[0], Path(word).stem]
    for name in _entrants_of(author, event) if author else names:
        if name_key(name) in entrants:
            return entrants[name_key(name)]
    if author:
        raise NotFound(f"{author.name} (id {author.id}) has no bot in {event.name}.")
    raise NotFound(f'{event.name} has no bot "{word}". {suggest(word, entrants)}')


def _entrants_of(author: Author, event: StoredEvent) -> list[str]:
    """The names under which they may have played, the likeliest first."""
    if not event.settings.kind.is_ordinary:
        return [Directory(event.database).author_for(author).bot, author.bot]
    _, entries, members = read_class(event.database, event.id)
    theirs = {member.entry for member in members if member.person == author.number}
    standing_for_them = [entry for entry in entries if entry.number in theirs]
    their_own = [entry for entry in entries if entry.author == author.number]
    return [entry.entrant for entry in (*standing_for_them, *their_own) if entry.entrant]


def head_to_head(
    event: StoredEvent, has_points: bool, anchor: str | None, by_points: bool
) -> tuple[Standings, Profiles]:
    profiles = Profiles()
    return event_standings(event, has_points, anchor, by_points, also=profiles.add), profiles


def bot_profile(event: StoredEvent, word: str, profiles: Profiles) -> Profile:
    name = find_entrant(event, word).name
    if name not in profiles:
        why = "is disqualified" if name in event.disqualified() else "has not played yet"
        if name in event.replaced():
            why = "was replaced"
        raise NotFound(f"{name} {why}, so it has no results.", Remedy.LIST_MATCHES)
    return profiles.of(name)


def bot_logs(event: StoredEvent, word: str, match: int | None, only_faults: bool) -> BotLogs:
    entrant = find_entrant(event, word)
    if entrant.broken is not None:
        return BotLogs(entrant, () if only_faults else event.start_log(entrant.name), iter(()))

    def matches() -> Iterator[MatchLog]:
        summaries = [event.summary(match)] if match else event.summaries()
        for summary in summaries:
            for number, seat in enumerate(summary.seats):
                if seat.name == entrant.name:
                    log = () if only_faults else event.log(summary.match, number)
                    if log or seat.faults:
                        yield MatchLog(event.record(summary.match), number, log)

    return BotLogs(entrant, (), matches())
