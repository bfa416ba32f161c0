"""Keep the matches of an author's last `check`, `match` or `compare`, to replay and to read."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from msgspec.structs import replace

from arena.bots.lineup import Lineup
from arena.errors import ArenaError, Conflict
from arena.records import Notice, Outcome, Table
from arena.store.database import Database
from arena.store.events import StoredEvent, add_event, list_events
from arena.store.removal import delete_rows


class Trial:
    """The command goes on if they cannot be kept, as in a read-only folder."""

    def __init__(self, event: StoredEvent | None, notice: Notice) -> None:
        self._event, self._notice = event, notice

    @property
    def name(self) -> str | None:
        return self._event.name if self._event else None

    def keep(self, *outcomes: Outcome) -> None:
        if not (event := self._event):
            return
        try:
            with event.database.transaction():
                for outcome in outcomes:
                    record, last = outcome.record, event.last_table()
                    table = Table(
                        record.table, 1, record.match, tuple(s.name for s in record.seats)
                    )
                    is_new = not last or last.number != table.number
                    event.add_tables([table] * is_new, event.planned + 1)
                    event.add_match(outcome)
        except ArenaError as error:
            self._notice(f"The matches are not kept: {error}")
            self._event = None


@contextmanager
def kept_trial(
    command: str, lineup: Lineup, database: Callable[[], Database], notice: Notice
) -> Iterator[Trial]:
    """It takes the place of that command's last, unless another process is still playing that."""
    event = None
    with ExitStack() as locks:
        try:
            with (store := database()).transaction():
                for old in (one for one in list_events(store) if one.settings.trial == command):
                    with suppress(Conflict), old.locked():
                        delete_rows(old)
                settings = replace(lineup.settings(len(lineup.bots)), trial=command)
                new = add_event(store, command, "", settings, dict.fromkeys(lineup.entrants, ()), 0)
                locks.enter_context(new.locked())
            event = new
        except (ArenaError, OSError) as error:
            notice(f"The matches are not kept: {error}")
        yield Trial(event, notice)
