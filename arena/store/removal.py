"""Take an event, or a bot's traces in one, out of the store. The caller holds the event's lock."""

import re
import shutil
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime

import msgspec
from msgspec.structs import replace

from arena.records import Entrant, Program, Record
from arena.store.actions import ERASED_WORD, Actions, pattern_for
from arena.store.database import Database, compress, to_json
from arena.store.drafts import Drafts
from arena.store.events import kept_events
from arena.store.home import CHECKING, SITES
from arena.store.jobs import (
    ChallengeRequest,
    Jobs,
    PaperRequest,
    ReviewRequest,
    RunRequest,
    TryRequest,
    UploadRequest,
)
from arena.store.match_log import MatchLog
from arena.store.registry import Registry

_LONGEST_COMMAND = 3600  # seconds from freezing a bot to storing its event or its version


def needed_copies(database: Database) -> set[str]:
    programs = [one.program for one in Registry(database).versions() if not one.dropped]
    rows = (row for event in kept_events(database) for row in event.entrant_rows().values())
    return _contents([*programs, *(row.program for row in rows if row.program)])


def discard_unneeded(database: Database, programs: Iterable[Program]) -> int:
    """Gives the number of frozen copies that went."""
    unneeded = _contents(programs) - needed_copies(database)
    for content in unneeded:
        Registry(database).copies.discard(content)
    return len(unneeded)


def discard_checks(database: Database, authors: Iterable[int] | None = None) -> None:
    """What checks of these authors' uploads have unpacked, or anyone's, and any copy of it.

    A check that was cut short leaves its folder, whose name starts with its author's number.
    """
    patterns = ["*"] if authors is None else [f"{author}-*" for author in authors]
    for pattern in patterns:
        for folder in (database.home / CHECKING).glob(pattern):
            contents = [
                path.name for path in folder.glob("*") if path.name.isalnum() and path.is_dir()
            ]
            discard_unneeded(database, [Program(content) for content in contents])
            shutil.rmtree(folder, ignore_errors=True)


def discard_strays(database: Database) -> None:
    """Every draft, and copies that nothing needs. A new copy may be a running command's."""
    needed = needed_copies(database)
    copies = Registry(database).copies
    for content in copies.older_than(database.clock() - _LONGEST_COMMAND):
        if content not in needed:
            copies.discard(content)
    for draft in copies.drafts():
        copies.discard(draft)


def _contents(programs: Iterable[Program]) -> set[str]:
    return {content for one in programs if not one.is_erased for content in (one.hash, one.copy)}


def delete_event(event: MatchLog) -> int:
    """Gives the number of frozen copies that went with it."""
    database = event.database
    programs = [entrant.program for entrant in event.entrants()]
    with event.locked(), database.transaction():
        its_milestones = "milestone IN (SELECT id FROM milestones WHERE run = ?)"
        Jobs(database, RunRequest).delete(its_milestones, event.id)
        delete_rows(event)
        if event.kind == "challenges":
            Jobs(database, ChallengeRequest).delete("true")
        if event.kind == "ladder":  # a new one begins with no runs
            Jobs(database, ReviewRequest).delete("json_extract(request, '$.try_id') IS NULL")
            Jobs(database, RunRequest).delete("true")
            database.rows("UPDATE milestones SET run = NULL")
        shutil.rmtree(database.home / SITES / str(event.id), ignore_errors=True)
    discarded = discard_unneeded(database, programs)
    database.compact()
    return discarded


def delete_rows(event: MatchLog) -> None:
    event.database.rows("DELETE FROM events WHERE id = ?", event.id)


