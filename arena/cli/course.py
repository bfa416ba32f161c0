"""Commands for a class: from the course site's download to the gradebook."""

from functools import partial
from pathlib import Path

import click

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
    open_arena,
)
from arena.errors import printable
from arena.wording import plural

_SITES = ("moodle", "canvas", "blackboard", "gradescope", "github", "plain")


@click.command()
@click.argument("file", type=FILE)
@encoding_option
@format_option
def roster(file: Path, encoding: str | None, form: str) -> None:
    """Load or update the class list.

    FILE is a CSV with the columns id and name, and optionally email, username, team and alias.
    Load it before or after an import, and again when it changes.

    \b
    Example:
      arena roster class.csv
    """
    from arena.parsing.roster_csv import read_roster
    from arena.terminal.console import console, wrapped
    from arena.terminal.formats import write_json

    students = read_roster(file, encoding, notice)
    with open_arena() as arena:
        loaded = arena.load_roster(students)
    if form == "json":
        write_json(loaded)
        return
    teams = f" in {plural(loaded.teams, 'team')}" * bool(loaded.teams)
    joined = f" Found on it: {plural(loaded.joined, 'earlier author')}." * bool(loaded.joined)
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
    """Take in a whole class from a course site.

    DOWNLOAD is the site's zip, or a folder. Each author's bot plays a match in the sandbox, and is
    stored under their name. The exit status is 1 if any was refused.

    \b
    Example:
      arena import submissions.zip
    """
    from arena.events.event_file import read_conditions
    from arena.terminal.class_report import import_row, show_import
    from arena.terminal.console import console
    from arena.terminal.formats import write_json
    from arena.terminal.receipts import with_progress

    conditions = read_conditions(None, event_file, notice) if event_file else None
    with open_arena(jobs, no_sandbox) as arena:
        site, found = arena.import_class(
            download, site, conditions, partial(with_progress, console(stderr=True))
        )
    if form == "json":
        write_json({"site": site, "entries": [import_row(one, why_refused) for one in found]})
    else:
        show_import(console(), found, why_refused)
    if not all(one.receipt.stored for one in found):
        raise click.exceptions.Exit(1)


@click.command()
@event_argument
@click.option(
    "--format", "form", type=click.Choice(["csv", "json"]), default="csv", help="[default: csv]"
)
def gradebook(event_name: str | None, form: str) -> None:
    """Print a row for every student, for a spreadsheet.

    A baseline is a bot of the event that belongs to no author. Each gets a column that says
    whether the student's bot is better, worse or too close to tell.

    \b
    Example:
      arena gradebook week-1 > grades.csv
    """
    from arena.terminal.formats import print_csv, write_json

    with open_arena() as arena:
        book = arena.event(event_name).gradebook()
    if form == "json":
        write_json(book._asdict())
    else:
        print_csv(book.as_csv(), book.notes)


@click.command()
@event_argument
@click.option("--out", type=FILE, metavar="DIR", required=True, help="The folder for the pages.")
@click.option("--anonymise", "--anonymize", is_flag=True, help="Leave out classmates' names.")
def feedback(event_name: str | None, out: Path, anonymise: bool) -> None:
    """Write a private page for each author.

    Each is one file, named as the course site named that author's upload.

    \b
    Example:
      arena feedback week-1 --out pages --anonymise
    """
    from arena.site.feedback_pages import write_feedback

    with open_arena() as arena:
        written = write_feedback(arena.event(event_name).feedback(anonymise), out)
    click.echo(
        printable(f"Wrote {plural(written.pages, 'page')} in {out}. Each is for its author alone.")
    )
    if written.others:
        notice(f"It also holds {plural(written.others, 'page')} from before. Do not send those.")
