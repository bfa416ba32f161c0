"""One home's product, through the use cases that its commands and its routes call."""

import io
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import replace
from typing import NamedTuple
from unittest.mock import patch

from stand_in import CODE_OF, SOURCES, StandInPool

from arena.api.application import Application
from arena.api.resources import Resources
from arena.api.serving import open_competition, worker_tools
from arena.bots.submit import HandedIn
from arena.competition import admin, own_bot, people, person_actions, runs, uploads
from arena.competition.access import Access
from arena.competition.worker.ladder_ratings import LadderRatings
from arena.competition.worker.queue import JobQueue
from arena.competition.worker.run_results import RunResults
from arena.competition.worker.runs import Runs
from arena.competition.worker.upload_checks import UploadChecks, places_for_checks
from arena.course.importing import Request
from arena.errors import ArenaError
from arena.events.event_file import read_event_file
from arena.parsing.roster_csv import read_roster
from arena.store.accounts import Account
from arena.store.authors import Authors
from arena.store.events import find_event
from arena.store.jobs import Jobs, RunRequest
from arena.store.registry import Registry


class Refused(Exception):
    pass


class Seen(NamedTuple):
    """Of one person and one milestone. Whatever a page does not say is left as `...`."""

    status: object = ...
    code: object = ...
    is_late: object = ...
    penalty: object = ...
    sent: object = ...
    due: object = ...
    mark: object = ...


def written(time):
    return f"{time:%Y-%m-%d %H:%M:%S} {time.tzinfo.key}"


def to_the_minute(time):
    return f"{time:%Y-%m-%d %H:%M} {time.tzinfo.key}"


@contextmanager
def refusals():
    try:
        yield
    except ArenaError as error:
        raise Refused(str(error)) from error


