"""The `arena` command, and the table of its commands.

A command's module is imported only when that command is asked for, so `arena --help` imports none.
Commands share a module only if they need much the same imports.
"""

import inspect
import io
import signal
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import click

from arena import __version__
from arena.cli.errors import exit_status, explained
from arena.errors import ArenaError, printable


class _Listing(NamedTuple):
    module: str  # of this package
    summary: str  # the first line of the command's help; its docstring holds the rest

    @property
    def first_sentence(self) -> str:
        return self.summary.partition(".")[0] + "."


_SECTIONS = {
    "Write a bot": {
        "new": _Listing("new", "Write a working bot into DIR."),
        "check": _Listing("check_and_pack", "Try a bot as an event would. Any fault fails it."),
        "match": _Listing("match_and_play", "Play one match between 3 to 8 bots."),
        "compare": _Listing("compare", "Find out whether NEW is better than OLD."),
        "tune": _Listing("tune", "Find better values for a bot's parameters."),
        "league": _Listing("league", "Rate a bot among all its earlier versions."),
        "review": _Listing("review", "Get advice that was tried in your bot."),
        "play": _Listing("match_and_play", "Sit at a table yourself, against 2 to 7 bots."),
        "pack": _Listing("check_and_pack", "Check a bot, and write the zip to hand in."),
        "push": _Listing("push", "Upload a bot to a server, and wait for its verdict."),
        "pull": _Listing("pull", "Fetch your matches from a server, with your logs."),
    },
    "Take entries": {
        "submit": _Listing("entries", "Check bots, and enter them in the registry."),
        "bots": _Listing("entries", "List the submitted bots."),
        "withdraw": _Listing("entries", "Keep a submitted bot, or a version, out of new events."),
        "rename": _Listing("entries", "Give a submitted bot another name."),
    },
    "Run an event": {
        "demo": _Listing("run", "Play a short event between the sample bots."),
        "run": _Listing("run", "Play the event that FILE describes, and print its standings."),
        "resume": _Listing("run", "Play what an interrupted event has left."),
        "extend": _Listing("run", "Play on when the top is too close to call, or add a late bot."),
        "doctor": _Listing("doctor", "Show, by trying, what the sandbox enforces on this machine."),
    },
    "Read the results": {
        "results": _Listing(
            "results", "Show an event's standings; by default, the latest event's."
        ),
        "matches": _Listing(
            "matches_and_replay", "List an event's matches, or those that pass every filter."
        ),
        "replay": _Listing("matches_and_replay", "Step through a match."),
        "show": _Listing("show", "Put a stage on a projector, as a race that ends on a podium."),
        "site": _Listing("site", "Write an event's web site, with replays."),
        "events": _Listing("results", "List the events, oldest first."),
        "export": _Listing("export", "Print an event's matches for other programs."),
        "rate": _Listing("rate", "Rate any file of results."),
    },
    "Defend the results": {
        "logs": _Listing("appeals", "Show a bot's faults and what it printed."),
        "verify": _Listing("appeals", "Check every match of an event or export; print its digest."),
        "rerun": _Listing("appeals", "Play a match again, and show the first move that differs."),
        "disqualify": _Listing("appeals", "Take a bot out of an event's standings."),
    },
    "Run a server": {
        "serve": _Listing("serve", "Take uploads, and rate them on a standing ladder."),
        "invite": _Listing("invite_and_token", "Print one-time links to the server, as CSV."),
        "token": _Listing(
            "invite_and_token", "Print a new API token, making the author if need be."
        ),
    },
    "Teach a class": {
        "roster": _Listing("course", "Load or update the class list."),
        "import": _Listing("course", "Take in a whole class from a course site."),
        "gradebook": _Listing("course", "Print a row for every student, for a spreadsheet."),
        "feedback": _Listing("feedback", "Write a private page for each author."),
    },
    "Keep the home": {
        "actions": _Listing("actions", "Print the log of who changed what, when and why."),
        "backup": _Listing("housekeeping", "Copy the home to a zip, even during a run."),
        "delete": _Listing("housekeeping", "Remove an event, and code that nothing else needs."),
        "erase": _Listing("housekeeping", "Remove a person: their name, id, code and logs."),
    },
}


_LISTINGS = {name: listing for section in _SECTIONS.values() for name, listing in section.items()}


@cache
def _load_command(name: str) -> click.Command:
    listing = _LISTINGS[name]
    module = import_module(f"{__name__}.{listing.module}")
    command: click.Command = getattr(module, "import_" if name == "import" else name)
    details = inspect.cleandoc(command.help or "")
    command.help = f"{listing.summary}\n\n{details}"
    return command


class _LazyCommands(Mapping[str, click.Command]):
    """What the group's `list_commands` and `get_command` read. Only a look-up imports."""

    def __getitem__(self, name: str) -> click.Command:
        return _load_command(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_LISTINGS)

    def __len__(self) -> int:
        return len(_LISTINGS)


class _ArenaGroup(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ArenaError as error:
            message = explained(error)
            status = exit_status(error)
        except KeyboardInterrupt as interruption:
            message = str(interruption) or "Interrupted."
            status = 130
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            message = f"{where}{error.strerror or error}."
            status = 1
        click.echo(printable(message), err=True)
        raise click.exceptions.Exit(status)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in _SECTIONS.items():
            rows = [(f"{name:10}", listing.first_sentence) for name, listing in section.items()]
            with formatter.section(title):
                formatter.write_dl(rows)


@click.group(
    cls=_ArenaGroup,
    commands=_LazyCommands(),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--home",
    type=click.Path(path_type=Path, readable=False),
    metavar="DIR",
    envvar="ARENA_HOME",
    default=".arena",
    help="Where events and bots are kept.  [default: $ARENA_HOME, or ./.arena]",
)
@click.version_option(__version__, message="arena %(version)s")
@click.pass_context
def arena(context: click.Context, home: Path) -> None:
    """Tournaments for sandboxed bots that play the card game Swoop.

    \b
    Example:
      arena demo
    """
    context.obj = home.expanduser()


def main() -> None:
    for name in (
        "SIGTERM",
        "SIGHUP",
        "SIGBREAK",
    ):  # as orderly as Ctrl-C, unless nohup has said otherwise
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    _ignore_errors_on_stderr()
    arena(prog_name="arena")


def _ignore_errors_on_stderr() -> None:
    """A long command goes on when its progress and notices can no longer be written."""
    stderr = sys.stderr
    is_windows_console = sys.platform == "win32" and stderr.isatty()  # which is no file of bytes
    if isinstance(stderr, io.TextIOWrapper) and not is_windows_console:
        buffer = io.BufferedWriter(_UnfailingFile(stderr.fileno(), "w", closefd=False))
        sys.stderr = io.TextIOWrapper(buffer, stderr.encoding, stderr.errors, line_buffering=True)


class _UnfailingFile(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:  # the end of a pipe, a closed terminal, or a log on a full disk
            return len(data)
