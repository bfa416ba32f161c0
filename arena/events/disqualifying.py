"""Disqualify a bot, or put it back.

From a milestone, it is the people whose bot it was that are disqualified, so that it holds through
late entries, new runs and changes of team. Anywhere else it is the entrant.
"""

from arena.counting.entrants import people_of
from arena.counting.facts import Disqualification, Milestone
from arena.counting.rule import Row, what_counts
from arena.store.authors import Author, Authors
from arena.store.database import Database
from arena.store.events import scheduled_event
from arena.store.facts import read_facts_of
from arena.store.ladder import Ladder
from arena.store.match_log import MatchLog
from arena.store.milestones import Milestones
from arena.store.scheduled import ScheduledEvent


def disqualify(event: MatchLog, name: str, stop: bool, why: str | None) -> None:
    """Doing it again keeps an earlier stop, and an earlier reason unless there is a new one."""
    database = event.database
    with database.transaction():
        old = event.entrant_rows().get(name)
        why = why or event.disqualified().get(name) or None
        if stop and not (old and old.stopped):
            event.change_entrant(name, stopped=database.now())
        if rows := _graded_on(event, name):
            for row in rows:
                cause = Disqualification(row.person, row.due.milestone.name, False, why, True)
                Milestones(database).disqualify(cause, None)
            return
        event.change_entrant(name, disqualified=database.now(), why=why)
        if event.kind == "ladder":
            _disqualify_onward(database, name, stop, why)


def reinstate(event: MatchLog, name: str) -> None:
    database = event.database
    with database.transaction():
        for row in _graded_on(event, name):
            Milestones(database).reinstate([row.person], row.due.milestone)
        event.change_entrant(name, disqualified=None, why=None, stopped=None)
        if isinstance(event, Ladder) and event.kind == "ladder":
            Milestones(database).reinstate_bot(event.bots().get(name, 0))
            run = run_that_follows(database)
            if run and name in run.entrant_rows():
                run.change_entrant(name, disqualified=None, stopped=None)


def _graded_on(event: MatchLog, name: str) -> list[Row]:
    """The rows, for a milestone, of those whom this entrant stands for."""
    if not (isinstance(event, ScheduledEvent) and event.milestones()):
        return []
    id = event.entrant_rows()[name].id
    rows = [row for _, row in event.rows() if row.due.milestone.id]
    played = (one for one in event.run().played if one.entrant == id)
    return [row for entrant in played for row in people_of(entrant, rows)]


# On a server. The reason is for the gradebook alone, since a run's site must not give it.


def first_affected(database: Database) -> Milestone:
    """By a disqualification on the ladder: the milestone that was started last.

    One that is published is left alone, unless it is the term's last.
    """
    milestones = Milestones(database).served()
    for place, milestone in reversed(list(enumerate(milestones))):
        if run := scheduled_event(database, milestone.run):
            is_settled = run.is_published and milestone != milestones[-1]
            return milestones[place + 1] if is_settled else milestone
    return milestones[0]


def run_that_follows(database: Database) -> ScheduledEvent | None:
    return scheduled_event(database, first_affected(database).run)


def _disqualify_onward(database: Database, bot: str, stop: bool, why: str | None) -> None:
    first = first_affected(database)
    owner = Authors(database).owner_of(bot)
    if owner:
        people = {
            *(owner.members or [owner.number]),
            *(row.person for row in _rows(database, owner, first)),
        }
        for person in sorted(people):
            cause = Disqualification(person, first.name, True, why, False)
            Milestones(database).disqualify(cause, owner.bot_id)
    run = scheduled_event(database, first.run)
    if run and bot in run.entrant_rows():
        if stop:
            run.change_entrant(bot, stopped=database.now())
        if not owner:
            run.change_entrant(bot, disqualified=database.now())


def is_out_of(database: Database, bot: str, milestone: Milestone) -> bool | None:
    """None if it has nothing to do with that milestone."""
    if owner := Authors(database).owner_of(bot):
        rows = _rows(database, owner, milestone)
        return all(row.disqualification for row in rows) if rows else None
    run = scheduled_event(database, milestone.run)
    return bot in run.disqualified() if run and bot in run.entrant_rows() else None


def set_out_of(
    database: Database, bot: str, milestone: Milestone, is_out: bool, why: str | None
) -> None:
    """Of that milestone alone, whether or not it has been played."""
    stored = Milestones(database)
    owner = Authors(database).owner_of(bot)
    people = [row.person for row in _rows(database, owner, milestone)] if owner else []
    run = scheduled_event(database, milestone.run)
    if not is_out:
        stored.reinstate(people, milestone)
        if run and bot in run.entrant_rows():
            run.change_entrant(bot, disqualified=None, stopped=None)
    elif people:
        for person in people:
            stored.disqualify(Disqualification(person, milestone.name, False, why, False), None)
    elif run:
        run.change_entrant(bot, disqualified=database.now())


def _rows(database: Database, owner: Author, milestone: Milestone) -> list[Row]:
    """Of the people whose bot it is, for that milestone."""

    def is_theirs(row: Row) -> bool:
        return row.author == owner.number or bool(
            row.hand_in and row.hand_in.author == owner.number
        )

    rows = what_counts(read_facts_of(database, owner.number), milestone, database.clock()).values()
    return list(filter(is_theirs, rows))
