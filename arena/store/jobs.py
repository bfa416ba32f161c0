"""The one queue of all that a server's worker is asked to do. Authors take turns in it.

A job's files lie in the database, so they are committed, backed up and erased with it.
"""

import os
import shutil
from collections.abc import Iterable, Mapping
from typing import Any, BinaryIO, ClassVar, Generic, Literal, TypeVar

from msgspec import Struct

from arena.records import Log, Record
from arena.store.database import Database, compress, to_json

State = Literal["waiting", "working", "done", "failed"]
DAY = 86_400
SENT = "sent"  # the name of the file that came with a job, which goes when that ends
_PENDING = "state IN ('waiting', 'working')"
T = TypeVar("T")


class Request(Struct, frozen=True):
    """What a job is to do. It is stored, so a field may only be added."""

    kind: ClassVar[str]


ACTIVE = "active"  # what a try is against, for its author's own active version
TRIED = "your try"  # the tried bot's name at its tables
CODE = "code"  # the name under which a try keeps what was sent, unless that is large
KEPT = 5  # of each author's tries and reviews, the latest keep their files
Replays = dict[str, tuple[Record, int, Log]]  # a try's: each with its bot's seat, and its output


class UploadRequest(Request, frozen=True):
    """Check a hand-in."""

    kind = "upload"
    filename: str
    size: int


class TryRequest(Request, frozen=True):
    kind = "try"
    filename: str
    against: str


class ReviewRequest(Request, frozen=True):
    kind = "review"
    try_id: int | None  # or else it is of their ladder matches
    last_match: int  # of the ladder, that they could see when they asked


class ChallengeRequest(Request, frozen=True):
    kind = "challenge"
    seating: tuple[int | str, ...]  # each a bot's id, or a house bot's name

    def named(self, names: Mapping[int, str]) -> list[str]:
        return [
            names.get(one, "an erased bot") if isinstance(one, int) else one for one in self.seating
        ]


class RunRequest(Request, frozen=True):
    """Make a milestone's event, add the late entries to it, or play what it has left."""

    kind = "run"
    step: Literal["make", "add", "play"]


class PaperRequest(Request, frozen=True):
    kind = "paper"
    event: int
    paper: Literal["gradebook", "feedback"]


R = TypeVar("R", bound=Request, covariant=True)


class Job(Struct, Generic[R], frozen=True):
    id: int
    number: int  # by which users know it, among those of its kind
    author: int | None
    milestone: int | None
    asked: float
    request: R
    state: State
    attempts: int  # that began and gave no answer
    not_before: float
    reason: str | None  # why it failed, or waits; or what there is to say of how it went
    seconds: float  # that its author is charged
    result: Any

    @property
    def is_pending(self) -> bool:
        return self.state in ("waiting", "working")