class UseCases:
    def __init__(self, folder, clock):
        self.folder, self.home, self.clock = folder, folder / ".arena", clock
        self.pool = StandInPool()
        self.serving, self.opened = ExitStack(), ExitStack()
        with patch("arena.api.application.Resources", self.resources):
            self.app = self.opened.enter_context(Application(self.home))
        self.database = self.app._resources.writer

    def close(self):
        with self.opened:
            self.serving.close()

    def resources(self, home, **options):
        resources = Resources(home, **options, clock=self.clock)
        resources.pool = self.pool
        return resources

    # What the test looks up

    def writes(self):
        return self.database.value("SELECT * FROM pragma_data_version"), self.database.value(
            "SELECT total_changes()"
        )

    def author(self, id):
        return next(one for one in Authors(self.database).all() if one.id == id)

    def versions(self):
        """By author: the number and the code of each version, and whether that code is gone."""
        owners = Authors(self.database).owners()
        found = {}
        for one in Registry(self.database).versions():
            version = one.version, CODE_OF[one.program.hash], bool(one.dropped)
            found.setdefault(owners[one.name].id, []).append(version)
        return found

    def entrant(self, event, author, code):
        bot = self.author(author).bot_id
        entrants = find_event(self.database, event).entrants()
        return next(e.name for e in entrants if (e.bot, CODE_OF.get(e.program.hash)) == (bot, code))

    # Commands

    def load_roster(self, file, since):
        self.app.load_roster(read_roster(file, None, lambda _: None), drops=True, since=since)

    def submit(self, file, person, milestone, sent):
        list(self.app.submit([str(file)], HandedIn(None, person, milestone, sent)))

    def import_class(self, file, milestone):
        self.app.import_class(Request(file, milestone=milestone), lambda receipts, _: receipts)

    def withdraw(self, author, undo):
        self.app.withdraw(self.author(author).bot, undo)

    @refusals()
    def erase(self, person):
        self.app.erase(person)

    @refusals()
    def create(self, file):
        return self.app.create(read_event_file(file)).name

    def add(self, event, person):
        self.app.event(event).add([person])

    def resume(self, event):
        list(self.app.event(event).play())

    def disqualify(self, event, entrant, undo):
        event = self.app.event(event)
        event.reinstate(entrant) if undo else event.disqualify(entrant)

    def show_cards(self, event):
        self.app.event(event).note_cards_seen()

    def gradebook(self, event):
        book = self.app.event(event).gradebook()
        for one in book.students:
            is_named = any(one.name in note for note in book.cautions if note.startswith("No mark"))
            assert is_named or one.mark is not None or one.status == "accepted", one
        return {
            one.id: Seen(
                one.status,
                CODE_OF.get(one.hash),
                one.late,
                one.penalty,
                one.handed_in,
                ...,
                one.mark,
            )
            for one in book.students
        }

    # The server, and its worker

    def serve(self, file):
        def resources():
            made = self.resources(self.home, jobs=1, cluster=None, notice=lambda _: None)
            return self.serving.enter_context(closing(made))

        def start_worker(orders, reporter):
            self.reporter = reporter
            self.tools = worker_tools(resources(), orders.spec, reporter)
            queue = JobQueue(self.tools)
            self.checks = UploadChecks(self.tools, places_for_checks(self.tools, queue))
            self.runs = Runs(self.tools, queue)
            self.queue = queue
            LadderRatings(self.tools).step()
            return nullcontext()

        self.serving.close()
        opening = open_competition(resources(), read_event_file(file), "http://test", start_worker)
        self.competition = self.serving.enter_context(opening)

    def work(self, duty):
        """Whether it found anything to do."""
        pause = duty.step()
        assert not self.reporter.report.trouble, self.reporter.report.trouble
        return pause == 0

    def is_held_up(self):
        """Whether the run that was asked for waits for a check."""
        [job] = Jobs(self.database, RunRequest).pending()
        return self.runs._waits_for_a_check(job)

    def run_of(self, milestone):
        return self.access().milestone(milestone).run

    def report_on_runs(self):
        """A site is slow to write, so there is none."""
        RunResults(replace(self.tools, write_results=lambda event, folder: None)).step()

    def access(self, person=None):
        """A student's, or else an admin's."""
        number = self.author(person).number if person else None
        account = Account(0, person or "admin", number, admin=not person, password=None)
        return Access(self.database, self.competition.spec, self.reporter.report, account)

    def verdict(self, upload):
        found = uploads.find_upload(self.access(), upload)
        return "waiting" if found.job.is_pending else found.status

    def remarks(self, upload):
        return uploads.find_upload(self.access(), upload).reason or ""

    # Requests

    @refusals()
    def upload(self, person, code, milestone):
        file = io.BytesIO(SOURCES[code])
        return uploads.store_upload(self.access(person), "bot.py", file, self.clock(), milestone).id

    @refusals()
    def go_back(self, person, version):
        uploads.go_back(self.access(person), version, self.clock())

    def hand_in_for(self, person, code, milestone, sent):
        file, number = ("bot.py", io.BytesIO(SOURCES[code])), self.author(person).number
        person_actions.hand_in_for(self.access(), number, file, milestone, written(sent), "")

    def last_upload(self):
        return admin.dashboard(self.access()).queue[-1].id

    def set_team(self, person, team, since):
        person_actions.set_team(self.access(), self.author(person).number, team, "", since or "")

    def set_dropped(self, person, is_dropped):
        person_actions.set_dropped(self.access(), self.author(person).number, is_dropped, "")

    @refusals()
    def extend(self, person, milestone, until):
        number = self.author(person).number
        person_actions.extend(self.access(), number, milestone, to_the_minute(until), "")

    @refusals()
    def end_extension(self, person, milestone):
        person_actions.end_extension(self.access(), self.author(person).number, milestone, "")

    @refusals()
    def act_on_run(self, milestone, action):
        runs.act_on_run(self.access(), milestone, action, "", anyway=True)

    def act_on_bot(self, author, action, milestone):
        if milestone:
            admin.act_on_entrant(self.access(), self.author(author).bot, milestone, action, "")
        else:
            admin.act_on_bot(self.access(), self.author(author).bot, action, "")

    # Pages

    def students_page(self, person):
        access = self.access(person)
        return list(map(_seen, own_bot.own_milestones(access, access.person)))

    def admins_page(self, person):
        page = people.person_page(self.access(), self.author(person).number)
        return list(map(_seen, page.milestones))

    def active_code(self, person):
        versions = Registry(self.database).versions_of(self.access(person).author.bot)
        return CODE_OF[versions[-1].program.hash] if versions else None


def _seen(milestone):
    row = milestone.counts
    late = row.lateness
    code = CODE_OF[row.hand_in.hash] if row.hand_in else None
    sent = late.sent and late.sent.isoformat()
    return Seen(row.status, code, late.is_late, late.penalty, sent, row.due.deadline)
