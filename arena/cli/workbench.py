"""The set-up that an author's commands share: bots, rules and limits, with nothing stored."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from arena.cli.options import home, notice, open_database, require_unix, use_sandbox
from arena.errors import ArenaError, BadInput
from arena.records import Entrant, Outcome, Plan, Settings
from arena.referee.pool import Referees
from arena.store.registry import Registry
from arena.tournament.event_file import read_event_file
from arena.tournament.lobby import Arrival, Lobby, try_starting
from swoop import Rules
from swoop.dealer import table_secret
from swoop.messages import Limits

if TYPE_CHECKING:
    from arena.referee.match import SeatedBot


@dataclass(frozen=True)
class Workbench:
    lobby: Lobby
    arrivals: list[Arrival]
    entrants: list[Entrant]  # each with a name of its own
    settings: Settings
    sandbox: bool
    event_table_size: int | None

    @property
    def shelf(self) -> Path:
        return self.lobby.shelf

    def plan(self, seed: str, seats: Sequence[Entrant] = ()) -> Plan:
        return Plan(
            secret=table_secret(seed, 1),
            rules=self.settings.rules,
            limits=self.settings.limits,
            seats=tuple(seats or self.entrants),
            sandbox=self.sandbox,
        )

    def require_starting(self, referees: Referees) -> None:
        for entrant in try_starting(self.entrants, referees, self.settings, self.sandbox):
            if entrant.broken is not None:
                raise ArenaError(f"{entrant.name} cannot start:\n{entrant.broken}")

    def guests(self, anyone: bool) -> dict[str, "SeatedBot"]:
        """The Python bots that may run in this process: the user's own, unless `anyone`."""
        from arena.referee.in_process_bot import InProcessBot

        guests: dict[str, SeatedBot] = {}
        for arrival, entrant in zip(self.arrivals, self.entrants, strict=True):
            if (anyone or arrival.is_own) and not entrant.program.command:
                copy = self.shelf / entrant.program.hash
                guests[entrant.name] = InProcessBot(
                    copy, arrival.path, self.settings.limits.bank_ms
                )
        if guests:
            notice(f"Running in this process, unconfined and with no clock: {', '.join(guests)}.")
        if rest := [entrant.name for entrant in self.entrants if entrant.name not in guests]:
            notice(f"Not your own Python files, so run as usual, and not here: {', '.join(rest)}.")
        return guests

    def play_here(self, plan: Plan, guests: Mapping[str, "SeatedBot"]) -> Outcome:
        from arena.referee.worker import referee_here

        return referee_here(plan, self.shelf, guests)


def scratch_shelf() -> Path:
    """A shelf that goes when the command ends."""
    folder = tempfile.TemporaryDirectory(prefix="arena-")
    return Path(click.get_current_context().with_resource(folder))


def conditions(preset: str | None, event_file: Path | None) -> tuple[Rules, Limits, int | None]:
    """The rules, the limits and any table size that `--rules` and `--event` ask for."""
    rules, limits, size = Rules(), Limits(), None
    if event_file:
        file = read_event_file(event_file)
        rules, limits, size = file.rules, file.limits, file.table_size
    return Rules.preset(preset) if preset else rules, limits, size


def set_up(
    words: Sequence[str],
    preset: str | None,
    event_file: Path | None,
    no_sandbox: bool,
    person: str | None = None,
) -> Workbench:
    """A table of the bots that `words` name, with a seat and a name kept for any `person`."""
    require_unix()
    rules, limits, event_table_size = conditions(preset, event_file)
    players = len(words) + bool(person)
    try:
        rules.pack(players)
    except ValueError as error:
        raise BadInput(
            f"{error}. Name more bots or fewer; sample:greedy will fill a seat."
        ) from None
    lobby = Lobby(scratch_shelf(), [home(), *filter(None, [event_file])], Registry(open_database()))
    arrivals = [lobby.enter(word, Path()) for word in words]
    sandbox = use_sandbox(no_sandbox, all(arrival.is_own for arrival in arrivals))
    entrants: dict[str, Entrant] = {}
    for entrant in lobby.admit(arrivals, sandbox):
        names = (f"{entrant.name}-{n}" if n > 1 else entrant.name for n in count(1))
        name = next(name for name in names if name not in (*entrants, person))
        entrants[name] = replace(entrant, name=name)
    settings = Settings(table_size=players, rounds=1, rules=rules, limits=limits)
    return Workbench(lobby, arrivals, list(entrants.values()), settings, sandbox, event_table_size)