class Jobs(Generic[R]):
    """Those of one kind."""

    def __init__(self, database: Database, kind: type[R]) -> None:
        self.database = database
        self._request = kind

    def add(
        self,
        request: Request,
        author: int | None = None,
        file: BinaryIO | None = None,
        milestone: int | None = None,
        asked: float | None = None,
    ) -> Job[R]:
        database = self.database
        with database.transaction():
            last = database.value("SELECT max(number) FROM jobs WHERE kind = ?", request.kind)
            id = database.insert(
                "jobs",
                kind=request.kind,
                number=1 + (last or 0),
                author=author,
                milestone=milestone,
                asked=asked or database.clock(),
                request=to_json(request),
            )
            if file:
                self._add_file(id, file)
            return self.where("id = ?", id)[0]

    # Reading

    def where(self, condition: str, *values: object) -> list[Job[R]]:
        query = f"SELECT * FROM jobs WHERE kind = ? AND {condition}"
        kind: Any = Job
        return self.database.select(kind[self._request], query, self._request.kind, *values)

    def find(self, number: int) -> Job[R] | None:
        return next(iter(self.where("number = ?", min(number, 1 << 62))), None)

    def again(self, job: Job[R]) -> Job[R] | None:
        """As it is now. It may have been erased."""
        return next(iter(self.where("id = ?", job.id)), None)

    def is_pending(self, job: Job[R]) -> bool:
        return bool(self.where(f"id = ? AND {_PENDING}", job.id))

    def of(self, authors: Iterable[int], most: int) -> list[Job[R]]:
        """Newest first."""
        theirs = "id IN (SELECT id FROM jobs WHERE author IN (SELECT value FROM json_each(?)))"
        return self.where(f"{theirs} ORDER BY id DESC LIMIT ?", to_json(list(authors)), most)

    def pending(self) -> list[Job[R]]:
        """In the order in which they were asked for."""
        return self.where(f"{_PENDING} ORDER BY asked, id")

    def pending_of(self, author: int) -> list[Job[R]]:
        return self.where(f"author = ? AND {_PENDING} ORDER BY asked, id", author)

    def in_turn(self) -> list[Job[R]]:
        """The same; but first those of the author whose last turn was longest ago."""
        last_turn = """(SELECT max(turn) FROM jobs AS theirs
            WHERE theirs.author = jobs.author AND theirs.kind = jobs.kind)"""
        return self.where(f"{_PENDING} ORDER BY {last_turn}, asked, id")

    def ahead_of(self, job: Job[R]) -> int:
        turns = [one.id for one in self.in_turn()]
        return turns.index(job.id) if job.state == "waiting" and job.id in turns else 0

    def since(self, author: int, moment: float) -> list[Job[R]]:
        return self.where("author = ? AND asked > ? ORDER BY id", author, moment)

    # From waiting to an end. None of these changes a job that has ended

    def begin(self, job: Job[R]) -> None:
        turn = "(SELECT max(turn) + 1 FROM jobs)"
        self._change(job, f"state = 'working', attempts = attempts + 1, turn = {turn}")

    def put_back(self, job: Job[R], attempts: int, reason: str | None, wait: float = 0) -> None:
        change = "state = 'waiting', attempts = ?, reason = ?, not_before = ?"
        self._change(job, change, attempts, reason, self.database.clock() + wait)

    def note_progress(self, job: Job[R], result: object, seconds: float) -> None:
        self._change(job, "result = ?, seconds = ?", to_json(result), seconds)

    def finish(
        self, job: Job[R], reason: str | None = None, result: object = None, seconds: float = 0
    ) -> None:
        self._end(job, "done", reason, result, seconds)

    def fail(self, job: Job[R], reason: str | None, seconds: float = 0) -> None:
        self._end(job, "failed", reason, None, seconds)

    def _end(
        self, job: Job[R], state: State, reason: str | None, result: object, seconds: float
    ) -> None:
        with self.database.transaction():
            change = "state = ?, reason = ?, result = ?, seconds = ?"
            self._change(job, change, state, reason, to_json(result), seconds)
            self.database.rows("DELETE FROM job_files WHERE job = ? AND name = ?", job.id, SENT)

    def _change(self, job: Job[R], change: str, *values: object) -> None:
        self.database.rows(f"UPDATE jobs SET {change} WHERE id = ? AND {_PENDING}", *values, job.id)

    def delete(self, condition: str, *values: object) -> None:
        query = f"DELETE FROM jobs WHERE kind = ? AND {condition}"
        self.database.rows(query, self._request.kind, *values)

    def seconds_used(self, author: int) -> float:
        """In the last 24 hours, by jobs of any kind: their tries and reviews share an allowance."""
        query = "SELECT total(seconds) FROM jobs WHERE author = ? AND asked > ?"
        return float(self.database.value(query, author, self.database.clock() - DAY))

    def keep_only(self, author: int, most: int) -> None:
        """Their older ones go, but for what a day's allowance needs."""
        older = f"author = ? AND id < ? AND NOT {_PENDING}"
        values = (author, self.of([author], most)[-1].id)
        self.delete(f"{older} AND asked < ?", *values, self.database.clock() - DAY)
        theirs = f"SELECT id FROM jobs WHERE kind = ? AND {older}"
        query = f"DELETE FROM job_files WHERE job IN ({theirs})"
        self.database.rows(query, self._request.kind, *values)

    # Files

    def copy_file(self, job: Job[R], file: BinaryIO) -> None:
        query = "SELECT rowid FROM job_files WHERE job = ? AND name = ?"
        with self.database.blob(
            "job_files", "data", self.database.value(query, job.id, SENT) or 0
        ) as blob:
            shutil.copyfileobj(blob, file)

    def keep(self, job: Job[R], name: str, value: object) -> None:
        """Unless the job has been erased."""
        query = "REPLACE INTO job_files (job, name, data) SELECT id, ?, ? FROM jobs WHERE id = ?"
        self.database.rows(query, name, compress(value), job.id)

    def kept(self, job: Job[R], name: str, kind: type[T]) -> T | None:
        query = "SELECT data FROM job_files WHERE job = ? AND name = ?"
        data = self.database.value(query, job.id, name)
        return self.database.decode(data, kind, compressed=True) if data else None

    def _add_file(self, job: int, file: BinaryIO) -> None:
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        query = "INSERT INTO job_files (job, name, data) VALUES (?, ?, zeroblob(?))"
        self.database.rows(query, job, SENT, size)
        row = self.database.value("SELECT last_insert_rowid()")
        with self.database.blob("job_files", "data", row, write=True) as blob:
            shutil.copyfileobj(file, blob)
