"""The options that several commands share, and the way to the application."""

import logging
import shlex
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.errors import (
    printable,
)

if TYPE_CHECKING:
    from arena.api import Application

FILE = click.Path(path_type=Path, readable=False)

jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="Matches to play at once.  [default: one a core]",
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Play on this Dask scheduler, such as tcp://HOST:8786."
)
format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json"]),
    default="table",
    help="[default: table]",
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The file's, such as cp1251.  [default: worked out]"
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


def open_arena(
    jobs: int | None = None, no_sandbox: bool = False, cluster: str | None = None
) -> "Application":
    from arena.api import Application

    if cluster is not None:  # Dask logs tracebacks for what the arena reports in a line
        logging.disable()
        warnings.filterwarnings("ignore", module="distributed")
    return Application(home(), jobs=jobs, cluster=cluster, sandbox=not no_sandbox, notice=notice)


def arena_words() -> list[str]:
    """The start of a command that would find the same home folder as this one."""
    source = click.get_current_context().find_root().get_parameter_source("home")
    given = source == click.core.ParameterSource.COMMANDLINE
    return ["arena", "--home", str(home())] if given else ["arena"]


def condition_flags(preset: str | None, event_file: Path | None, no_sandbox: bool) -> list[str]:
    """Those that give another command the same conditions as this one."""
    flags = ["--rules", preset] if preset else []
    flags += ["--event", str(event_file)] if event_file else []
    return flags + ["--no-sandbox"] * no_sandbox


def as_word(path: str) -> str:
    """So that a command does not take it for a flag."""
    return f"./{path}" if path.startswith("-") else path


def tell_kept(arena: "Application", match: int = 1) -> None:
    """Where an author's matches can be looked at."""
    if name := arena.last_trial:
        replay = shlex.join([*arena_words(), "replay", str(match), "--event", name])
        notice(f"To step through it: {replay}")
