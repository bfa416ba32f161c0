"""`arena export`: an event's matches, or its code, for other programs."""

from pathlib import Path

import click

from arena.cli.application import open_arena
from arena.cli.options import FILE, event_argument, notice
from arena.errors import printable
from arena.terminal.output_formats import print_csv, write_json
from arena.wording import plural


@click.command()
@event_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(["jsonl", "csv"]),
    default="jsonl",
    help="Whole records, one a line (the default); or a row for each seat of each match.",
)
@click.option(
    "--public", is_flag=True, help="Leave out the text of faults, which quotes bots' code."
)
@click.option("--code", type=FILE, metavar="DIR", help="Write each entrant's source here instead.")
def export(event_name: str | None, form: str, public: bool, code: Path | None) -> None:
    """
    \b
    Example:
      arena export autumn-cup --format csv > autumn.csv
    """
    with open_arena() as arena:
        event = arena.event(event_name)
        if code:
            bots = plural(event.export_code(code), "bot")
            click.echo(printable(f"Wrote the source of {bots} in {code}."))
            return
        if form == "jsonl":
            for record in event.records(public):
                write_json(record)
            return
        seats, disqualified = event.seats()
        if disqualified:
            notice(
                f"Left out as disqualified or replaced: {', '.join(disqualified)}. The jsonl has "
                "everything."
            )
        print_csv(seats)
