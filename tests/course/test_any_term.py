"""With real commands: only a hand-in changes a grade, and nobody is graded on another's code."""

import tempfile
from itertools import count
from pathlib import Path

import pytest
from classes import bot
from courses import Course
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

pytestmark = pytest.mark.slow
# The first two stay in their teams, so that it is plain which team is which.
FOUNDERS = {"1": "A", "2": "B"}
IDS = [*FOUNDERS, "3", "4", "5"]
ANYONE = st.sampled_from(IDS)
MOVERS = st.sampled_from(IDS[2:])
MILESTONES = st.sampled_from(["m1", "m2"])


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.course = Course(Path(self.folder.name))
        self.numbers = count(1)
        self.names = {id: f"Student {letter}" for id, letter in zip(IDS, "VWXYZ", strict=True)}
        self.team_names = {"A": "Reds", "B": "Blues"}
        self.teams = FOUNDERS | {"3": "A"}
        self.present = set(IDS)
        self.last = {}  # the mark in the last hand-in, by team or person and milestone
        self.teams_for = {}  # by milestone, as they were at its first hand-in
        self.downloads = []
        self.milestones = {}  # by event
        self.books = {}

    def teardown(self):
        self.folder.cleanup()

    def load_roster(self):
        rows = (
            f"{id},{self.names[id]},{self.team_names.get(self.teams.get(id), '')}"
            for id in sorted(self.present)
        )
        self.course.roster(*rows, flags=["--replace"])

    def new_mark(self, id, milestone):
        mark = f"code {next(self.numbers)}"
        self.last[self.author(id, milestone), milestone] = mark
        return mark

    def author(self, id, milestone):
        return self.teams_for.get(milestone, self.teams).get(id, id)

    def handed_in(self, milestone):
        self.teams_for.setdefault(milestone, dict(self.teams))
        for event, its_milestone in self.milestones.items():
            if its_milestone == milestone:
                self.books[event] = self.grades(event)

    def grades(self, event):
        labels = ("name", "team", "bot", "public_name")
        return {
            id: {key: value for key, value in row.items() if key not in labels}
            for id, row in self.course.book(event).items()
        }

    @initialize()
    def begin(self):
        self.load_roster()
        self.import_download(IDS[1:], "m1")
        self.run_event("m1")

    @rule(id=ANYONE, other=ANYONE, takes_their_name=st.booleans())
    def rename_person(self, id, other, takes_their_name):
        self.names[id] = self.names[other] if takes_their_name else f"Name {next(self.numbers)}"
        self.load_roster()

    @rule(team=st.sampled_from("AB"), swaps=st.booleans())
    def rename_team(self, team, swaps):
        if swaps:
            self.team_names = {"A": self.team_names["B"], "B": self.team_names["A"]}
        else:
            self.team_names[team] = f"Team {next(self.numbers)}"
        self.load_roster()

    @rule(id=MOVERS, team=st.sampled_from(["A", "B", None]))
    def move(self, id, team):
        if id not in self.present:
            return
        self.teams.pop(id, None)
        if team:
            self.teams[id] = team
        self.load_roster()

    @rule(id=MOVERS)
    def drop_or_bring_back(self, id):
        self.present ^= {id}
        self.load_roster()

    @rule(id=ANYONE, milestone=MILESTONES)
    def submit(self, id, milestone):
        is_present = id in self.present
        source = bot(self.new_mark(id, milestone) if is_present else "from one who has left")
        flags = ("--for", id, "--milestone", milestone)
        self.course.hand_in(source, *flags, status=0 if is_present else 2)
        if is_present:
            self.handed_in(milestone)

    @rule(ids=st.lists(ANYONE, min_size=1, max_size=3), milestone=MILESTONES)
    def import_download(self, ids, milestone):
        senders = {self.author(id, milestone): id for id in ["2", *ids] if id in self.present}
        marks = {id: self.new_mark(id, milestone) for id in senders.values()}
        self.downloads.append((milestone, marks))
        self.course.import_marks(milestone, marks)
        self.handed_in(milestone)

    @rule(data=st.data())
    def import_again(self, data):
        milestone, marks = data.draw(st.sampled_from(self.downloads))
        self.course.import_marks(milestone, marks)

    @precondition(lambda self: len(self.books) < 3)
    @rule(milestone=MILESTONES)
    def run_event(self, milestone):
        if not any((owner, milestone) in self.last for owner in "AB"):
            return
        event = f"event-{len(self.books)}"
        self.course.benchmark(event, f"{{milestone: {milestone}}}")
        self.books[event] = self.grades(event)
        self.milestones[event] = milestone
        assert self.books[event].keys() == self.present
        played = self.course.played(event)
        for id in self.present:
            assert played.get(id) == self.last.get((self.author(id, milestone), milestone)), id

    @invariant()
    def old_grades_stay(self):
        assert {event: self.grades(event) for event in self.books} == self.books


TestTerm = Term.TestCase
# A step takes real matches, so to shrink a failure would take minutes.
TestTerm.settings = settings(max_examples=15, stateful_step_count=14, phases=[Phase.generate])
