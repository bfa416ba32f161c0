"""Take an upload from the store to its verdict. Whatever goes wrong, it ends that check alone."""

import dataclasses
import time
from functools import partial

from arena.bots.acceptance import UPLOAD, Delivery, accepting, record_refusal
from arena.bots.entry_check import EntryChecker, first_failure
from arena.competition.worker.duty import CHECK, LOOK, PACE, Tools
from arena.competition.worker.places import Places, TooSlow
from arena.competition.worker.queue import JobQueue
from arena.competition.worker.unpacking import temporary_copies, unpack
from arena.errors import (
    ArenaError,
    CheckFailed,
    Damaged,
    MachineTrouble,
    NotFound,
    printable,
)
from arena.pools.runner import Runner
from arena.records import Entrant, Pace
from arena.results.replay.fault_report import fault_report
from arena.store.authors import Authors
from arena.store.frozen import FrozenCopies
from arena.store.hand_ins import HandIns
from arena.store.jobs import Job, Jobs, RunRequest, UploadRequest
from arena.store.registry import Registry

_LONGEST_REASON = 32_000
Check = Job[UploadRequest]


def places_for_checks(tools: Tools, queue: JobQueue) -> Places[UploadRequest]:
    return Places(queue, UploadRequest, patient=max(4, tools.runner.pool.size), express=2)


class UploadChecks:
    """It checks one upload at a time."""

    job = "check uploads"

    def __init__(self, tools: Tools, places: Places[UploadRequest]) -> None:
        self._tools = tools
        self._places = places
        self._database = tools.open_database()
        self._jobs = Jobs(self._database, UploadRequest)
        self._registry = Registry(self._database)

    def step(self) -> float:
        upload = self._places.take()
        if not upload:
            return 2 * LOOK
        what = f"Upload {upload.number} could not be checked"
        with self._places.working_on(upload, what) as seconds:
            self._give_verdict(upload, time.monotonic() + seconds)
        return 0

    def _give_verdict(self, upload: Check, deadline: float) -> None:
        """It raises if the trouble is not the entry's own."""
        author = Authors(self._database).find(upload.author or 0)
        hand_in = HandIns(self._database).of_job(upload.id)
        if not (author and hand_in):
            raise NotFound("It was erased meanwhile.")
        storage_mb = self._tools.spec.server.storage_mb
        delivery = Delivery(UPLOAD, author, hand_in, storage_mb=storage_mb, job=upload.id)
        with temporary_copies(self._database, author.number) as copies:
            runner = self._runner(copies)
            try:
                entrant, warnings = self._check(upload, author.bot, runner, deadline)
                self._accept(upload, entrant, runner.copies, delivery, warnings)
            except TimeoutError:
                if time.monotonic() < deadline:
                    raise
                raise TooSlow from None
            except (MachineTrouble, Damaged):
                raise
            except ArenaError as error:
                reason = printable(str(error)).replace(f"{copies.folder}/", "")
                self._refuse(upload, delivery, reason)

    def _check(
        self, upload: Check, name: str, runner: Runner, deadline: float
    ) -> tuple[Entrant, list[str]]:
        """Gives it ready to play, with any warnings; or raises the reason to refuse it."""

        def see_if_still_wanted() -> None:
            if time.monotonic() > deadline:
                raise TimeoutError
            self._require_pending(upload)

        conditions = self._tools.spec.conditions()
        checker = EntryChecker(runner, conditions, self._registry.copies, lambda _: None)
        entry = unpack(
            upload.request.filename, partial(self._jobs.copy_file, upload), runner.copies.folder
        )
        warnings = checker.warnings(entry)
        entrant = checker.prepare(name, entry, deadline=deadline)
        del entry  # which may be large, while its matches may be long
        failure = first_failure(checker.begin_matches(entrant), see_if_still_wanted)
        if failure and failure.fault:
            is_python = not entrant.program.command
            raise CheckFailed(str(fault_report(failure.outcome, failure.fault, is_python)))
        return entrant, warnings

    def _accept(
        self,
        upload: Check,
        entrant: Entrant,
        copies: FrozenCopies,
        delivery: Delivery,
        warnings: list[str],
    ) -> None:
        with accepting(entrant, copies, delivery, self._registry) as accepted:
            self._require_pending(upload)
            remarks = [*accepted.placing.remarks, *warnings]
            text = printable("\n".join(remarks))[:_LONGEST_REASON]
            self._jobs.finish(upload, text or None)

    def _require_pending(self, upload: Check) -> None:
        if not self._jobs.is_pending(upload):
            raise NotFound("It was erased or refused meanwhile.")

    def _refuse(self, upload: Check, delivery: Delivery, reason: str) -> None:
        reason = reason[:_LONGEST_REASON]
        with self._database.transaction():
            if self._jobs.is_pending(upload):
                self._jobs.finish(upload, reason)
                record_refusal(delivery, reason.split("\n\n")[0], self._database)

    def _runner(self, copies: FrozenCopies) -> Runner:
        """A milestone's matches never make way, so a check then starts in the slow lane."""
        pace = PACE
        if any(run.request.step == "play" for run in Jobs(self._database, RunRequest).pending()):
            pace = Pace(slow_after=0, gives_way_after=PACE.gives_way_after)
        return dataclasses.replace(self._tools.runner, copies=copies, priority=CHECK, pace=pace)
