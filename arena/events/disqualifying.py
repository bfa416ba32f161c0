"""Disqualify a bot, or put it back. On a server's ladder, that can hold for a milestone too."""

from msgspec.structs import replace

from arena.records import FINAL, EventKind
from arena.store.event_class import ClassEntry, read_class, store_class
from arena.store.events import StoredEvent, find_event
from arena.store.server_state import server_state


def disqualify(event: StoredEvent, name: str, stop: bool, why: str | None) -> None:
    with event.database.transaction():
        event.disqualify(name, stop, why)
        if run := run_that_follows(event):
            bar(run, name, stop, event.disqualified().get(name) or None)


def reinstate(event: StoredEvent, name: str) -> None:
    with event.database.transaction():
        event.reinstate(name)
        if run := run_that_follows(event):
            let_back(run, name)


def run_that_follows(event: StoredEvent) -> StoredEvent | None:
    """For a ladder, the latest milestone's event; but a published one only if it is the last."""
    if event.settings.kind is not EventKind.LADDER:
        return None
    state = server_state(event.database)
    milestones = list(state.milestones) or [FINAL]
    for milestone in reversed(milestones):
        run = state.run(milestone)
        if run.event:
            is_settled = run.published and milestone != milestones[-1]
            return None if is_settled else find_event(event.database, run.event)
    return None


def bar(run: StoredEvent, bot: str, stop: bool, why: str | None) -> None:
    """The reason is kept for the gradebook alone, since the run's site must not give it."""
    entry = _entry_of(run, bot)
    run.disqualify(_entrant(entry) or bot, stop, why=None)
    if entry:
        _change(run, replace(entry, why=why))


def let_back(run: StoredEvent, bot: str) -> None:
    entry = _entry_of(run, bot)
    run.reinstate(_entrant(entry) or bot)
    if entry:
        status = "not in event" if entry.status == "disqualified" else entry.status
        _change(run, replace(entry, status=status, why=None))


def is_barred(run: StoredEvent, bot: str) -> bool | None:
    """None if it did not play there."""
    name = _entrant(_entry_of(run, bot)) or bot
    if all(entrant.name != name for entrant in run.entrants()):
        return None
    return name in run.disqualified()


def _entrant(entry: ClassEntry | None) -> str | None:
    return entry.entrant if entry else None


def _entry_of(event: StoredEvent, bot: str) -> ClassEntry | None:
    entries = read_class(event.database, event.id).entries
    return next((entry for entry in entries if entry.bot == bot), None)


def _change(event: StoredEvent, entry: ClassEntry) -> None:
    whole = read_class(event.database, event.id)
    entries = [entry if one.number == entry.number else one for one in whole.entries]
    store_class(event.database, event.id, whole._replace(entries=entries))
