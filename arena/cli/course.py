"""`arena roster`, `import` and `gradebook`: from a course site's download to the grades."""

from functools import partial
from pathlib import Path

import click

from arena.cli.application import open_arena
from arena.cli.entries import why_refused
from arena.cli.options import (
    FILE,
    encoding_option,
    event_argument,
    event_file_option,
    format_option,
    jobs_option,
    no_sandbox_option,
    notice,
)
from arena.errors import printable
from arena.events.event_file import read_conditions
from arena.parsing.roster_csv import read_roster
from arena.terminal.console import console, wrapped
from arena.terminal.import_report import import_row, show_import
from arena.terminal.output_formats import print_csv, write_json
from arena.terminal.receipts import with_progress
from arena.wording import plural

_SITES = ("moodle", "canvas", "blackboard", "gradescope", "github", "plain")


@click.command()
@click.argument("file", type=FILE)
@encoding_option
@format_option
def roster(file: Path, encoding: str | None, form: str) -> None:
    """
    FILE is a CSV with the columns id and name, and optionally email, username, team and alias.
    Load it before or after an import, and again when it changes.

    \b
    Example:
      arena roster class.csv
    """
    students = read_roster(file, encoding, notice)
    with open_arena() as arena:
        loaded = arena.load_roster(students)
    if form == "json":
        write_json(loaded)
        return
    teams = f" in {plural(loaded.teams, 'team')}" if loaded.teams else ""
    joined = f" Found on it: {plural(loaded.joined, 'earlier author')}." if loaded.joined else ""
    click.echo(f"{plural(loaded.students, 'student')}{teams}, {loaded.new} of them new.{joined}")
    for warning in loaded.warnings:
        wrapped(console(), printable(warning), style="yellow")


@click.command("import")
@click.argument("download", type=FILE)
@click.option(
    "--from",
    "site",
    type=click.Choice(_SITES, case_sensitive=False),
    metavar="SITE",
    help=f"One of {', '.join(_SITES)}.  [default: worked out]",
)
@event_file_option
@jobs_option
@no_sandbox_option
@format_option
def import_(
    download: Path,
    site: str | None,
    event_file: Path | None,
    jobs: int | None,
    no_sandbox: bool,
    form: str,
) -> None:
    """
    DOWNLOAD is the site's zip, or a folder. Each author's bot plays a match in the sandbox, and is
    stored under their name. The exit status is 1 if any was refused.

    \b
    Example:
      arena import submissions.zip
    """
    conditions = read_conditions(None, event_file, notice) if event_file else None
    with open_arena(jobs, no_sandbox) as arena:
        site, imports = arena.import_class(
            download, site, conditions, partial(with_progress, console(stderr=True))
        )
    if form == "json":
        write_json(
            {"site": site, "entries": [import_row(imported, why_refused) for imported in imports]}
        )
    else:
        show_import(console(), imports, why_refused)
    if not all(imported.receipt.stored for imported in imports):
        raise click.exceptions.Exit(1)


@click.command()
@event_argument
@click.option(
    "--format", "form", type=click.Choice(["csv", "json"]), default="csv", help="[default: csv]"
)
def gradebook(event_name: str | None, form: str) -> None:
    """
    A baseline is a bot of the event that belongs to no author. Each gets a column that says
    whether the student's bot is better, worse or too close to tell.

    \b
    Example:
      arena gradebook week-1 > grades.csv
    """
    with open_arena() as arena:
        book = arena.event(event_name).gradebook()
    if form == "json":
        write_json(book._asdict())
    else:
        print_csv(book.as_csv(), book.notes)
