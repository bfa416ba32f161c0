"""Whose upload is checked next. Authors take turns, and none waits long for another's.

Most places are patient: a check there may take as long as its limits allow. When slow builds and
slow bots fill those, the express places go on. An upload that is too slow for one of them goes back
to wait for a patient place.
"""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from arena.competition.worker.duty import Tools
from arena.store.removal import discard_checks
from arena.store.uploads import Upload, Uploads

_PATIENT_PLACES = 4  # or one for each job, if that is more
_EXPRESS_PLACES = 2
_FIRST_WAIT = 5  # seconds after trouble; each further one is twice as long
_LONGEST_WAIT = 600
# An upload may be what killed the worker. By how often its check has been cut short:
_CHECKED_ALONE = 2  # among such uploads, so that the innocent get through
_DELAYED = 3
_SET_ASIDE = 8
COULD_NOT_CHECK = (
    "The server could not check it yet, and the organiser has been told. That is not your bot's "
    "fault. It keeps its time of arrival, and will be tried again. You may also send another."
)


class Turn(NamedTuple):
    upload: Upload
    is_express: bool


class CheckQueue:
    """The threads that check uploads share one."""

    def __init__(self, tools: Tools) -> None:
        self._patient_places = max(_PATIENT_PLACES, tools.runner.pool.size)
        self.places = self._patient_places + _EXPRESS_PLACES
        self._database = tools.open_database()
        self._uploads = Uploads(self._database)
        self._lock = threading.Lock()
        self.has_recovered = False
        self._under_way = dict[int, Turn]()  # by author
        self._turns = count(1)
        self._last_turn = Counter[int]()  # by author
        self._not_before = dict[int, float]()  # these three by upload
        self._troubles = Counter[int]()
        self._too_slow = set[int]()

    def take(self) -> Turn | None:
        """The oldest upload of the author whose last turn was longest ago."""
        with self._lock:
            if not self.has_recovered:
                self._recover()
                self.has_recovered = True
            self._uploads.requeue(but=[turn.upload.id for turn in self._under_way.values()])
            patient = sum(not turn.is_express for turn in self._under_way.values())
            is_express = patient >= self._patient_places
            ready = list(self._ready(self._uploads.pending(), is_express))
            if not ready:
                return None
            upload = min(ready, key=lambda one: (self._last_turn[one.author], one.attempts))
            self._uploads.begin_check(upload)
            self._last_turn[upload.author] = next(self._turns)
            self._under_way[upload.author] = Turn(upload, is_express)
            return self._under_way[upload.author]

    def was_too_slow(self, upload: Upload) -> None:
        with self._lock:
            self._too_slow.add(upload.id)
            self._uploads.put_back(upload, upload.reason)

    def met_trouble(self, upload: Upload) -> None:
        """It is set aside, and keeps its time. Its author's later uploads may go ahead of it."""
        with self._lock:
            self._delay(upload, _FIRST_WAIT * 2 ** min(self._troubles[upload.id], 10))
            self._troubles[upload.id] += 1
            self._uploads.put_back(upload, COULD_NOT_CHECK)

    def end_turn(self, upload: Upload) -> None:
        with self._lock:
            del self._under_way[upload.author]

    def _recover(self) -> None:
        """From the end of the last worker, which may have been in the middle of some checks."""
        discard_checks(self._database)
        for upload in self._uploads.pending():
            if upload.attempts >= _DELAYED:
                self._delay(upload, 2 ** min(upload.attempts - _DELAYED, 10))
            if upload.attempts >= _SET_ASIDE:
                self._uploads.explain(upload, COULD_NOT_CHECK)

    def _delay(self, upload: Upload, seconds: float) -> None:
        self._not_before[upload.id] = self._database.clock() + min(seconds, _LONGEST_WAIT)

    def _ready(self, pending: Sequence[Upload], is_express: bool) -> Iterator[Upload]:
        """Of each author with no check under way, the first that may begin now."""
        now = self._database.clock()
        under_way = (turn.upload for turn in self._under_way.values())
        is_one_alone = any(upload.attempts >= _CHECKED_ALONE for upload in under_way)
        passed_authors = set(self._under_way)
        for upload in pending:
            if upload.author in passed_authors:
                continue
            must_wait = (
                now < self._not_before.get(upload.id, 0)
                or (is_express and upload.id in self._too_slow)
                or (is_one_alone and upload.attempts >= _CHECKED_ALONE)
            )
            if must_wait and upload.is_set_aside:
                continue  # its author's next may go ahead of it
            passed_authors.add(upload.author)
            if not must_wait:
                yield upload
