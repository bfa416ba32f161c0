"""Take an event, or a bot's traces in one, out of the store. The caller holds the event's lock."""

import shutil
from collections.abc import Collection, Iterable, Mapping

import msgspec
from msgspec.structs import replace

from arena.records import Entrant, EventKind, Program, Record
from arena.store.actions import Actions
from arena.store.authors import OF_AN_AUTHOR
from arena.store.database import Database, compress, to_json
from arena.store.events import StoredEvent, list_events
from arena.store.home import CHECKING, OLD_SITE, SITES
from arena.store.registry import Registry
from arena.store.server_state import Run, change_run, change_state, server_state

_LONGEST_COMMAND = 3600  # seconds from freezing a bot to storing its event or its version
_OF_AN_EVENT = (
    *("costly_moves", "logs", "records", "matches", "protections", "tables", "cuts"),
    *("seats", "rating_history", "freezes", "event_entries", "event_people", "entrants"),
)


def needed_copies(database: Database) -> set[str]:
    programs = [one.program for one in Registry(database).versions() if not one.dropped]
    events = (event for event in list_events(database) if event.settings.kind.is_kept)
    programs += [one.program for event in events for one in event.entrants()]
    return _contents(programs)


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


def delete_event(event: StoredEvent) -> int:
    """Gives the number of frozen copies that went with it."""
    database = event.database
    programs = [entrant.program for entrant in event.entrants()]
    with event.locked(), database.transaction():
        delete_rows(event)
        if event.settings.kind is EventKind.CHALLENGES:
            database.rows("DELETE FROM challenges")
        if event.settings.kind is EventKind.LADDER:
            database.rows("DELETE FROM reviews WHERE try_id IS NULL")
        _forget_runs(event)
    discarded = discard_unneeded(database, programs)
    database.compact()
    return discarded


def delete_rows(event: StoredEvent) -> None:
    for table in _OF_AN_EVENT:
        event.database.rows(f"DELETE FROM {table} WHERE event = ?", event.id)
    event.database.rows("DELETE FROM events WHERE id = ?", event.id)


def _forget_runs(event: StoredEvent) -> None:
    """A new ladder begins with none."""
    old = server_state(event.database).runs
    runs = {}
    for milestone, run in old.items():
        earlier = tuple(name for name in run.earlier if name != event.name)
        if event.settings.kind is not EventKind.LADDER:
            runs[milestone] = replace(Run() if run.event == event.name else run, earlier=earlier)
    if runs != old:
        change_state(event.database, runs=runs)
    shutil.rmtree(event.database.home / SITES / str(event.id), ignore_errors=True)


def forget_on_server(
    database: Database,
    authors: Collection[int],
    teams: Iterable[int],
    names: Collection[str],
    keys: Collection[str],
) -> None:
    """All that a server keeps of these authors, their names and their keys. Their `teams` stay."""
    logins = list[str]()
    discard_checks(database, authors)
    for author in authors:
        rows = database.rows("SELECT login FROM accounts WHERE author = ?", author)
        logins += [login for (login,) in rows]
        for table in OF_AN_AUTHOR:
            database.rows(f"DELETE FROM {table} WHERE author = ?", author)
    for team in teams:  # a file may be named after whoever sent it
        has_verdict = "author = ? AND status IN ('accepted', 'refused')"
        database.rows(f"UPDATE uploads SET filename = '', reason = NULL WHERE {has_verdict}", team)
        database.rows("DELETE FROM tries WHERE author = ?", team)
    for word in names:
        database.rows(
            "DELETE FROM challenges WHERE ? IN (SELECT value FROM json_each(seating))", word
        )
    Actions(database).erase(authors, {*names, *keys, *logins})
    for milestone in server_state(database).runs:
        change_run(database, milestone, problem=None)
    for folder in (SITES, OLD_SITE):  # a server writes its sites again from the store
        shutil.rmtree(database.home / folder, ignore_errors=True)


def rename_on_server(database: Database, names: Mapping[str, str]) -> None:
    """Give bots their new names on the ladder, where they play on. Other events keep the old."""
    for event in list_events(database):
        renamed = [one for one in event.entrants() if one.name in names and one.version]
        if renamed and event.settings.kind.is_endless:
            replace_entrants(
                event, {one.name: replace(one, name=names[one.name]) for one in renamed}
            )
    for id, seating in database.rows("SELECT id, seating FROM challenges"):
        bots = database.decode(seating, list[str])
        if not names.keys().isdisjoint(bots):
            new = to_json([names.get(bot, bot) for bot in bots])
            database.rows("UPDATE challenges SET seating = ? WHERE id = ?", new, id)


def replace_entrants(event: StoredEvent, new: Mapping[str, Entrant]) -> None:
    """By their old names. One with an erased program also loses all that it wrote."""

    def change(table: str, columns: str, where: str, *values: object) -> None:
        event.database.rows(
            f"UPDATE {table} SET {columns} WHERE {where} AND event = ?", *values, event.id
        )

    names = {old: entrant.name for old, entrant in new.items()}
    for old, entrant in new.items():
        change(
            "entrants",
            "name = ?, program = ?",
            "name = ?",
            entrant.name,
            to_json(entrant.program),
            old,
        )
        for index in ("seats", "rating_history"):
            change(index, "name = ?", "name = ?", entrant.name, old)
        change("event_entries", "entrant = ?", "entrant = ?", entrant.name, old)
        if entrant.program.is_erased:
            forget = "broken = substr(broken, 1, 0), trial_log = ?, why = NULL, stopped = ?"
            change("entrants", forget, "name = ?", compress(()), event.database.now(), entrant.name)
    event.set_settings(event.settings.renamed(names))
    for cut in event.cuts()[1:]:
        change("cuts", "facts = ?", "stage = ?", to_json(cut.renamed(names)), cut.stage)
    for table in event.tables():
        if (after := table.renamed(names)) != table:
            lists = to_json(after.seating), to_json(after.disqualified)
            change("tables", "seating = ?, disqualified = ?", "number = ?", *lists, table.number)
    for summary in event.summaries():
        if any(seat.name in new for seat in summary.seats):
            record, erased = _replaced(event.record(summary.match), new)
            change("records", "record = ?", "match = ?", compress(record), record.match)
            renamed = summary.renamed(names)
            change(
                "matches", "summary = ?", "number = ?", msgspec.json.encode(renamed), record.match
            )
            for seat in erased:
                query = "DELETE FROM logs WHERE event = ? AND match = ? AND seat = ?"
                event.database.rows(query, event.id, record.match, seat)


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
