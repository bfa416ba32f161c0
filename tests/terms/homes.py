"""What can happen in a home. Each step is done to the product, and noted in the model's facts.

A step that does not apply does nothing, so that any list of steps is a term.
"""

import json
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from doors import Refused, Seen, to_the_minute
from downloads import Importing
from model import HandIn, Milestone, Model, active, end_of, mark
from stand_in import BASELINES, FOUNDERS, NAMESAKES, PEOPLE, SOURCES, WORTH

ZONE = ZoneInfo("America/New_York")
FIRST_DEADLINE = datetime(2027, 3, 13, 20, 0, tzinfo=ZONE)  # the clocks change that night
DAYS_APART = 5
LAST_DUE = "last due"  # in place of a milestone's place
BENCHMARK = "format: benchmark\ncycles: 5\nduplicate: false\n"


@dataclass
class Run:
    name: str
    people: set  # of its class
    is_finished: bool = False
    is_published: bool = False
    cards: dict = field(default_factory=dict)  # by code
    cards_seen: set = field(default_factory=set)


class Home(Importing):
    """All that is alike with a server and without."""

    is_served = False

    def __init__(self, door, folder, milestones=2, per_day=0.1, late_days=3, has_roster=True):
        """`late_days` is until when it takes late uploads."""
        now = FIRST_DEADLINE - timedelta(days=2)
        self.model = Model(self.is_served, now, [], NAMESAKES)
        for place in range(milestones):
            deadline = FIRST_DEADLINE + timedelta(DAYS_APART * place)
            late_until = deadline + timedelta(late_days) if late_days else None
            self.model.milestones.append(
                Milestone(place, f"m{place + 1}", deadline, late_until, per_day)
            )
        folder.mkdir()
        self.folder = folder
        self.door = door(folder, lambda: self.model.now.timestamp())
        self.people, self.dropped, self.erased = set(), set(), set()
        self.teams = {}  # today's, by person
        self.disbanded = set()
        self.heirs = {}  # the team of each erased person and milestone
        self.has_roster = False
        self.known = set()  # the milestones that the home has heard of
        self.runs = {}  # the latest of each milestone
        self.file_extensions = {m: {} for m in self.model.milestones}
        self.downloads = []
        self.gone = set()  # each author and code
        self.numbers = count(1000)
        self.looked_at, self.shown = None, {}
        self.begin(has_roster)

    def take(self, step):
        name, *details = step
        getattr(self, name)(*details)
        self.compare()

    def milestone(self, place):
        if place == LAST_DUE:
            place = max(0, sum(m.deadline < self.model.now for m in self.model.milestones) - 1)
        return self.model.milestones[place % len(self.model.milestones)]

    @property
    def present(self):
        return self.people - self.dropped

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    @contextmanager
    def interrupted_by(self, step):
        """It is taken as the first match within begins, if any does."""
        failures = []

        def take():
            try:
                self.take(step)
            except Exception as error:  # which the product would take for its own trouble
                failures.append(error)

        self.door.pool.meanwhile = take if step else None
        try:
            yield
        finally:
            self.door.pool.meanwhile = None
            if failures:
                raise failures[0]

    # The clock

    def wait(self, minutes):
        moment = self.model.now.timestamp() + 60 * minutes
        self.model.now = datetime.fromtimestamp(moment, ZONE)

    def wait_for_deadline(self, seconds_after):
        times = (m.deadline + timedelta(seconds=seconds_after) for m in self.model.milestones)
        self.model.now = next((time for time in times if time > self.model.now), self.model.now)

    # People and teams

    def load_roster(self, since=None):
        names = dict.fromkeys(NAMESAKES, "Sam Lee")
        rows = (f"{p},{names.get(p, p)},{self.teams.get(p, '')}" for p in sorted(self.present))
        self.door.load_roster(self.write("class.csv", "\n".join(["id,name,team", *rows])), since)
        self.has_roster = True

    def join(self, person, team, since=None, on_page=False):
        """With no team, they leave theirs. A founder who leaves takes everyone with them."""
        if person in self.erased | self.dropped or team in self.disbanded:
            return
        first = None if since is None else self.milestone(since)
        if first and first not in self.known:
            return
        moves = self._moves(person, team)
        on_page &= self.model.is_served and person in self.people and len(moves) == 1
        moves = {one: to for one, to in moves.items() if to != self.teams.get(one)}
        self.people |= {person} if self.has_roster else {person, *PEOPLE[:-1]} - self.erased
        self.teams = {one: to for one, to in (self.teams | moves).items() if to}
        corrected = self.model.milestones[first.place :] if first else []
        if not (self.has_roster or first):
            corrected = [m for m in self.model.milestones if m not in self.runs]
        for m in self.model.milestones:
            if m in corrected:
                self._correct_teams(m, {person} if on_page else self.present)
            elif self.model.is_open(m):
                self._change_teams(m, moves)
        if on_page:
            self.door.set_team(person, self.teams.get(person, ""), first and first.name)
        else:
            self.load_roster(first and first.name)

    def _moves(self, person, team):
        own = next((name for name, founder in FOUNDERS.items() if founder == person), None)
        if not own:
            is_new = team and team not in self.teams.values()
            return {person: team} | ({FOUNDERS[team]: team} if is_new else {})
        members = {one for one in self.teams if self.teams[one] == own}
        are_founded = {*self.teams.values(), *self.disbanded} == FOUNDERS.keys()
        if team or not are_founded or members & self.dropped:
            return {person: self.teams.get(person)}
        self.disbanded.add(own)
        return dict.fromkeys([person, *members])

    def _change_teams(self, m, people):
        for person in people:
            for h in self.model.hand_ins:
                if h.milestone is m and person in m.teams and h.author == m.teams[person]:
                    h.left_by.add(person)
            m.teams.pop(person, None)
            if person in self.teams:
                m.teams[person] = self.teams[person]

    def _correct_teams(self, m, people):
        self._change_teams(m, people)
        for h in self.model.hand_ins:
            if h.milestone is m:
                h.left_by -= people
                if h.sender in people and h.author != self.model.author(h.sender, m):
                    h.author = self.model.author(h.sender, m)
                    h.left_by.clear()

    def drop(self, person, on_page=False):
        """Or bring them back."""
        if self.has_roster and person in self.people - {*FOUNDERS.values()}:
            self.dropped ^= {person}
            if on_page and self.model.is_served:
                self.door.set_dropped(person, person in self.dropped)
            else:
                self.load_roster()

    def erase(self, person):
        if person not in self.people - {*FOUNDERS.values()}:
            return
        try:
            self.door.erase(person)
        except Refused:
            assert self.is_playing, "only an event that is being played holds up an erasure"
            return
        model = self.model
        self.erased.add(person)
        self.people.remove(person)
        self.teams.pop(person, None)
        theirs = (person,) if self.people & {*NAMESAKES} else (person, None)
        model.hand_ins = [h for h in model.hand_ins if h.author not in theirs]
        for m in model.milestones:
            self.heirs[person, m] = m.teams.pop(person, None)
            m.extensions = self.without_erased(m.extensions, m, m is not self.being_made)
            m.played = {one for one in m.played if one[0] != person}
            self.file_extensions[m].pop(person, None)
            if m in self.runs:  # nothing is kept by which their code could be known again
                self.forget_cards(m)
        self.write_files()

    def without_erased(self, extensions, m, is_inherited=True):
        kept = {}
        for (who, by), at in extensions.items():
            if who not in self.erased:
                kept[who, by] = at
            elif is_inherited and self.heirs[who, m]:
                kept[self.heirs[who, m], f"erased {who}, {by}"] = at
        return kept

    # What the organiser takes in

    def note(self, person, m, code, sent, verdict=None, **more):
        verdict = verdict or ("refused" if code == "broken" else "accepted")
        author = person and self.model.author(person, m)
        hand_in = HandIn(person, author, m, code, sent, verdict, self.model.now, **more)
        self.model.hand_ins.append(hand_in)
        self.known.add(m)
        return hand_in

    def ago(self, hours):
        return datetime.fromtimestamp(self.model.now.timestamp() - 3600 * hours, ZONE)

    def submit(self, person, code, place, hours_ago=0, meanwhile=None):
        """On a server, it need name no milestone."""
        if person not in self.present:
            return
        model, sent = self.model, self.ago(hours_ago)
        named = None if place is None and model.is_served else self.milestone(place or 0)
        with self.interrupted_by(meanwhile):
            file = self.write("bot.py", SOURCES[code])
            self.door.submit(file, person, named and named.name, sent)
        if person in self.people:
            m = named or model.towards(person, sent) or model.milestones[-1]
            hand_in = self.note(person, m, code, sent, is_named=bool(named))
            theirs = model.of_author(person, m)
            is_new = [h.code for h in theirs if h.verdict == "accepted"].count(code) == 1
            if is_new and hand_in is active(theirs) and self.is_there(hand_in.author):
                model.withdrawn.discard(hand_in.author)

    # Taking a bot out

    def is_there(self, author):
        return author in self.present or author in self.teams.values()

    def withdraw(self, person, place):
        """Or bring it back."""
        best = self.model.counts(person, self.milestone(place))
        if person in self.people and best and self.is_there(best.author):
            self.door.withdraw(best.author, undo=best.author in self.model.withdrawn)
            self.model.withdrawn ^= {best.author}

    def disqualify(self, person, place, where="event"):
        """The entrant that counts for them. Or put it back."""
        model, m = self.model, self.milestone(place)
        entry = self.entry(person, m)
        if entry in m.played and m is not self.being_made and person in self.rows_of(m):
            people = [one for one in self.rows_of(m) if self.entry(one, m) == entry]
            undo = model.status(person, m) == "disqualified"
            name = self.runs[m].name
            self.door.disqualify(name, self.door.entrant(name, *entry), undo)
            self.set_out(people, m, not undo)

    def set_out(self, people, m, is_out):
        out = self.model.disqualified
        if is_out:
            out |= {(person, m, None) for person in people}
        else:
            out -= {one for one in out if one[0] in people and one[1] is m}

    # Runs

    is_playing = False
    being_made = None  # a milestone whose terms, in the model, are already its next run's

    def entry(self, person, m):
        best = self.model.counts(person, m)
        return best and (best.author, best.code)

    def rows_of(self, m):
        """Someone who came after the run has a row only once they need one."""
        model = self.model
        return self.runs[m].people & self.people | {
            person
            for person in self.present
            if model.counts(person, m)
            or any(model.is_for(h, person, m) for h in model.of_author(person, m))
            or model.due(person, m) > end_of(m.deadline)
        }

    def waiting_to_play(self, m):
        """By person."""
        waiting = (one for one in self.present if self.model.status(one, m) == "not in event")
        entries = {person: self.entry(person, m) for person in waiting}
        return {one: entry for one, entry in entries.items() if entry and entry not in self.gone}

    def field_of(self, m):
        played, m.played = m.played, set()
        entries = set(self.waiting_to_play(m).values())
        m.played = played
        return entries

    def make_run(self, m, make, meanwhile):
        """`make` gives the event's name, if there is one. An erasure makes it choose again."""
        entries, erased = self.field_of(m), len(self.erased)
        with self.interrupted_by(meanwhile):
            name = make()
        if len(self.erased) > erased:
            entries = self.field_of(m)
        assert bool(name) == bool(entries), f"the run is {name}, and should have {entries}"
        if name:
            m.played = entries
            self.runs[m] = Run(name, self.present)

    def forget_cards(self, m):
        """Of code that is no longer in its run."""
        run = self.runs[m]
        run.cards = {code: run.cards[code] for _, code in m.played if code in run.cards}

    def play_matches(self, m, play, meanwhile):
        run, dealt = self.runs[m], self.door.pool.dealt
        self.forget_cards(m)
        seen = set(run.cards_seen)
        self.is_playing = True
        with self.interrupted_by(meanwhile):
            play()
        self.is_playing, run.is_finished = False, True
        for code in {code for code, _ in dealt}:
            cards = {secret for one, secret in dealt if one == code}
            assert code in run.cards or not cards & seen, f"{code} got cards that have been seen"
            assert cards == run.cards.setdefault(code, cards), f"{code} got other cards"
        dealt.clear()

    def show_cards(self, place):
        run = self.runs.get(self.milestone(place))
        if run and run.is_finished:
            self.door.show_cards(run.name)
            run.cards_seen.update(*run.cards.values())

    def extend_in_file(self, m, person, days, whole_team):
        who = self.teams.get(person, person) if whole_team else person
        if days:
            self.file_extensions[m][who] = self.deadline_in_file(m) + timedelta(days)
        else:
            self.file_extensions[m].pop(who, None)

    def extensions_in_file(self, m):
        deadline = self.deadline_in_file(m)
        return {who: at for who, at in self.file_extensions[m].items() if at > deadline}

    def event_file(self, m, bots):
        given = {who: to_the_minute(at) for who, at in self.extensions_in_file(m).items()}
        extensions = f"extensions: {json.dumps(given)}\n" if given else ""
        return f"{BENCHMARK}late_per_day: {m.per_day}\n{extensions}bots:\n  - {bots}{BASELINES}"

    def read_extensions(self, m):
        m.extensions = {key: at for key, at in m.extensions.items() if key[1] != "file"}
        m.extensions |= {(who, "file"): at for who, at in self.extensions_in_file(m).items()}

    # The product against the model

    def expected(self, person, m):
        model = self.model
        status, best = model.status(person, m), model.counts(person, m)
        days = model.days_late(best, person, m) if best else 0
        penalty = min(1, round(days * m.per_day, 4))
        is_playing = status == "accepted" and not self.runs[m].is_finished
        earned = None if is_playing else mark(status, best and WORTH[best.code], penalty)
        row = Seen(status, due=model.due(person, m), mark=earned)
        if status in ("unclear", "disqualified", "withdrawn") and model.is_unclear(person, m):
            return row
        if not best:
            return row._replace(code=None)
        return row._replace(code=best.code, is_late=days > 0, penalty=penalty, sent=best.sent)

    def look(self, page, name):
        """What the product shows is asked again whenever its store or its clock has moved."""
        moment = self.door.writes(), self.model.now
        if moment != self.looked_at:
            self.looked_at, self.shown = moment, {}
        if (page, name) not in self.shown:
            self.shown[page, name] = page(name)
        return self.shown[page, name]

    def compare(self):
        for m, run in self.runs.items():
            if m is self.being_made:
                continue
            book = self.look(self.door.gradebook, run.name)
            assert book.keys() == self.rows_of(m), f"{m.name}: {set(book)} != {self.rows_of(m)}"
            for person, seen in book.items():
                agree(seen, self.expected(person, m), f"the gradebook of {m.name}, for {person}")


def agree(seen, expected, where):
    if isinstance(seen.sent, str):
        seen = seen._replace(sent=datetime.fromisoformat(seen.sent))
    for name, found, right in zip(Seen._fields, seen, expected, strict=True):
        is_alike = found is ... or right is ... or found == right
        assert is_alike, f"{where}: {name} is {found}, and should be {right}"
