"""The steps of a home with no server."""

from contextlib import suppress
from datetime import timedelta

from doors import Refused, to_the_minute
from homes import DAYS_APART, FIRST_DEADLINE, Home


class Unserved(Home):
    """Uploads come through a course site, and each run's file has its terms."""

    def begin(self, has_roster):
        self.deadlines = {m: m.deadline for m in self.model.milestones}  # in the files
        if has_roster:
            self.join("ann", None)

    def deadline_in_file(self, m):
        return self.deadlines[m]

    def write_files(self):
        for m, deadline in self.deadlines.items():
            text = self.event_file(m, f"{{milestone: {m.name}}}")
            self.write(f"{m.name}.yaml", f"deadline: {to_the_minute(deadline)}\n{text}")

    def upload(self, person, code, place=None, is_checked=True, meanwhile=None):
        m = self.model.towards(person, self.model.now) or self.milestone(-1)
        self.import_class(m.place if place is None else place, {person: code}, 0)

    def hand_in_for(self, person, code, place, hours_ago=0):
        self.submit(person, code, place, hours_ago)

    def extend(self, person, place, days, by="admin"):
        if person in self.people:
            self.extend_in_file(self.milestone(place), person, days, by == "file, for the team")

    def move_deadline(self, place, days):
        m = self.milestone(place)
        self.deadlines[m] = FIRST_DEADLINE + timedelta(DAYS_APART * m.place + days)

    def play(self, place, is_left=False, while_made=None, while_played=None):
        m = self.milestone(place)
        if self.finish():
            return

        def make():
            for _ in range(2):  # its file may have named someone who was erased meanwhile
                with suppress(Refused):
                    return self.door.create(self.folder / f"{m.name}.yaml")
            return None

        self.write_files()
        earlier = self.runs.get(m), m.deadline, m.extensions
        m.deadline, m.extensions = self.deadlines[m], {}
        self.read_extensions(m)
        self.being_made = m
        self.make_run(m, make, while_made)
        self.being_made = None
        if self.runs.get(m) is earlier[0]:
            m.deadline = earlier[1]
            m.extensions = self.without_erased(earlier[2], m)
        if not is_left:
            self.finish(while_played)

    def finish(self, meanwhile=None):
        """Whether there was a run to finish."""
        for m, run in self.runs.items():
            if not run.is_finished:
                self.play_matches(m, lambda run=run: self.door.resume(run.name), meanwhile)
                return True
        return False

    def add_late_entries(self, place, meanwhile=None):
        """One at a time. Each reads the file's extensions again, unless its deadline has moved."""
        m = self.milestone(place)
        if self.finish() or m not in self.runs:
            return
        self.write_files()
        run = self.runs[m]
        for person in sorted(self.waiting_to_play(m)):
            if self.deadlines[m] == m.deadline:
                self.read_extensions(m)
            self.door.add(run.name, person)
            team = self.model.author(person, m)
            run.people |= {one for one in self.present if self.model.author(one, m) == team}
            if self.model.status(person, m) in ("not in event", "accepted"):
                m.played.add(self.entry(person, m))
            self.play_matches(m, lambda: self.door.resume(run.name), None)

    def only_on_a_server(self, *_):
        pass

    go_back = check = rename = restart = only_on_a_server
