"""The options that several commands share, and the words of the commands that they suggest."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from arena.errors import NotFound, printable

FILE = click.Path(path_type=Path, readable=False)
real_names_option = click.option(
    "--real-names", is_flag=True, help="Show people's real names, and not their bots' public ones."
)


class _OutputFormat(click.Choice[str]):
    """An event has a format too, which is easily taken for this one."""

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if value in self.choices:
            return value
        from arena.events.formats import FORMATS  # which --help has no use for

        name = value.lower().replace("_", "-")
        if name in FORMATS:
            self.fail(
                f"that only says how to print the results. For a {name} event, put the line "
                f'"format: {name}" in the event file.'
            )
        return super().convert(value, param, ctx)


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
    type=_OutputFormat(["table", "json"]),
    default="table",
    help="How to print it.  [default: table]",
)
standings_format_option = click.option(
    "--format",
    "form",
    type=_OutputFormat(["table", "json", "csv", "markdown", "latex"]),
    default="table",
    help="How to print it.  [default: table]",
)
anchor_option = click.option(
    "--anchor", metavar="BOT", help="Fix this bot at 1500, in place of the average."
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The file's, such as cp1251.  [default: worked out]"
)
no_sandbox_option = click.option(
    "--no-sandbox", is_flag=True, help="Run the bots unconfined. Only for code that you trust."
)
quick_option = click.option(
    "--quick", is_flag=True, help="The same matches, sooner: Python bots run with no sandbox."
)
event_argument = click.argument("event_name", metavar="[EVENT]", required=False)
event_option = click.option(
    "--event",
    "event_name",
    metavar="NAME",
    help="A stored event, by its name.  [default: the latest]",
)
seed_option = click.option("--seed", help="Any text. The same seed gives the same deals.")
rules_option = click.option(
    "--rules",
    "preset",
    type=click.Choice(["classic", "open"]),
    help="The preset.  [default: classic]",
)
event_file_option = click.option(
    "--event",
    "event_file",
    callback=lambda context, _, word: None if word is None else _event_file(word),
    metavar="FILE|URL",
    help="Use the rules and limits of this event file, or of the server at this address.",
)
why_option = click.option(
    "--why",
    metavar="TEXT",
    expose_value=False,
    callback=lambda context, _, text: context.meta.update(why=text),
    help="The reason, for the log of actions.",
)
match_argument = click.argument("number", metavar="MATCH", type=click.IntRange(1))


def _event_file(word: str) -> Path:
    if not word.lower().startswith(("http://", "https://")):
        path = Path(word)
        if not (os.path.exists(path) or path.suffix):
            raise NotFound(
                f'There is no file "{word}". Here --event wants an event file, such as cup.yaml, '
                "or a server's address, and not the name of a stored event."
            )
        return path
    from arena.bots.server_client import fetch_event_file  # httpx is slow to import

    return fetch_event_file(word)


def notice(message: str) -> None:
    # A live panel replaces sys.stderr, and `err=True` would bypass it.
    click.echo(printable(message), sys.stderr)


def home() -> Path:
    path: Path = click.get_current_context().obj
    return path


def arena_words() -> list[str]:
    """The start of a command that would find the same home folder as this one."""
    source = click.get_current_context().find_root().get_parameter_source("home")
    given = source == click.core.ParameterSource.COMMANDLINE
    return ["arena", "--home", str(home())] if given else ["arena"]


def condition_flags(preset: str | None, event_file: Path | None, no_sandbox: bool) -> list[str]:
    """The flags that give another command the same conditions as this one."""
    flags = []
    if preset:
        flags += ["--rules", preset]
    if event_file:
        flags += ["--event", str(event_file)]
    if no_sandbox:
        flags.append("--no-sandbox")
    return flags


def event_words(name: str) -> list[str]:
    """An event's name as a command's last argument, where it will not be taken for a flag."""
    return ["--", name] if name.startswith("-") else [name]


def command_line(words: Sequence[str]) -> str:
    """Quoted for this system's shell."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def as_word(path: str) -> str:
    """A path as a command's argument, where it will not be taken for a flag."""
    return f"./{path}" if path.startswith("-") else path
