"""The set-up that an author's commands share: bots, rules and limits, with nothing stored."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import click
from msgspec.structs import replace

from arena.cli.options import home, require_unix, use_sandbox
from arena.errors import BadInput
from arena.records import Entrant, Plan, Settings
from arena.tournament.event_file import read_event_file
from arena.tournament.lobby import Arrival, Lobby
from swoop import Rules
from swoop.dealer import table_secret
from swoop.messages import Limits


@dataclass(frozen=True)
class Workbench:
    shelf: Path
    arrivals: list[Arrival]
    entrants: list[Entrant]  # each with a name of its own
    settings: Settings
    sandbox: bool

    def plan(self, seed: str, seats: Sequence[Entrant] = ()) -> Plan:
        return Plan(
            secret=table_secret(seed, 1),
            rules=self.settings.rules,
            limits=self.settings.limits,
            seats=tuple(seats or self.entrants),
            sandbox=self.sandbox,
        )


def scratch_shelf() -> Path:
    """A shelf that goes when the command ends."""
    folder = tempfile.TemporaryDirectory(prefix="arena-")
    return Path(click.get_current_context().with_resource(folder))


def set_up(
    words: Sequence[str], preset: str | None, event_file: Path | None, no_sandbox: bool
) -> Workbench:
    """A table of the bots that `words` name."""
    require_unix()
    rules, limits = Rules(), Limits()
    if event_file:
        file = read_event_file(event_file)
        rules, limits = file.rules, file.limits
    if preset:
        rules = Rules.preset(preset)
    try:
        rules.pack(len(words))
    except ValueError as error:
        raise BadInput(
            f"{error}. Name more bots or fewer; sample:greedy will fill a seat."
        ) from None
    lobby = Lobby(scratch_shelf(), [home(), *filter(None, [event_file])])
    arrivals = [lobby.enter(word, Path()) for word in words]
    sandbox = use_sandbox(no_sandbox, all(arrival.is_own for arrival in arrivals))
    entrants: dict[str, Entrant] = {}
    for entrant in lobby.admit(arrivals, sandbox):
        names = (f"{entrant.name}-{n}" if n > 1 else entrant.name for n in count(1))
        name = next(name for name in names if name not in entrants)
        entrants[name] = replace(entrant, name=name)
    settings = Settings(table_size=len(words), rounds=1, rules=rules, limits=limits)
    return Workbench(lobby.shelf, arrivals, list(entrants.values()), settings, sandbox)
