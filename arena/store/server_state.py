"""What a server remembers of its admins' decisions."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from arena.records import FINAL
from arena.store.database import Database, to_json

Paper = Literal["gradebook", "feedback"]


class Run(Struct, frozen=True, omit_defaults=True):
    """How a milestone's event stands. It is stored, so a field may only be added."""

    event: str | None = None  # its name
    wanted: bool = False  # a first event, or one in its place
    wants_late_entries: bool = False
    problem: str | None = None  # why what was wanted could not be done
    stopped: bool = False
    published: bool = False
    earlier: tuple[str, ...] = ()  # the events that it replaced


class Ask(Struct, frozen=True):
    """Of the worker, by an admin who waits for the answer."""

    id: str
    event: str
    paper: Paper


class ServerState(Struct, frozen=True, omit_defaults=True):
    """It is stored, so a field may be added, with a default, but never changed."""

    url: str = ""  # as users last reached it
    lifted: float | None = None  # the freeze that an admin lifted
    milestones: dict[str, str] = {}  # as last served, in order, each with its times in words
    runs: dict[str, Run] = {}  # by milestone
    asks: tuple[Ask, ...] = ()
    pardons: dict[int, int] = {}  # by a bot's position: how often its forfeits were forgiven

    def run(self, milestone: str) -> Run:
        return self.runs.get(milestone, Run())

    def milestone_of(self, event: str) -> str | None:
        return next((name for name, run in self.runs.items() if run.event == event), None)


class _OneFinal(Struct):
    """How version 2 of the store kept the one run that it could have."""

    final: str | None = None
    final_wanted: bool = False
    final_problem: str | None = None
    published: bool = False


def server_state(database: Database) -> ServerState:
    rows = database.rows("SELECT facts FROM server")
    if not rows:
        return ServerState()
    state = database.decode(rows[0][0], ServerState)
    old = database.decode(rows[0][0], _OneFinal)
    if old == _OneFinal():
        return state
    run = Run(old.final, old.final_wanted, problem=old.final_problem, published=old.published)
    return replace(state, runs={FINAL: run})


def change_state(database: Database, **changes: Any) -> None:
    with database.transaction():
        state = replace(server_state(database), **changes)
        database.rows("DELETE FROM server")
        database.insert("server", facts=to_json(state))


def change_run(database: Database, milestone: str, **changes: Any) -> None:
    with database.transaction():
        state = server_state(database)
        run = replace(state.run(milestone), **changes)
        change_state(database, runs=state.runs | {milestone: run})
