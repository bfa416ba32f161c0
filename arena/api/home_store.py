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
        database = Database(self.home, notice=self.notice, clock=self.clock)
        return self.to_close.enter_context(closing(database))

    @cached_property
    def writer(self) -> Database:
        self.reader = self.open_database()  # which must see what it writes
        return self.reader

    def open_database(self) -> Database:
        """A further connection, for another thread."""
        database = Database(self.home, write=True, notice=self.notice, clock=self.clock)
        return self.to_close.enter_context(closing(database))
