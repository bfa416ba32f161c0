"""Check uploads as `submit` would, sharing the turns fairly between authors."""

import dataclasses
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

from arena.bots.acceptance import UPLOAD, Delivery, accepting, record_refusal
from arena.bots.archives import SUFFIX
from arena.bots.entry import Entry, read_entry
from arena.bots.entry_check import EntryChecker
from arena.competition.ladder_setup import enter_active_versions
from arena.competition.work import CHECK, LOOK, Work
from arena.errors import (
    ArenaError,
    BadInput,
    CheckFailed,
    Damaged,
    MachineTrouble,
    NotFound,
    printable,
)
from arena.results.replay.fault_report import fault_report
from arena.store.authors import Author, Authors, HandIn
from arena.store.database import Database
from arena.store.frozen import FrozenCopies
from arena.store.home import CHECKING
from arena.store.registry import Registry
from arena.store.uploads import Upload, Uploads

_RESTARTS, _TRIES = 25, 3  # while it was being checked; after the machine's trouble
_OUR_FAULT = (
    "The server could not check it. That is not your bot's fault, and does not count towards "
    "your uploads. Send it again, or tell the organiser."
)
_LONGEST_REASON = 32_000


class Checks:
    """Several threads may share it."""

    def __init__(self, work: Work) -> None:
        self._work, self._runner = work, dataclasses.replace(work.local, priority=CHECK)
        self._lock, self._busy = threading.Lock(), dict[int, int]()  # uploads, by author
        self._served, self._troubles = Counter[int](), Counter[int]()  # by author; by upload
        self._turn = 0

    def step(self, database: Database) -> None:
        if not (upload := self._take(Uploads(database))):
            time.sleep(LOOK)
            return
        try:
            self._settle(upload, database)
        finally:
            with self._lock:
                del self._busy[upload.author]

    def _take(self, uploads: Uploads) -> Upload | None:
        """The oldest upload of the author who was served longest ago."""
        with self._lock:
            uploads.requeue(but=self._busy.values())
            waiting = [one for one in uploads.pending() if one.author not in self._busy]
            if not waiting:
                return None
            upload = min(waiting, key=lambda one: self._served[one.author])
            uploads.begin_check(upload)
            self._turn += 1
            self._busy[upload.author], self._served[upload.author] = upload.id, self._turn
            return upload

    def _settle(self, upload: Upload, database: Database) -> None:
        authors = {author.number: author for author in Authors(database).all()}
        tries = self._troubles[upload.id]
        if upload.author not in authors or upload.attempts >= _RESTARTS or tries >= _TRIES:
            Uploads(database).settle(upload, _OUR_FAULT, None, None, counts=False)
            return
        delivery = Delivery(
            UPLOAD, authors[upload.author], HandIn(), storage_mb=self._work.spec.server.storage_mb
        )
        (database.home / CHECKING).mkdir(0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=database.home / CHECKING) as folder:
            try:
                self._check(upload, authors[upload.author], delivery, Path(folder), database)
            except (MachineTrouble, Damaged, OSError):
                self._troubles[upload.id] += 1
                raise
            except ArenaError as error:
                reason = printable(str(error)).replace(f"{folder}/", "")
                _refuse(upload, delivery, reason[:_LONGEST_REASON], database)

    def _check(
        self, upload: Upload, author: Author, delivery: Delivery, folder: Path, database: Database
    ) -> None:
        registry = Registry(database)
        runner = dataclasses.replace(self._runner, copies=FrozenCopies(folder))
        conditions = self._work.spec.conditions()
        checker = EntryChecker(runner, conditions, registry.copies, lambda _: None)
        entry = _unpack(upload, Uploads(database))
        check = checker.prepare(author.bot, entry)
        checker.begin_matches(check)
        if (failure := check.failure()) and failure.fault:
            raise CheckFailed(str(fault_report(failure.outcome, failure.fault, failure.is_python)))
        with accepting(check.entrant, runner.copies, delivery, registry) as (version, _):
            if not Uploads(database).find(upload.id):
                raise NotFound("Its author was erased meanwhile.")
            enter_active_versions(database)
            warnings = printable("\n".join(checker.warnings(entry)))[:_LONGEST_REASON] or None
            content = version.program.hash
            Uploads(database).settle(upload, warnings, version.version, content, counts=True)


def _unpack(upload: Upload, uploads: Uploads) -> Entry:
    """Of the name that its author gave, only the kind of file is used."""
    packed, suffix = SUFFIX.search(upload.filename), Path(upload.filename).suffix.lower()
    suffix = packed[0] if packed else suffix if suffix in (".py", ".ipynb") else ""
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        with (path := Path(folder, f"bot{suffix}")).open("wb") as file:
            uploads.copy_file(upload, file)
        try:
            entry = read_entry(path)
        except BadInput as error:
            raise type(error)(str(error).replace(str(path), upload.filename)) from None
    return entry


def _refuse(upload: Upload, delivery: Delivery, reason: str, database: Database) -> None:
    with database.transaction():
        if Uploads(database).find(upload.id):
            Uploads(database).settle(upload, reason, None, None, counts=True)
            record_refusal(delivery, reason.split("\n\n")[0], database)
