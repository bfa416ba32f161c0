"""A home's store, which is all that the commands that only read need."""

import time
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path

from arena.records import Notice
from arena.store.database import Clock, Database


class HomeStore:
    """Nothing is opened until it is needed."""

    def __init__(self, home: Path, notice: Notice, clock: Clock = time.time) -> None:
        self.home = home
        self.notice = notice
        self.clock = clock
        self.to_close = ExitStack()

    def close(self) -> None:
        self.to_close.close()

    @cached_property
    def reader(self) -> Database:
        """It makes no home where there is none."""
        return self._open(write=False)

    @cached_property
    def writer(self) -> Database:
        self.reader = self.open_database()  # which must see what it writes
        return self.reader

    def open_database(self) -> Database:
        """A further connection, for another thread."""
        return self._open(write=True)

    def _open(self, write: bool) -> Database:
        database = Database(self.home, write=write, notice=self.notice, clock=self.clock)
        self.to_close.enter_context(closing(database))
        if database.is_writable and database.value("SELECT 1 FROM grades_before_upgrade"):
            from arena.course.upgrade import report_changed_marks  # slow, and seldom needed

            report_changed_marks(database, self.notice)
        return database
