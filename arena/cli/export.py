"""`arena export`: an event's matches, or its code, for other programs."""

from pathlib import Path

import click

from arena.cli.application import open_arena
from arena.cli.options import FILE, event_argument, notice, real_names_option
from arena.errors import Invalid, printable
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
    "--public",
    is_flag=True,
    help="Use public names, and leave out the text of faults, which quotes bots' code.",
)
@real_names_option
@click.option("--code", type=FILE, metavar="DIR", help="Write each entrant's source here instead.")
@click.option("--steps", is_flag=True, help="A line for each move, to test another engine with.")
def export(
    event_name: str | None,
    form: str,
    public: bool,
    real_names: bool,
    code: Path | None,
    steps: bool,
) -> None:
    """
    \b
    Example:
      arena export autumn-cup --format csv > autumn.csv
    """
    if steps and (code or form != "jsonl"):
        raise Invalid("Steps are lines of JSON. Leave out --format and --code.")
    with open_arena() as arena:
        event = arena.event(event_name)
        if code:
            bots = plural(event.export_code(code), "bot")
            click.echo(printable(f"Wrote the source of {bots} in {code}."))
            return
        if public and form == "jsonl":
            event.note_cards_seen()
        if public and not real_names:
            event = event.as_public()
        if form == "jsonl":
            for line in event.steps() if steps else event.records(public):
                write_json(line)
            return
        seats, disqualified = event.seats()
        if disqualified:
            notice(
                f"Left out as disqualified or replaced: {', '.join(disqualified)}. The jsonl has "
                "everything."
            )
        print_csv(seats)
