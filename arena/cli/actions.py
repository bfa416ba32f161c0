"""`arena actions`: the log of who changed what."""

import click

from arena.api.reading import HomeReader
from arena.cli.options import home, notice
from arena.errors import printable
from arena.results.action_log import ActionLine, as_csv
from arena.terminal.console import console, grid
from arena.terminal.output_formats import print_csv, write_json


@click.command()
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    help="How to print it.  [default: table]",
)
def actions(form: str) -> None:
    """
    It has all that changed access, entries or results, by a command or on a server, oldest first.

    \b
    Example:
      arena actions --format csv > actions.csv
    """
    with HomeReader.of(home(), notice) as arena:
        lines = arena.actions()
    if form == "json":
        write_json({"actions": [line.as_json() for line in lines]})
    elif form == "csv":
        print_csv(as_csv(lines))
    elif lines:
        console().print(grid(("<When (UTC)", "<Who", "<What", "<Why"), map(_cells, lines)))
    else:
        notice(f"Nothing has been logged in {arena.home}.")


def _cells(line: ActionLine) -> list[str]:
    what = f"{line.what}\n{line.details}" if line.details else line.what
    texts = (line.at[:16].replace("T", " "), line.who, what, line.why or "")
    return list(map(printable, texts))
