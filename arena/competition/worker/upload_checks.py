"""Take an upload from the store to its verdict. Whatever goes wrong, it ends that check alone."""

import dataclasses
import math
import tempfile
import time
from functools import partial
from pathlib import Path

from arena.bots.acceptance import UPLOAD, Delivery, accepting, record_refusal
from arena.bots.entry_check import EntryChecker, first_failure
from arena.competition.ladder_setup import enter_active_versions
from arena.competition.worker.check_queue import CheckQueue, Turn
from arena.competition.worker.duty import CHECK, LOOK, Tools
from arena.competition.worker.unpacking import unpack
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
from arena.store.database import as_stored_time
from arena.store.events import find_event
from arena.store.frozen import FrozenCopies
from arena.store.hand_ins import HandIn
from arena.store.home import CHECKING
from arena.store.registry import Registry
from arena.store.server_state import server_state
from arena.store.uploads import Upload, Uploads

EXPRESS_SECONDS = 10
_PACE = Pace(slow_after=1, gives_way_after=2)
_LONGEST_REASON = 32_000


class UploadChecks:
    """It checks one upload at a time."""

    job = "check uploads"

    def __init__(self, tools: Tools, queue: CheckQueue) -> None:
        self._tools = tools
        self._queue = queue
        self._database = tools.open_database()
        self._uploads = Uploads(self._database)
        self._registry = Registry(self._database)

    def step(self) -> float:
        turn = self._queue.take()
        if not turn:
            return 2 * LOOK
        upload = turn.upload
        try:
            self._give_verdict(turn)
        except Exception as error:
            if turn.is_express and isinstance(error, TimeoutError):
                self._queue.was_too_slow(upload)
            elif self._uploads.is_pending(upload):  # or else it was erased, files and all
                self._tools.tell_admins(f"Upload {upload.id} could not be checked", error)
                self._queue.met_trouble(upload)
        finally:
            self._queue.end_turn(upload)
        return 0

    def _give_verdict(self, turn: Turn) -> None:
        """It raises if the trouble is not the entry's own."""
        upload = turn.upload
        author = Authors(self._database).find(upload.author)
        if not author:
            self._uploads.refuse(upload, "Its author has gone.", counts=False)
            return
        hand_in = HandIn(
            milestone=upload.milestone,
            sent=upload.sent or as_stored_time(upload.arrived),
            route="submit" if upload.sent else "upload",
        )
        delivery = Delivery(UPLOAD, author, hand_in, storage_mb=self._tools.spec.server.storage_mb)
        deadline = time.monotonic() + EXPRESS_SECONDS if turn.is_express else math.inf
        checking = self._database.home / CHECKING
        checking.mkdir(0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f"{author.number}-", dir=checking) as folder:
            runner = self._runner(FrozenCopies(Path(folder)))
            try:
                entrant, warnings = self._check(upload, author.bot, runner, deadline)
                self._accept(upload, entrant, runner.copies, delivery, warnings)
            except (MachineTrouble, Damaged):
                raise
            except ArenaError as error:
                self._refuse(upload, delivery, printable(str(error)).replace(f"{folder}/", ""))

    def _check(
        self, upload: Upload, name: str, runner: Runner, deadline: float
    ) -> tuple[Entrant, list[str]]:
        """Gives it ready to play, with any warnings; or raises the reason to refuse it."""

        def see_if_still_wanted() -> None:
            if time.monotonic() > deadline:
                raise TimeoutError
            self._require_pending(upload)

        conditions = self._tools.spec.conditions()
        checker = EntryChecker(runner, conditions, self._registry.copies, lambda _: None)
        entry = unpack(
            upload.filename, partial(self._uploads.copy_file, upload), runner.copies.folder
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
        upload: Upload,
        entrant: Entrant,
        copies: FrozenCopies,
        delivery: Delivery,
        warnings: list[str],
    ) -> None:
        with accepting(entrant, copies, delivery, self._registry) as accepted:
            self._require_pending(upload)
            remarks = filter(None, [accepted.placing.remark, *warnings])
            text = printable("\n".join(remarks))[:_LONGEST_REASON]
            self._uploads.accept(upload, accepted.version, text or None)
            enter_active_versions(self._database)

    def _require_pending(self, upload: Upload) -> None:
        if not self._uploads.is_pending(upload):
            raise NotFound("It was erased or replaced meanwhile.")

    def _refuse(self, upload: Upload, delivery: Delivery, reason: str) -> None:
        reason = reason[:_LONGEST_REASON]
        with self._database.transaction():
            if self._uploads.is_pending(upload):
                self._uploads.refuse(upload, reason, counts=not upload.sent)
                record_refusal(delivery, reason.split("\n\n")[0], self._database)

    def _runner(self, copies: FrozenCopies) -> Runner:
        """A milestone's matches never make way, so a check then starts in the slow lane."""
        pace = _PACE
        for run in server_state(self._database).runs.values():
            event = find_event(self._database, run.event) if run.event and not run.stopped else None
            if event and event.played() < event.planned:
                pace = Pace(slow_after=0, gives_way_after=_PACE.gives_way_after)
        return dataclasses.replace(self._tools.runner, copies=copies, priority=CHECK, pace=pace)
