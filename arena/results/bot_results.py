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
from arena.store.find_author import Directory
from arena.store.match_log import MatchLog
from arena.store.scheduled import ScheduledEvent


class SeatOutput(NamedTuple):
    record: Record
    seat: int
    log: Log


class BotLogs(NamedTuple):
    entrant: Entrant
    start_log: Log  # only of one that failed its start check
    matches: Iterator[SeatOutput]  # those in which it had a fault, or printed


def find_entrant(event: MatchLog, word: str) -> Entrant:
    """By its name; by its author; or by the word that entered it, such as `bots/ada.py`."""
    entrants = {name_key(entrant.name): entrant for entrant in event.entrants()}
    if name_key(word) in entrants:
        return entrants[name_key(word)]
    played_as = {name_key(row.name): name for name, row in event.entrant_rows().items()}
    if name_key(played_as.get(name_key(word), "")) in entrants:  # as its exports have it
        return entrants[name_key(played_as[name_key(word)])]
    author = Directory(event.database).look_up(word)
    names = [word.removeprefix("sample:"), word.rpartition("@")[0], Path(word).stem]
    for name in _entrants_of(author, event) if author else names:
        if name_key(name) in entrants:
            return entrants[name_key(name)]
    if author:
        raise NotFound(f"{author.name} (id {author.id}) has no bot in {event.name}.")
    raise NotFound(f'{event.name} has no bot "{word}". {suggest(word, entrants)}')


def _entrants_of(author: Author, event: MatchLog) -> list[str]:
    """The names under which they may have played, the likeliest first."""
    bots = [Directory(event.database).author_for(author).bot, author.bot]
    if not isinstance(event, ScheduledEvent):
        return bots
    theirs = (row for _, row in event.rows() if author.number in (row.person, row.author))
    ids = {row.played.entrant for row in theirs if row.played}
    rows = event.entrant_rows().items()
    counting = (name for name, row in rows if row.id in ids)
    return [*counting, *(name for name, row in rows if row.bot_name in bots)]


def head_to_head(
    event: MatchLog, has_points: bool, anchor: str | None, by_points: bool
) -> tuple[Standings, Profiles]:
    profiles = Profiles()
    return event_standings(event, has_points, anchor, by_points, also=profiles.add), profiles


def bot_profile(event: MatchLog, word: str, profiles: Profiles) -> Profile:
    name = find_entrant(event, word).name
    if name not in profiles:
        why = "is disqualified" if name in event.disqualified() else "has not played yet"
        if name in event.replaced():
            why = "was replaced"
        raise NotFound(f"{name} {why}, so it has no results.", Remedy.LIST_MATCHES)
    return profiles.of(name)


def bot_logs(event: MatchLog, word: str, match: int | None, only_faults: bool) -> BotLogs:
    entrant = find_entrant(event, word)
    if entrant.broken is not None:
        return BotLogs(entrant, () if only_faults else event.start_log(entrant.name), iter(()))

    def matches() -> Iterator[SeatOutput]:
        summaries = [event.summary(match)] if match else event.summaries()
        for summary in summaries:
            for number, seat in enumerate(summary.seats):
                if seat.name == entrant.name:
                    log = () if only_faults else event.log(summary.match, number)
                    if log or seat.faults:
                        yield SeatOutput(event.record(summary.match), number, log)

    return BotLogs(entrant, (), matches())
