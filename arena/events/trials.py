"""Keep the matches of an author's last `check`, `compare` or the like, to read later."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress

from arena.errors import ArenaError, Conflict
from arena.records import CostlyMove, Entrant, Notice, Outcome, Settings, Table
from arena.store.costly_moves import mark_costly_moves
from arena.store.database import Database
from arena.store.events import add_event, list_events
from arena.store.match_log import MatchLog
from arena.store.removal import delete_rows


class Trial:
    """Where a command's matches are kept. If they cannot be, the command still goes on."""

    def __init__(self, event: MatchLog | None, notice: Notice) -> None:
        self._event = event
        self._notice = notice

    @property
    def name(self) -> str | None:
        return self._event.name if self._event else None

    def keep(self, *outcomes: Outcome) -> None:
        def store_all(event: MatchLog) -> None:
            with event.database.transaction():
                for outcome in outcomes:
                    _store(event, outcome)

        self._write(store_all)

    def mark(self, bot: str, costly: Mapping[int, list[CostlyMove]]) -> None:
        self._write(lambda event: mark_costly_moves(event, bot, costly))

    def _write(self, change: Callable[[MatchLog], None]) -> None:
        if not self._event:
            return
        try:
            change(self._event)
        except ArenaError as error:
            self._notice(f"The matches are not kept: {error}")
            self._event = None


def _store(event: MatchLog, outcome: Outcome) -> None:
    record = outcome.record
    last = event.last_table()
    new_tables = []
    if last is None or last.number != record.table:
        seating = tuple(seat.name for seat in record.seats)
        new_tables.append(Table(record.table, round=1, first_match=record.match, seating=seating))
    event.add_tables(new_tables, event.planned + 1)
    event.add_match(outcome)


@contextmanager
def kept_trial(
    command: str,
    settings: Settings,
    entrants: Iterable[Entrant],
    database: Callable[[], Database],
    notice: Notice,
) -> Iterator[Trial]:
    """A trial that replaces the command's last one, unless that is still being played."""
    event = None
    with ExitStack() as locks:
        try:
            store = database()
            with store.transaction():
                for old in list_events(store, MatchLog):
                    if old.kind == command:
                        with suppress(Conflict), old.locked():
                            delete_rows(old)
                new = add_event(store, command, command, "", settings, dict.fromkeys(entrants, ()))
                locks.enter_context(new.locked())
            event = new.as_played()
        except (ArenaError, OSError) as error:
            notice(f"The matches are not kept: {error}")
        yield Trial(event, notice)
