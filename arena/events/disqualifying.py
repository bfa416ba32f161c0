"""Disqualify a bot, or put it back. On a server's ladder, that holds for its final too."""

from msgspec.structs import replace

from arena.records import EventKind
from arena.store.event_class import ClassEntry, read_class, store_class
from arena.store.events import StoredEvent, find_event
from arena.store.server_state import server_state


def disqualify(event: StoredEvent, name: str, stop: bool, why: str | None) -> None:
    with event.database.transaction():
        event.disqualify(name, stop, why)
        if final := _final_of(event):
            _bar(final, name, stop, event.disqualified().get(name) or None)


def reinstate(event: StoredEvent, name: str) -> None:
    with event.database.transaction():
        event.reinstate(name)
        if final := _final_of(event):
            _let_back(final, name)


def _final_of(event: StoredEvent) -> StoredEvent | None:
    name = server_state(event.database).final if event.settings.kind is EventKind.LADDER else None
    return find_event(event.database, name) if name else None


def _bar(final: StoredEvent, bot: str, stop: bool, why: str | None) -> None:
    """The reason is kept for the gradebook alone, since the final's site must not give it."""
    entry = _entry_of(final, bot)
    final.disqualify(_entrant(entry) or bot, stop, why=None)
    if entry:
        _change(final, replace(entry, why=why))


def _let_back(final: StoredEvent, bot: str) -> None:
    entry = _entry_of(final, bot)
    final.reinstate(_entrant(entry) or bot)
    if entry:
        status = "not in event" if entry.status == "disqualified" else entry.status
        _change(final, replace(entry, status=status, why=None))


def _entrant(entry: ClassEntry | None) -> str | None:
    return entry.entrant if entry else None


def _entry_of(event: StoredEvent, bot: str) -> ClassEntry | None:
    entries = read_class(event.database, event.id).entries
    return next((entry for entry in entries if entry.bot == bot), None)


def _change(event: StoredEvent, entry: ClassEntry) -> None:
    whole = read_class(event.database, event.id)
    entries = [entry if one.number == entry.number else one for one in whole.entries]
    store_class(event.database, event.id, whole._replace(entries=entries))
