"""`arena roster`, `import` and `gradebook`: from a course site's download to the grades."""

import sys
from functools import partial
from pathlib import Path

import click

from arena.cli.application import event_to_grade, open_arena
from arena.cli.entries import why_refused
from arena.cli.options import (
    FILE,
    command_line,
    encoding_option,
    event_argument,
    event_file_option,
    format_option,
    jobs_option,
    no_sandbox_option,
    notice,
    why_option,
)
from arena.course.grade_sheet import Filling
from arena.course.importing import Request
from arena.errors import Invalid, printable
from arena.events.event_file import read_conditions
from arena.parsing.roster_csv import COLUMN_KEYS, UnknownHeadings, read_columns, read_roster
from arena.terminal.console import console, wrapped
from arena.terminal.import_report import import_row, show_import
from arena.terminal.output_formats import print_csv, write_json
from arena.terminal.receipts import with_progress
from arena.wording import plural

_SITES = (
    "moodle",
    "canvas",
    "blackboard",
    "gradescope",
    "brightspace",
    "autolab",
    "github",
    "plain",
)
_columns_option = click.option(
    "--columns",
    metavar="id=HEADING,...",
    help=f"Which column is which, of {', '.join(COLUMN_KEYS)}.",
)


@click.command()
@click.argument("file", type=FILE)
@click.option("--replace", "drops", is_flag=True, help="Drop those whom it does not list.")
@_columns_option
@click.option(
    "--since", metavar="MILESTONE", help="Its teams are a correction, and hold from then on."
)
@encoding_option
@format_option
@why_option
def roster(
    file: Path, drops: bool, since: str | None, columns: str | None, encoding: str | None, form: str
) -> None:
    """
    FILE is a CSV with the columns id and name, and optionally email, username, team, section and
    alias. Load it before or after an import, and again when it changes.

    \b
    Example:
      arena roster class.csv
    """
    try:
        students = read_roster(file, encoding, notice, read_columns(columns) if columns else None)
    except UnknownHeadings as error:
        flag = command_line(["--columns", error.columns])
        raise Invalid(f"{error} Or say which column is which, such as:\n  {flag}") from None
    with open_arena() as arena:
        loaded = arena.load_roster(students, drops, since)
    if form == "json":
        write_json(loaded)
        return
    teams = f" in {plural(loaded.teams, 'team')}" if loaded.teams else ""
    joined = f" Found on it: {plural(loaded.joined, 'earlier author')}." if loaded.joined else ""
    click.echo(f"{plural(loaded.students, 'student')}{teams}, {loaded.new} of them new.{joined}")
    for change in loaded.changes:
        wrapped(console(), printable(change))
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
@click.option("--milestone", metavar="NAME", help="What these are handed in for.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@event_file_option
@jobs_option
@no_sandbox_option
@format_option
@why_option
def import_(
    download: Path,
    site: str | None,
    milestone: str | None,
    dry_run: bool,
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
      arena import submissions.zip --milestone m1
    """
    conditions = read_conditions(None, event_file, notice) if event_file else None
    with open_arena(jobs, no_sandbox) as arena:
        request = Request(download, site, milestone, conditions, dry_run)
        site, imports = arena.import_class(request, partial(with_progress, console(stderr=True)))
    if form == "json":
        write_json(
            {"site": site, "entries": [import_row(imported, why_refused) for imported in imports]}
        )
    else:
        show_import(console(), imports, why_refused)
    if dry_run:
        notice("That was a dry run, so nothing has changed.")
    if not all(imported.receipt.stored for imported in imports):
        raise click.exceptions.Exit(1)


@click.command()
@event_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "json"]),
    default="csv",
    help="How to print it.  [default: csv]",
)
@click.option(
    "--into", type=FILE, help="Print this export of a course site, with a column filled in."
)
@click.option("--column", metavar="HEADING", help="That column's heading, or the start of it.")
@click.option("--value", metavar="FIELD", help="What to fill it with.  [default: mark]")
@_columns_option
@click.option("--overwrite", is_flag=True, help="Replace other marks in it, but no excusal.")
def gradebook(
    event_name: str | None,
    form: str,
    into: Path | None,
    column: str | None,
    value: str | None,
    columns: str | None,
    overwrite: bool,
) -> None:
    """
    A baseline is a bot of the event that belongs to no author. Each gets a column that says
    whether the student's bot is better, worse or too close to tell.

    \b
    Example:
      arena gradebook week-1 > grades.csv
      arena gradebook m1 --into canvas.csv --column "Milestone 1" > filled.csv
    """
    if into or column is not None or value is not None or columns or overwrite:
        if not into or column is None or form != "csv":
            raise Invalid(
                "--into and --column go together. They take --value, --columns and --overwrite, "
                "but not --format."
            )
        filling = Filling(column, value or "mark", columns or "", overwrite)
        with open_arena() as arena:
            filled = event_to_grade(arena, event_name).fill_in(into, filling)
        sys.stdout.buffer.write(filled.data)
        for note in filled.notes:
            notice(note)
        return
    with open_arena() as arena:
        book = event_to_grade(arena, event_name).gradebook()
    if form == "json":
        write_json(book.as_json())
    else:
        print_csv(book.as_csv(), book.notes)