def forget_on_server(
    database: Database, authors: Collection[int], teams: Iterable[int], words: Collection[str]
) -> None:
    """The free text in which a server may hold these authors' words. Their `teams` stay."""
    discard_checks(database, authors)
    Drafts(database).forget(authors)
    for team in teams:  # a file may be named after whoever sent it
        forget = "request = json_set(request, '$.filename', ''), reason = NULL"
        ended = "kind = 'upload' AND state IN ('done', 'failed')"
        database.rows(f"UPDATE jobs SET {forget} WHERE author = ? AND {ended}", team)
        for job in Jobs(database, UploadRequest).pending_of(team):
            # Its check needs to know what kind of file it is.
            filename = re.sub(
                r"(?is)^.*?((\.tar)?\.\w+)?$", r"bot\1", job.request.filename, count=1
            )
            database.update(
                "jobs", job.id, request=to_json(replace(job.request, filename=filename))
            )
        Jobs(database, TryRequest).delete("author = ?", team)
        its_bots = "bot IN (SELECT id FROM bots WHERE author = ?)"
        database.rows(f"UPDATE versions SET source = NULL WHERE {its_bots}", team)
    Jobs(database, PaperRequest).delete("state != 'waiting'")
    Jobs(database, RunRequest).delete("state IN ('done', 'failed')")
    theirs = "SELECT login FROM accounts WHERE author IN (SELECT value FROM json_each(?))"
    logins = [login for (login,) in database.rows(theirs, to_json(list(authors)))]
    Actions(database).erase(authors, {*words, *logins})
    naming = pattern_for(words)
    for table in ("disqualifications", "entrants"):  # another's reason may name them
        for id, why in database.rows(f"SELECT id, why FROM {table} WHERE why NOT NULL"):
            database.update(table, id, why=naming.sub(ERASED_WORD, why))
    shutil.rmtree(database.home / SITES, ignore_errors=True)  # a server writes them again


def leave_extensions_to_teams(database: Database, person: int) -> None:
    """So that erasing them makes no team-mate late. Each goes to the team that shared it."""
    shared = """SELECT given.milestone, run, team, until FROM extensions AS given
        JOIN memberships AS member ON person = author JOIN authors ON number = team
        WHERE person = ? AND (member.milestone = given.milestone
            OR member.milestone IN (SELECT milestone FROM selections WHERE run = given.run)
            OR (member.milestone IS NULL AND NOT listed))"""
    its_own = "FROM extensions WHERE milestone IS ? AND run IS ? AND author = ? AND NOT from_file"
    for milestone, run, team, until in database.rows(shared, person):
        earlier = [one for (one,) in database.rows(f"SELECT until {its_own}", milestone, run, team)]
        database.rows(f"DELETE {its_own}", milestone, run, team)
        latest = max([until, *earlier], key=datetime.fromisoformat)
        database.insert(
            "extensions", milestone=milestone, run=run, author=team, until=latest, from_file=False
        )


def rewrite_entrants(event: MatchLog, new: Mapping[str, Entrant]) -> None:
    """For an erasure, by the names that they played under.

    One with an erased program also loses all that it wrote.
    """
    database = event.database
    stored = MatchLog.as_played(event)  # a ladder's too
    ids = {name: row.id for name, row in stored.entrant_rows().items()}
    for old, entrant in new.items():
        database.update("entrants", ids[old], name=entrant.name)
        if entrant.program.is_erased:
            forget = "broken = substr(broken, 1, 0), start_log = NULL, why = NULL, bot = NULL"
            database.rows(
                f"UPDATE entrants SET {forget}, program = ?, stopped = ? WHERE id = ?",
                *(to_json(entrant.program), database.now(), ids[old]),
            )
    for summary in stored.summaries():
        if any(seat.name in new for seat in summary.seats):
            match = (event.id, summary.match)
            record, erased = _replaced(stored.record(summary.match), new)
            change = "UPDATE records SET record = ? WHERE event = ? AND match = ?"
            database.rows(change, compress(record), *match)
            renamed = summary.renamed({old: entrant.name for old, entrant in new.items()})
            change = "UPDATE matches SET summary = ? WHERE event = ? AND number = ?"
            database.rows(change, msgspec.json.encode(renamed), *match)
            for seat in erased:
                query = "DELETE FROM logs WHERE event = ? AND match = ? AND seat = ?"
                database.rows(query, *match, seat)


def _replaced(record: Record, new: Mapping[str, Entrant]) -> tuple[Record, list[int]]:
    """With the seats whose bots were erased."""
    seats = list(record.seats)
    erased = []
    for number, seat in enumerate(record.seats):
        if entrant := new.get(seat.name):
            content = entrant.program.hash if entrant.program.is_erased else seat.hash
            seats[number] = replace(seat, name=entrant.name, hash=content)
            if entrant.program.is_erased:
                erased.append(number)
    faults = (replace(one, detail="") if one.seat in erased else one for one in record.faults)
    return replace(record, seats=tuple(seats), faults=tuple(faults)), erased
