"""At each author's deadline, record their active version as their hand-in for that milestone.

It goes by when each version was sent, so a server that was down at the time records the same.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from arena.competition.deadlines import Deadlines, Due
from arena.competition.worker.duty import LOOK, Tools
from arena.events.late_entries import late_entries
from arena.events.spec import Milestone
from arena.store.actions import Actions
from arena.store.authors import Authors
from arena.store.database import Database
from arena.store.events import find_event
from arena.store.extensions import Extensions
from arena.store.hand_ins import HandIn, HandIns, last_accepted
from arena.store.registry import BotVersion, Registry
from arena.store.server_state import server_state


class Closing:
    job = "record the hand-ins at a deadline"

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._database = tools.open_database()
        self._seen: object = None  # all that the last look rested on

    def step(self) -> float:
        database = self._database
        milestones = self._tools.spec.server.all_milestones
        deadlines = Deadlines(milestones, Extensions(database).all())
        now = database.clock()
        passed = [
            (milestone, when)
            for milestone in milestones
            for when in (milestone.deadline, *deadlines.extensions(milestone).values())
            if when and when.timestamp() < now
        ]
        runs = server_state(database).runs
        facts = (passed, runs, HandIns(database).last_number(), Actions(database).last_number())
        if facts == self._seen:
            return 2 * LOOK
        record_hand_ins(database, deadlines, list(dict(passed)))
        late = {
            milestone: [author.name for author in late_entries(find_event(database, run.event))]
            for milestone, run in runs.items()
            if run.event
        }
        self._tools.reporter.change(late_entries=late)
        self._seen = facts
        return 8 * LOOK


def record_hand_ins(
    database: Database, deadlines: Deadlines, milestones: Sequence[Milestone]
) -> None:
    """For each author whose time is up. A milestone with no deadline ends now."""
    if not milestones:
        return
    stored = HandIns(database)
    with database.transaction():
        now = database.clock()
        hand_ins = stored.by_author()
        versions = defaultdict[str, list[BotVersion]](list)
        for version in Registry(database).versions():
            versions[version.name].append(version)
        for author in Authors(database).all():
            for milestone in milestones:
                due = deadlines.due(milestone, author)
                if author.has_left or (due.deadline and not due.has_passed(now)):
                    continue
                is_last = milestone == deadlines.milestones[-1]
                own = hand_ins[author.number]
                for new in _missing(due, is_last, versions[author.bot], own):
                    stored.add(
                        replace(
                            new, author=author.number, milestone=milestone.name, route="deadline"
                        )
                    )


def _missing(
    due: Due, is_last: bool, versions: Sequence[BotVersion], hand_ins: Sequence[HandIn]
) -> Iterator[HandIn]:
    """Of one author's active version and their last refusal, whatever is not yet recorded."""

    def counts(hand_in: HandIn) -> bool:
        # After the last deadline, only the organiser can bring a version that names no milestone.
        is_organisers = hand_in.route in ("submit", "import", "") and not hand_in.milestone
        return not due.has_passed(_time(hand_in)) or (is_last and is_organisers)

    milestone = due.milestone.name
    sent = [one for one in hand_ins if one.route != "deadline"]
    active = next(filter(counts, reversed(_bringing(versions, sent))), None)
    recorded = last_accepted(hand_ins, milestone)
    named = last_accepted(sent, milestone)
    if named and (not active or named.number >= active.number):
        active = named  # one that was meant for this milestone, and came later
    if active and not (recorded and recorded.version == active.version):
        yield active

    last = next(filter(counts, reversed(sent)), None)
    if last and not last.is_accepted and not last.milestone:
        copies = ((one.sent, one.reason) for one in hand_ins if one.milestone == milestone)
        if (last.sent, last.reason) not in copies:
            yield last


def _bringing(versions: Sequence[BotVersion], sent: Sequence[HandIn]) -> list[HandIn]:
    """For each version that was ever active, the hand-in that brought it; or else a stand-in."""
    first = {(one.bot, one.version): one for one in reversed(sent)}
    return [
        first.get((one.name, one.version))
        or HandIn(sent=one.submitted, bot=one.name, version=one.version, hash=one.program.hash)
        for one in versions
        if one.behind is None
    ]


def _time(hand_in: HandIn) -> float:
    """When it was sent; or, where that has no zone, when it was taken in."""
    sent = datetime.fromisoformat(hand_in.sent) if hand_in.sent else None
    return (sent if sent and sent.tzinfo else datetime.fromisoformat(hand_in.received)).timestamp()
