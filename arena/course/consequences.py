"""Whose hand-in or mark a correction changes, and asking before it does."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.counting.effects import changes_between, if_accepted, which
from arena.counting.facts import Facts
from arena.counting.rule import Row, what_counts
from arena.store.authors import Authors
from arena.store.database import Database
from arena.store.events import scheduled_event
from arena.store.facts import read_facts
from arena.store.hand_ins import HandIns
from arena.store.runs import runs_of
from arena.wording import some


class _State(NamedTuple):
    rows: dict[tuple[str, int], Row]  # by milestone and person
    dropped: set[int]
    left_out: set[tuple[str, str]]  # a milestone's title, and a bot that others are measured by


@dataclass
class Question:
    """What a correction has to tell, besides what it does to what counts."""

    notes: list[str] = field(default_factory=list)
    is_always_asked: bool = False


class Unconfirmed(Exception):
    """Nothing was done. To have it done, agree to this one's `digest`."""

    def __init__(self, notes: Sequence[str], changes: Sequence[str]) -> None:
        self.notes = [note for note in notes if note not in changes]
        self.changes = changes
        self.digest = hashlib.sha256(ascii((notes, changes)).encode()).hexdigest()[:32]


@contextmanager
def asking_first(database: Database, agreed: str) -> Iterator[Question]:
    """A transaction that is undone if it changes what counts, unless just that was agreed to."""
    question = Question()
    with database.transaction():
        with consequences(database) as changes:
            yield question
        asked = Unconfirmed(question.notes, changes)
        if (changes or question.is_always_asked or agreed) and agreed != asked.digest:
            raise asked


@contextmanager
def consequences(database: Database) -> Iterator[list[str]]:
    """A transaction. Once it ends, the list has a sentence for each change to what counts.

    A hand-in that is made within it is taken to pass its check.
    """
    said = list[str]()
    with database.transaction():
        now = database.clock()
        last = HandIns(database).last_number()
        before = _state(database, read_facts(database), now)
        yield said
        facts = read_facts(database)
        for hand_in in [one for own in facts.hand_ins.values() for one in own]:
            if hand_in.number > last and hand_in.is_waiting:
                facts = if_accepted(facts, hand_in)
        said += _sentences(before, _state(database, facts, now), facts)


def _sentences(before: _State, after: _State, facts: Facts) -> Iterator[str]:
    people = defaultdict[tuple[str, str], list[str]](list)
    for key, row in after.rows.items():
        changes = list(changes_between(before.rows[key], row)) if key in before.rows else []
        if row.can_play and row.person in before.dropped ^ after.dropped:
            will = "will not" if row.person in after.dropped else "can again"
            changes.append(f"{which(row.hand_in)} {will} be played for them")
        if changes:
            people[row.due.milestone.title, "; ".join(changes)].append(facts.people[row.person])
    for (title, change), whose in people.items():
        yield f"In {title}, for {some(whose, 20)}: {change}."
    for title, bot in sorted(before.left_out ^ after.left_out):
        how = "without" if (title, bot) in after.left_out else "with"
        yield f"In {title}, the others are rated {how} {bot}, which can change any rank or mark."


def _state(database: Database, facts: Facts, now: float) -> _State:
    """As in the run that the server shows, or else the latest that each person is graded in."""
    state = _State({}, {one.number for one in Authors(database).all() if one.dropped}, set())
    for milestone in facts.milestones:
        rows = what_counts(facts, milestone, now)
        runs = [milestone.run] if milestone.run else runs_of(database, milestone.name)
        for event in filter(None, (scheduled_event(database, run) for run in reversed(runs))):
            for member, row in event.run_class().rows(facts, now):
                if member.place != "other section" and row.due.milestone.id == milestone.id:
                    rows[row.person] = row
            baselines = {one.name for one in event.settings.baselines}
            for bot in event.disqualified():
                if bot in baselines or not event.settings.is_benchmark:
                    state.left_out.add((milestone.title, bot))
        state.rows.update({(milestone.name, person): row for person, row in rows.items()})
    return state
