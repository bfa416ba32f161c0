"""Judge authors' reviews one at a time, and then play their advice."""

import dataclasses
import time
from collections.abc import Iterable
from contextlib import suppress

from arena.bots.entry_check import EntryChecker
from arena.competition.worker.duty import CHALLENGE, LOOK, PACE, Tools
from arena.competition.worker.queue import JobQueue
from arena.competition.worker.unpacking import temporary_copies, unpack
from arena.errors import CheckFailed, NotFound
from arena.events.advise import with_samples_in_referees
from arena.events.review import Reviewed, against_the_rival, review_matches
from arena.pools.runner import Runner
from arena.records import Entrant, Record
from arena.store.authors import Authors
from arena.store.events import find_ladder
from arena.store.jobs import CODE, TRIED, Job, Jobs, ReviewRequest, TryRequest
from arena.store.ladder import Only
from arena.store.registry import Registry

REVIEWED_DEALS = 200
ADVICE_SECONDS = 60  # of play
_NICENESS = 10  # beside a match, judging then gets a tenth of a core
Asked = Job[ReviewRequest]


class ReviewMoves:
    job = "review moves"

    def __init__(self, tools: Tools, queue: JobQueue) -> None:
        self._tools = tools
        self._queue = queue
        self._database = tools.open_database()
        self._jobs = Jobs(self._database, ReviewRequest)
        self._tries = Jobs(self._database, TryRequest)
        self._registry = Registry(self._database)
        self._ladder = find_ladder(self._database)

    def step(self) -> float:
        job = self._queue.take(ReviewRequest)
        if not job:
            return LOOK
        with self._queue.working_on(job, f"Review {job.number} could not be judged"):
            try:
                self._answer(job)
            except NotFound:
                self._jobs.fail(job, "Its matches are no longer kept.")
            except CheckFailed:
                self._jobs.fail(job, "Your bot made no move of its own. Its logs say why.")
        return 0

    def _answer(self, job: Asked) -> None:
        """The habits are stored first, so that its page has them while the advice is played."""
        bot, version, records = self._matches(job)
        reviewed = review_matches(
            records, bot, REVIEWED_DEALS, str(job.number), jobs=1, niceness=_NICENESS
        )
        result = {"version": version}
        with self._database.transaction():
            self._jobs.keep(job, "findings", reviewed)
            self._jobs.note_progress(job, result, reviewed.seconds)
        began = time.monotonic()
        with suppress(NotFound, CheckFailed, TimeoutError):  # its code has gone, or won't build
            reviewed = self._with_advice(job, reviewed, version)
        with self._database.transaction():
            self._jobs.keep(job, "findings", reviewed)
            self._jobs.finish(job, None, result, reviewed.seconds + time.monotonic() - began)

    def _matches(self, job: Asked) -> tuple[str, int | None, Iterable[Record]]:
        """With the bot's name in them; and on the ladder, the version, which played last."""
        if job.request.try_id is not None:
            tried = self._tries.find(job.request.try_id)
            return TRIED, None, (tried and self._tries.kept(tried, "records", list[Record])) or []
        ladder = self._ladder
        author = Authors(self._database).find(job.author or 0)
        last = ladder.latest(job.request.last_match + 1, 1, author.bot) if author else []
        if not (author and last):
            raise NotFound("There is no match to review.")
        [version] = [one.version for one in ladder.summary(last[0]).seats if one.name == author.bot]
        numbers = ladder.latest(last[0] + 1, REVIEWED_DEALS, author.bot, Only(version=version))
        return author.bot, version, map(ladder.record, numbers)

    def _with_advice(self, job: Asked, reviewed: Reviewed, version: int | None) -> Reviewed:
        spec = self._tools.spec
        left = 60 * spec.server.try_minutes_per_day - self._jobs.seconds_used(job.author or 0)
        deadline = time.monotonic() + min(ADVICE_SECONDS, left)
        with (
            temporary_copies(self._database, job.author) as copies,
            temporary_copies(self._database, job.author) as samples,
        ):
            runner = dataclasses.replace(
                self._tools.runner, copies=copies, priority=CHALLENGE, pace=PACE
            )
            if job.request.try_id is None:
                entrant = self._entered(reviewed.bot, version, runner)
            else:
                entrant = self._tried(job.request.try_id, runner, deadline)
            lineup = against_the_rival(entrant, reviewed, spec.conditions().limits, runner)
            lineup = with_samples_in_referees(lineup, samples)
            seconds = deadline - time.monotonic()
            return reviewed.with_advice(lineup, str(job.number), seconds, lambda *_: None)

    def _entered(self, bot: str, number: int | None, runner: Runner) -> Entrant:
        for version in self._registry.versions_of(bot):
            if version.version == number and not version.dropped:
                runner.copies.copy_from(self._registry.copies, version.entrant())
                return version.entrant()
        raise NotFound("Its code is no longer kept.")

    def _tried(self, number: int, runner: Runner, deadline: float) -> Entrant:
        tried = self._tries.find(number)
        code = tried and self._tries.kept(tried, CODE, bytes)
        if not (tried and code):
            raise NotFound("Its code is no longer kept.")
        entry = unpack(tried.request.filename, lambda file: file.write(code), runner.copies.folder)
        conditions = self._tools.spec.conditions()
        checker = EntryChecker(runner, conditions, self._registry.copies, lambda _: None)
        return checker.prepare(TRIED, entry, deadline=deadline)
