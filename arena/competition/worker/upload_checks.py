"""Take each upload from the store to its verdict, sharing the turns fairly between authors."""

import dataclasses
import tempfile
import threading
from collections import Counter
from itertools import count
from pathlib import Path

from arena.bots.acceptance import UPLOAD, Delivery, accepting, record_refusal
from arena.bots.archives import SUFFIX
from arena.bots.entry import Entry, read_entry
from arena.bots.entry_check import EntryChecker
from arena.competition.ladder_setup import enter_active_versions
from arena.competition.worker.duty import CHECK, LOOK, Tools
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
from arena.store.frozen import FrozenCopies
from arena.store.home import CHECKING
from arena.store.registry import Registry
from arena.store.uploads import Upload, Uploads

_MOST_BEGUN = 25  # times that one upload's check may begin, as it does again after each restart
_MOST_TROUBLES = 3  # of the machine's, in one upload's checks
_OUR_FAULT = (
    "The server could not check it. That is not your bot's fault, and does not count towards "
    "your uploads. Send it again, or tell the organiser."
)
_LONGEST_REASON = 32_000


class CheckQueue:
    """Whose turn it is. The threads that check uploads share one."""

    def __init__(self) -> None:
        self.troubles = Counter[int]()  # by upload
        self._lock = threading.Lock()
        self._under_way = dict[int, int]()  # uploads, by author
        self._turns = count(1)
        self._last_turn = Counter[int]()  # by author

    def take(self, uploads: Uploads) -> Upload | None:
        """The oldest upload of the author whose last turn was longest ago."""
        with self._lock:
            uploads.requeue(but=self._under_way.values())
            waiting = [one for one in uploads.pending() if one.author not in self._under_way]
            if not waiting:
                return None
            upload = min(waiting, key=lambda one: self._last_turn[one.author])
            uploads.begin_check(upload)
            self._under_way[upload.author] = upload.id
            self._last_turn[upload.author] = next(self._turns)
            return upload

    def done(self, upload: Upload) -> None:
        with self._lock:
            del self._under_way[upload.author]


class UploadChecks:
    """It checks one upload at a time."""

    def __init__(self, tools: Tools, queue: CheckQueue) -> None:
        self._tools = tools
        self._queue = queue
        self._database = tools.open_database()
        self._uploads = Uploads(self._database)
        self._registry = Registry(self._database)

    def step(self) -> float:
        upload = self._queue.take(self._uploads)
        if not upload:
            return LOOK
        try:
            self._give_verdict(upload)
        except (MachineTrouble, Damaged, OSError):
            self._queue.troubles[upload.id] += 1
            raise
        finally:
            self._queue.done(upload)
        return 0

    def _give_verdict(self, upload: Upload) -> None:
        author = Authors(self._database).find(upload.author)
        is_hopeless = (
            upload.attempts >= _MOST_BEGUN or self._queue.troubles[upload.id] >= _MOST_TROUBLES
        )
        if not author or is_hopeless:
            self._uploads.refuse(upload, _OUR_FAULT, counts=False)
            return
        storage_mb = self._tools.spec.server.storage_mb
        delivery = Delivery(UPLOAD, author, HandIn(), storage_mb=storage_mb)
        checking = self._database.home / CHECKING
        checking.mkdir(0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=checking) as folder:
            try:
                self._check_and_accept(upload, author, delivery, Path(folder))
            except (MachineTrouble, Damaged):
                raise
            except ArenaError as error:
                self._refuse(upload, delivery, printable(str(error)).replace(f"{folder}/", ""))

    def _check_and_accept(
        self, upload: Upload, author: Author, delivery: Delivery, folder: Path
    ) -> None:
        copies = FrozenCopies(folder)
        runner = dataclasses.replace(self._tools.runner, copies=copies, priority=CHECK)
        conditions = self._tools.spec.conditions()
        checker = EntryChecker(runner, conditions, self._registry.copies, lambda _: None)

        entry = self._unpack(upload, folder)
        check = checker.prepare(author.bot, entry)
        checker.begin_matches(check)
        failure = check.failure()
        if failure and failure.fault:
            raise CheckFailed(str(fault_report(failure.outcome, failure.fault, failure.is_python)))

        warnings = printable("\n".join(checker.warnings(entry)))[:_LONGEST_REASON]
        with accepting(check.entrant, copies, delivery, self._registry) as accepted:
            if not self._uploads.find(upload.id):
                raise NotFound("Its author was erased meanwhile.")
            self._uploads.accept(upload, accepted.version, warnings or None)
            enter_active_versions(self._database)

    def _unpack(self, upload: Upload, folder: Path) -> Entry:
        """Of the name that its author gave, only the kind of file is used."""
        path = folder / f"bot{_kind_of_file(upload.filename)}"
        with path.open("wb") as file:
            self._uploads.copy_file(upload, file)
        try:
            return read_entry(path)
        except BadInput as error:
            raise type(error)(str(error).replace(str(path), upload.filename)) from None

    def _refuse(self, upload: Upload, delivery: Delivery, reason: str) -> None:
        reason = reason[:_LONGEST_REASON]
        with self._database.transaction():
            if self._uploads.find(upload.id):  # or else its author was erased meanwhile
                self._uploads.refuse(upload, reason)
                record_refusal(delivery, reason.split("\n\n")[0], self._database)


def _kind_of_file(filename: str) -> str:
    if archive := SUFFIX.search(filename):
        return archive[0]
    suffix = Path(filename).suffix.lower()
    return suffix if suffix in (".py", ".ipynb") else ""
