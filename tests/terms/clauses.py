"""Each clause of the rule, with an edit of the product's source that breaks it."""

import inspect
import textwrap
from contextlib import contextmanager
from typing import NamedTuple

from served import Served
from unserved import Unserved

from arena.bots import storage
from arena.competition import milestone_setup
from arena.counting import deadlines, effects, order, rule
from arena.counting.deadlines import Due
from arena.counting.rule import _Rule
from arena.course import importing, roster, team_changes
from arena.parsing import moments
from arena.results import marks
from arena.store.scheduled import ScheduledEvent


class Break(NamedTuple):
    clause: str
    seed: int  # of a term that showed it, from which the search begins
    function: object
    old: str
    new: str
    kind: type = Served

    @contextmanager
    def made(self):
        """Its code is replaced in place, so that it breaks under every name that it has."""
        source, code = textwrap.dedent(inspect.getsource(self.function)), self.function.__code__
        assert self.old in source, f"{code.co_name} has changed. Break it in another way."
        edited = {}
        source = source.removeprefix("@property").replace(self.old, self.new)
        exec(source, self.function.__globals__, edited)
        self.function.__code__ = edited[code.co_name].__code__
        try:
            yield
        finally:
            self.function.__code__ = code


BREAKS = [
    Break(
        "1: a change of team leaves closed milestones",
        3,
        team_changes.follow_teams,
        "is_open(facts, milestone, database.clock())",
        "True",
    ),
    Break(
        "1: a change of team holds for open milestones",
        1,
        team_changes.follow_teams,
        "is_open(facts, milestone, database.clock())",
        "False",
    ),
    Break(
        "1: with no server, a hand-in closes a milestone",
        1,
        deadlines.is_open,
        "return all(",
        "return True or all(",
        kind=Unserved,
    ),
    Break(
        "1: the first roster holds for what is unplayed",
        9,
        team_changes.of_first_roster,
        "[None, *unplayed]",
        "[None]",
        kind=Unserved,
    ),
    Break(
        "1: a correction holds since its milestone",
        1,
        team_changes.since,
        "milestones.index(first) :",
        "milestones.index(first) + 1 :",
    ),
    Break(
        "1: hand-ins follow their senders",
        2,
        team_changes._moves,
        "first != author and not others",
        "False",
    ),
    Break(
        "1: a drop changes nobody else's row",
        1,
        roster._drop,
        "absent=(*team.absent, *gone)",
        "absent=team.absent",
    ),
    Break(
        "2: an extension is the whole team's", 1, _Rule._due, "self._members.get(author, ())", "()"
    ),
    Break(
        "2: the latest deadline holds",
        1,
        deadlines.due_for,
        "max([terms.deadline, *theirs],",
        "min([*theirs] or [terms.deadline],",
    ),
    Break("2: a deadline lasts its minute", 1, moments.read_deadline, "second=59", "second=0"),
    Break(
        "2: late days go by the wall",
        3,
        Due.lateness,
        "sent.astimezone(zone) - self.deadline.astimezone(zone)",
        "timedelta(seconds=sent.timestamp() - self.deadline.timestamp())",
    ),
    Break(
        "3: an upload is towards the first to come",
        1,
        deadlines.towards,
        "dues_of(facts, author)",
        "dues_of(facts, None)",
    ),
    Break("3: those with times go by them", 3, order.in_order, "if have_times:", "if False:"),
    Break(
        "3: only within an unbroken run",
        1,
        order.in_order,
        "groupby(taken_in,",
        "groupby(sorted(taken_in, key=lambda one: bool(one.sent)),",
        kind=Unserved,
    ),
    Break("3: each displaces the one before", 1, _Rule._displaces, "new.hash == old.hash", "True"),
    Break("3: the same code changes nothing", 2, _Rule._displaces, "new.hash == old.hash", "False"),
    Break(
        "3: an upload that was imported before changes nothing",
        3,
        importing._Taker._note_earlier_import,
        "receipt.repeats = accepted[-1]",
        "pass",
        kind=Unserved,
    ),
    Break(
        "3: one that can earn nothing displaces nothing",
        11,
        _Rule._displaces,
        "penalty >= 1",
        "penalty > 1",
    ),
    Break(
        "3: an upload after the last chance is passed over",
        13,
        _Rule._is_after_last_chance,
        "due.is_closed(due.time_of(hand_in))",
        "False",
    ),
    Break("3: the organiser's is not", 4, _Rule._is_for_milestone, " and hand_in.is_upload", ""),
    Break(
        "3: one that is put in time is taken",
        8,
        _Rule._is_for_milestone,
        "hand_in.is_named or not is_towards_a_later",
        "True",
    ),
    Break(
        "3: but displaces none that named the milestone",
        3,
        _Rule._displaces,
        "old.is_named",
        "False",
    ),
    Break(
        "3: the active version is carried",
        1,
        _Rule._active_at_deadline,
        "if not hand_in:",
        "if True:",
    ),
    Break(
        "3: only once the deadline has passed",
        1,
        _Rule._active_at_deadline,
        "not due.has_passed(self._now)",
        "False",
    ),
    Break(
        "3: it is the one that was active then",
        1,
        _Rule._active_at_deadline,
        "if not (due.has_passed",
        "if True or (due.has_passed",
    ),
    Break("3: which is that of the latest milestone", 2, order.active, "place >= latest", "True"),
    Break(
        "3: a member keeps what counted before",
        4,
        _Rule._row,
        "if author != person else []",
        "if False else []",
    ),
    Break(
        "3: whoever hands in is told", 3, effects.effect_of, "if after.lateness.days:", "if False:"
    ),
    Break("4: disqualified", 7, _Rule._row, "if disqualification:", "if False:"),
    Break("4: disqualified from then on", 10, _Rule._disqualification, "one.onward", "False"),
    Break("4: withdrawn", 22, _Rule._status, "self._was_withdrawn_unplayed(counting)", "False"),
    Break("4: unclear, by namesakes", 1, _Rule._doubt, "*nobodys", "*()", kind=Unserved),
    Break(
        "4: unclear, by members' code in one download",
        5,
        _Rule._doubt,
        "if one.is_unclear",
        "if False",
        kind=Unserved,
    ),
    Break(
        "4: unclear, by members' code once corrected",
        2,
        _Rule._doubt,
        "if choice.rivals:",
        "if False:",
        kind=Unserved,
    ),
    Break(
        "4: accepted only if the very code has played",
        1,
        rule._entrants_of,
        "} | own",
        "} | {p: e for p, h in counting.items() for e in run.played if e.bot == h.bot} | own",
    ),
    Break(
        "4: a late entry is offered at once",
        3,
        ScheduledEvent.late_entries,
        "if row.can_play",
        "if not row.due.is_extended and row.can_play",
    ),
    Break(
        "4: code that is gone is not offered",
        11,
        rule.Row.can_play.fget,
        " and not self.hand_in.is_gone",
        "",
    ),
    Break("4: not due", 1, _Rule._status, "not due.has_passed(self._now)", "False"),
    Break("4: refused", 1, _Rule._status, "if hand_ins else", "if False else"),
    Break("4: no entry earns 0", 1, marks.mark, '"no entry", ', ""),
    Break("4: the rest have no mark", 1, marks.mark, 'if status != "accepted":', "if False:"),
    Break("4: lateness costs", 3, marks.mark, "1 - penalty", "1"),
    Break(
        "5: code that has played keeps its result",
        0,
        rule._entrants_of,
        "if one.hash in free",
        "if False",
    ),
    Break(
        "5: new code gets cards that nobody has seen",
        3,
        ScheduledEvent.deck_for,
        'self.run_fact("decks_seen")',
        "0",
    ),
    Break(
        "6: code that counts is kept",
        2,
        storage.make_room,
        "dropped = []",
        "dropped, likely, needed = [], (), {one.program.hash for one in versions if one.id == new}",
    ),
    Break(
        "6: other code is kept while there is room",
        1,
        storage.make_room,
        "limit_mb << 20",
        "limit_mb << 19",
    ),
    Break(
        "a renamed milestone keeps its facts",
        90,
        milestone_setup._follow_names,
        "known[successor.name] = milestone",
        "stored.merge(milestone, stored.add(successor.name))",
    ),
]
