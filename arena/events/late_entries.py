"""Whose hand-in or deadline has changed since a milestone's event was made."""

from msgspec.structs import replace

from arena.events.class_list import ClassList
from arena.events.selection import chosen_versions
from arena.store.authors import Author, Authors
from arena.store.event_class import read_class
from arena.store.events import StoredEvent
from arena.store.extensions import Extensions
from arena.store.ladder import ladder_event
from arena.store.registry import Registry
from arena.store.server_state import server_state


def late_entries(event: StoredEvent) -> list[Author]:
    database = event.database
    terms, entries, _ = read_class(database, event.id)
    milestone = server_state(database).milestone_of(event.name) or ""
    terms = replace(terms, extensions=Extensions(database).as_terms(milestone))
    class_list = ClassList(database, terms, {})
    before = {entry.author: entry for entry in reversed(entries)}  # of each author, the first
    owners = Authors(database).owners()
    barred = ladder_event(database).disqualified()
    found = {}
    for selection in terms.selections:
        for version in chosen_versions(selection, Registry(database)):
            author = owners.get(version.name)
            if not author or version.name in barred:
                continue
            old = before.get(author.number)
            new = class_list.entry(0, author, None)
            if not old:
                is_late = True
            elif old.entrant and old.hash == new.hash:
                is_late = old.due != new.due
            else:
                is_late = old.hand_ins != new.hand_ins
            if is_late:
                found[author.number] = author
    return list(found.values())
