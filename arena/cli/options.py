"""Options and small steps that several commands share."""

import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.errors import BadInput, printable, suggest

if TYPE_CHECKING:
    from arena.records import Entrant
    from arena.referee.pool import Referees
    from arena.store.database import Database
    from arena.store.events import Event

FILE = click.Path(path_type=Path, readable=False)

jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="Matches to play at once.  [default: one a core]",
)
no_sandbox_option = click.option(
    "--no-sandbox", is_flag=True, help="Run the bots unconfined. Only for code that you trust."
)
event_argument = click.argument("event_name", metavar="[EVENT]", required=False)
event_option = click.option(
    "--event", "event_name", metavar="EVENT", help="The event.  [default: the latest]"
)
seed_option = click.option("--seed", help="Any text. The same seed gives the same deals.")
rules_option = click.option(
    "--rules", "preset", type=click.Choice(["classic", "open"]), help="[default: classic]"
)
event_file_option = click.option(
    "--event",
    "event_file",
    type=FILE,
    metavar="FILE",
    help="Use this event file's rules and limits.",
)
match_argument = click.argument("number", metavar="MATCH", type=click.IntRange(1))


def notice(message: str) -> None:
    click.echo(printable(message), sys.stderr)  # which a live panel replaces; `err` would bypass it


def home() -> Path:
    path: Path = click.get_current_context().obj
    return path


def open_database(write: bool = False) -> "Database":
    """It is closed when the command ends."""
    from arena.store.database import Database

    return click.get_current_context().with_resource(closing(Database(home(), write=write)))


def open_event(name: str | None, write: bool = False) -> "Event":
    from arena.store.events import find_event

    event = find_event(open_database(), name)  # first, so that a mistake makes no home folder
    return find_event(open_database(write=True), event.name) if write else event


def arena_words() -> list[str]:
    """The start of a command that would find the same home folder as this one."""
    source = click.get_current_context().find_root().get_parameter_source("home")
    given = source == click.core.ParameterSource.COMMANDLINE
    return ["arena", "--home", str(home())] if given else ["arena"]


def open_referees(shelf: Path, jobs: int | None) -> "Referees":
    """They are closed when the command ends, if not before."""
    from arena.referee.cores import usable_cores
    from arena.referee.pool import LocalReferees

    referees = LocalReferees(shelf, jobs or usable_cores())
    return click.get_current_context().with_resource(closing(referees))


def entrant_named(event: "Event", word: str) -> "Entrant":
    """By its name, or by the word that entered it, such as `sample:greedy` or `bots/ada.py`."""
    from arena.intake.names import name_key

    entrants = {name_key(entrant.name): entrant for entrant in event.entrants()}
    for name in (word, word.removeprefix("sample:"), word.rpartition("@")[0], Path(word).stem):
        if name_key(name) in entrants:
            return entrants[name_key(name)]
    raise BadInput(f'{event.name} has no bot "{word}". {suggest(word, entrants)}')


def require_unix() -> None:
    if sys.platform == "win32":
        raise BadInput(
            "Bots cannot be started on Windows, which lacks ZeroMQ's ipc:// sockets. "
            "Install Swoop Arena inside WSL2. The SDK's simulation works here as it is."
        )


def use_sandbox(no_sandbox: bool, own_code: bool = False) -> bool:
    """Whether to confine the bots. `own_code` may run without, where there is no sandbox."""
    from arena.sandbox.support import obstacle

    require_unix()
    if no_sandbox:
        notice("The sandbox is off: these bots can do all that you can.")
    elif obstacle() and own_code:
        notice(f"Running these bots unconfined, because {obstacle()}.")
    elif obstacle():
        raise BadInput(
            f"The bots cannot be confined: {obstacle()}. Use a Linux machine or VM; "
            "or, if you trust every one of these bots, add --no-sandbox."
        )
    return not (no_sandbox or obstacle())
