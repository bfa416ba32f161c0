"""The steps of a home that is served."""

import json
from contextlib import contextmanager
from datetime import timedelta

from doors import Refused, to_the_minute
from homes import DAYS_APART, FIRST_DEADLINE, Home, agree
from model import active
from stand_in import BIG_THAT_FIT


class Served(Home):
    """Commands work here too."""

    is_served = True

    def begin(self, has_roster):
        self.known = set(self.model.milestones)
        self.former_names = {}
        self.uploads = {}  # the hand-ins that wait for their checks, by the upload's number
        self.off_the_ladder = set()
        self.turn = 0
        self.restart()
        self.join("ann", None)

    # The server's file

    def deadline_in_file(self, m):
        return m.deadline

    def write_files(self):
        listed = []
        for m in self.model.milestones:
            self.write(f"{m.place}.yaml", self.event_file(m, "submitted"))
            one = {
                "name": m.name,
                "deadline": to_the_minute(m.deadline),
                "event": f"{m.place}.yaml",
            }
            one |= {"late_until": to_the_minute(m.late_until)} if m.late_until else {}
            listed.append(one | ({"was": self.former_names[m]} if m in self.former_names else {}))
        server = {"milestones": listed, "storage_mb": 1, "uploads_per_day": 1000}
        self.write("term.yaml", f"server: {json.dumps(server)}")

    def restart(self):
        self.write_files()
        self.door.serve(self.folder / "term.yaml")
        for m in self.model.milestones:
            self.read_extensions(m)

    def move_deadline(self, place, days):
        m = self.milestone(place)
        shift = FIRST_DEADLINE + timedelta(DAYS_APART * m.place + days) - m.deadline
        m.deadline += shift
        m.late_until = m.late_until and m.late_until + shift
        self.restart()

    def rename(self, place, how):
        m = self.milestone(place)
        self.former_names.pop(m, None)
        if how == "with was":
            self.former_names[m] = m.name
        m.name = m.name.swapcase() if how == "respelt" else f"Part {next(self.numbers)}"
        if m in self.runs:
            self.runs[m].name = m.name
        self.restart()

    def extend(self, person, place, days, by="admin"):
        """With no days, it is taken back."""
        m = self.milestone(place)
        if person not in self.people:
            return
        if by != "admin":
            self.extend_in_file(m, person, days, by == "file, for the team")
            self.restart()
        elif days:
            m.extensions[person, by] = m.deadline + timedelta(days)
            self.door.extend(person, m.name, m.extensions[person, by])
        else:
            with refused_unless(m.extensions.pop((person, by), None)):
                self.door.end_extension(person, m.name)

    # Uploads

    def upload(self, person, code, place=None, is_checked=True, meanwhile=None):
        if person not in self.present:
            return
        self.make_room_in_queue(code)
        model, now = self.model, self.model.now
        named = None if place is None else self.milestone(place)
        m = named or model.towards(person, now)
        is_taken = m and m is model.towards(person, now)
        is_taken = is_taken or (m and model.due(person, m) < now <= model.last_chance(person, m))
        with refused_unless(is_taken):
            number = self.door.upload(person, code, named.name if named else "")
            self.uploads[number] = self.note(
                person, m, code, now, "waiting", is_named=bool(named), is_upload=True
            )
        if is_checked:
            self.check(meanwhile)

    def make_room_in_queue(self, code):
        """Uploads that wait have a quota too, which is no part of the rule."""
        waiting = [code, *(h.code for h in self.uploads.values())]
        if sum("big" in one for one in waiting) > BIG_THAT_FIT:
            self.check()

    def hand_in_for(self, person, code, place, hours_ago=0):
        m, sent = self.milestone(place), self.ago(hours_ago)
        if person in self.present:
            self.make_room_in_queue(code)
            self.door.hand_in_for(person, code, m.name, sent)
            self.uploads[self.door.last_upload()] = self.note(person, m, code, sent, "waiting")

    def go_back(self, person, which):
        if person not in self.present:
            return
        versions = self.door.versions().get(self.teams.get(person, person), [])
        offered = [
            one for one in versions if not one[2] and one[1] != self.door.active_code(person)
        ]
        if offered:
            number, code, _ = offered[which % len(offered)]
            m = self.model.towards(person, self.model.now)
            with refused_unless(m):
                self.door.go_back(person, number)
                self.note(person, m, code, self.model.now, is_named=False, is_upload=True)

    def check(self, meanwhile=None):
        """All that wait."""
        while self.check_one(meanwhile):
            meanwhile = None
        assert not self.uploads

    def check_one(self, meanwhile=None):
        with self.interrupted_by(meanwhile):
            has_worked = self.door.work(self.door.checks)
        for number, h in list(self.uploads.items()):
            h.verdict = self.door.verdict(number) if h in self.model.hand_ins else "erased"
            if h.verdict != "waiting":
                del self.uploads[number]
            if h.verdict == "accepted" and h.sender in self.people:
                self.compare_remarks(h, self.door.remarks(number))
            if h.verdict in ("accepted", "refused"):
                self.compare_storage(h)
        return has_worked

    def compare_remarks(self, h, told):
        model, where = self.model, (h.sender, h.milestone)
        h.verdict = "waiting"
        before, was_unclear = model.counts(*where), model.is_unclear(*where)
        h.verdict = "accepted"
        after = model.counts(*where)
        if model.author(*where) == h.author and not was_unclear:
            is_to_be_told = {
                "late, which costs": after is h and model.days_late(h, *where) > 0,
                "It replaces": after is h and before and before.code != h.code,
                "does not count": not after or after.code != h.code,
            }
            for words, is_due in is_to_be_told.items():
                assert (words in told) == bool(is_due), f'"{words}"? {h.sender} was told "{told}"'

    def compare_storage(self, h):
        """Which code gives way is the product's choice, but not whether any does."""
        kept = {code for _, code, gone in self.door.versions().get(h.author, ()) if not gone}
        evicted = {code for author, code in self.read_gone() - self.gone if author == h.author}
        self.gone = self.read_gone()
        is_crowded = sum("big" in code for code in {h.code, *kept, *evicted}) > BIG_THAT_FIT
        assert is_crowded or not evicted, f"{evicted} went, though there was room"
        assert is_crowded or (h.verdict == "refused") == (h.code == "broken"), h
        for m in self.model.milestones:
            for person in self.people:
                entry, best = self.entry(person, m), self.model.counts(person, m)
                is_undecided = best and self.model.rivals(best) and self.model.is_unclear(person, m)
                is_lost = not is_undecided and entry in {(h.author, code) for code in evicted}
                assert not is_lost, f"{entry} went, though it counts for {person} in {m.name}"

    def read_gone(self):
        versions = self.door.versions()
        return {(who, code) for who in versions for _, code, gone in versions[who] if gone}

    # The admin's pages

    def disqualify(self, person, place, where="event"):
        model, m = self.model, self.milestone(place)
        if where == "event":
            return super().disqualify(person, place)
        owner = (self.entry(person, m) or [model.author(person, m)])[0]
        if person not in self.people or owner not in self.door.versions():
            return None
        if where == "milestone":
            people = self.people_of(owner, m)
            undo = all(model.status(one, m) == "disqualified" for one in people)
            self.door.act_on_bot(owner, "reinstate" if undo else "disqualify", m.name)
            return self.set_out(people, m, not undo)
        self.off_the_ladder ^= {owner}
        if owner not in self.off_the_ladder:
            model.disqualified -= {one for one in model.disqualified if one[2] == owner}
            return self.door.act_on_bot(owner, "reinstate", None)
        first = max((one.place + run.is_published for one, run in self.runs.items()), default=0)
        onward = model.milestones[first:] or model.milestones[-1:]
        todays = {one for one in self.present if self.teams.get(one) == owner} or {owner}
        people = todays | self.people_of(owner, onward[0])
        model.disqualified |= {(one, later, owner) for one in people for later in onward}
        return self.door.act_on_bot(owner, "disqualify", None)

    def people_of(self, owner, m):
        return {
            person
            for person in self.people
            if owner in (self.model.author(person, m), (self.entry(person, m) or [None])[0])
        }

    def play(self, place, is_left=False, while_made=None, while_played=None):
        m = self.milestone(place)
        if self.finish():
            return
        is_due = not self.model.is_open(m)
        with refused_unless(is_due or m in self.runs):
            self.door.act_on_run(m.name, "again" if m in self.runs else "start")
        if not (is_due or m in self.runs):
            return

        def make():
            before = self.door.run_of(m.name)
            assert self.door.work(self.door.runs)
            return m.name if self.door.run_of(m.name) != before else None

        self.check_what_it_waits_for(m)
        self.make_run(m, make, while_made)
        if not is_left:
            self.finish(while_played)

    def check_what_it_waits_for(self, m):
        while self.door.is_held_up():
            assert self.check_one(), "the run waits for nothing"
        for h in self.uploads.values():
            for person in self.people:
                is_new = (h.author, h.code) != self.entry(person, m)
                is_needed = is_new and self.model.would_count(h, person, m)
                assert not is_needed, f"the run did not wait for {h}"

    def finish(self, meanwhile=None):
        """Whether there was a run to finish."""
        for m, run in self.runs.items():
            if not run.is_finished:
                self.play_matches(m, lambda: self.door.work(self.door.runs), meanwhile)
                return True
        return False

    def add_late_entries(self, place, meanwhile=None):
        m = self.milestone(place)
        if self.finish() or m not in self.runs:
            return
        self.door.report_on_runs()
        with refused_unless(is_offered := self.waiting_to_play(m)):
            self.door.act_on_run(m.name, "add")
        if is_offered:
            self.check_what_it_waits_for(m)
            late = self.waiting_to_play(m)
            self.is_playing = True
            with self.interrupted_by(meanwhile):
                assert self.door.work(self.door.runs)
            if any(author in self.erased for author, _ in late.values()):
                late = {}  # it is called off, and says why
            m.played |= set(late.values())
            self.runs[m].people |= late.keys()
            self.play_matches(m, lambda: self.door.work(self.door.runs), None)

    def show_cards(self, place):
        m = self.milestone(place)
        if m in self.runs and self.runs[m].is_finished:
            run = self.runs[m]
            run.is_published = not run.is_published
            self.door.act_on_run(m.name, "publish" if run.is_published else "hide")
            if run.is_published:
                run.cards_seen.update(*run.cards.values())

    def compare(self):
        super().compare()
        gone = self.read_gone()
        lost = {code for _, code in gone} - {code for _, code in self.gone}
        assert not lost, f"{lost} went, and not to make room"
        self.gone = gone
        people = sorted(self.people)
        for person in people:
            rows = [self.expected(person, m) for m in self.model.milestones]
            pages = {"student's": self.door.students_page} if person in self.present else {}
            if person in self.dropped or person == people[self.turn % len(people)]:
                pages["admin's"] = self.door.admins_page
            for whose, page in pages.items():
                for m, seen, row in zip(
                    self.model.milestones, self.look(page, person), rows, strict=True
                ):
                    agree(seen, row, f"the {whose} page of {m.name}, for {person}")
        self.compare_active(people[self.turn % len(people)])
        self.turn += 1

    def compare_active(self, person):
        author = self.teams.get(person, person)
        latest = active(h for h in self.model.hand_ins if h.author == author)
        if latest and person in self.present and not self.model.rivals(latest):
            assert self.door.active_code(person) == latest.code, f"{author}'s active version"


@contextmanager
def refused_unless(is_allowed):
    try:
        yield
    except Refused as refusal:
        assert not is_allowed, f"it was refused: {refusal}"
    else:
        assert is_allowed, "it should have been refused"
