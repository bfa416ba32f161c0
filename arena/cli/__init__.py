"""The `arena` command. Each command imports what it needs as it runs, so that help is quick."""

import io
import signal
import sys
from pathlib import Path
from typing import Any

import click

from arena import __version__
from arena.cli import (
    appeals,
    authoring,
    browsing,
    comparing,
    course,
    doctor,
    entries,
    housekeeping,
    playing,
    results,
    running,
    serving,
)
from arena.cli.errors import exit_status, explained
from arena.cli.streams import outlast_stderr
from arena.errors import ArenaError, printable

_SECTIONS = {
    "Write a bot": (
        *(authoring.new, authoring.check, playing.match),
        *(comparing.compare, playing.play, authoring.pack, serving.push),
    ),
    "Take entries": (entries.submit, entries.bots, entries.withdraw),
    "Run an event": (running.demo, running.run, running.resume, running.extend, doctor.doctor),
    "Read the results": (
        *(results.results, browsing.matches, browsing.replay, browsing.site),
        *(results.events, results.export, results.rate),
    ),
    "Defend the results": (appeals.logs, appeals.verify, appeals.rerun, appeals.disqualify),
    "Run a server": (serving.serve, serving.invite, serving.token),
    "Teach a class": (course.roster, course.import_, course.gradebook, course.feedback),
    "Keep the home": (housekeeping.backup, housekeeping.delete, housekeeping.erase),
}


class _Arena(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ArenaError as error:
            message, status = explained(error), exit_status(error)
        except KeyboardInterrupt as interruption:
            message, status = str(interruption) or "Interrupted.", 130
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            message, status = f"{where}{error.strerror or error}.", 1
        click.echo(printable(message), err=True)
        raise click.exceptions.Exit(status)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:10}", c.get_short_help_str(64)) for c in commands])


@click.group(
    cls=_Arena,
    commands=[command for commands in _SECTIONS.values() for command in commands],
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
    for name in ("SIGTERM", "SIGHUP"):  # as orderly as Ctrl-C, unless nohup has said otherwise
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    outlast_stderr()
    arena(prog_name="arena")
