"""Tell the organiser, once, of each mark that an upgrade has changed."""

from collections.abc import Iterator

from arena.course.class_results import class_results
from arena.errors import NotFound
from arena.records import Notice
from arena.results.marks import mark
from arena.store.actions import Actions, Actor
from arena.store.authors import Author
from arena.store.database import Database
from arena.store.events import event_with_id


def report_changed_marks(database: Database, notice: Notice) -> None:
    """And log them."""
    with database.transaction():
        runs = database.rows("SELECT DISTINCT run FROM grades_before_upgrade ORDER BY run")
        changes = [change for (run,) in runs for change in _changes(database, run)]
        for person, change in changes:
            what = "changed the grade of {}"
            Actions(database).add(Actor("the upgrade"), what, person.name, person.number, change)
        database.rows("DELETE FROM grades_before_upgrade")
    if changes:
        lines = (f"  {person.name} (id {person.id}): {change}" for person, change in changes)
        notice("\n".join(["The upgrade has changed these grades:", *lines]))


def _changes(database: Database, run: int) -> Iterator[tuple[Author, str]]:
    event = event_with_id(database, run)
    names = {row.id: name for name, row in event.entrant_rows().items()}
    query = "SELECT person, status, entrant, penalty FROM grades_before_upgrade WHERE run = ?"
    before = {person: rest for person, *rest in database.rows(query, run)}
    try:
        found = class_results(event)
    except NotFound:
        return
    for result in found.results:
        if result.person.number not in before:
            continue
        status, entrant, penalty = before[result.person.number]
        verdicts = found.judge.verdicts(names.get(entrant, ""))
        old = mark(status, verdicts, event.settings.baselines, penalty)
        if status == "accepted" and not found.standings.finished:
            old = None
        if (status, old) != (result.counts.status, result.mark):
            was, now = _words(status, old), _words(result.counts.status, result.mark)
            yield result.person, f"In {event.name}, it was {was}, and is {now}."


def _words(status: str, mark: float | None) -> str:
    return f"{'no mark' if mark is None else f'{mark:g}'} ({status})"
