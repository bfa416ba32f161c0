"""`arena feedback`: a private page for each author."""

from pathlib import Path

import click

from arena.cli.application import event_to_grade, open_arena
from arena.cli.options import FILE, event_argument, notice, real_names_option
from arena.errors import Invalid, printable
from arena.wording import plural


@click.command()
@event_argument
@click.option("--out", type=FILE, metavar="DIR", required=True, help="The folder for the pages.")
@click.option("--anonymise", "--anonymize", is_flag=True, help="Leave out classmates' names.")
@real_names_option
def feedback(event_name: str | None, out: Path, anonymise: bool, real_names: bool) -> None:
    """
    Each is one file, named as the course site named that author's upload.

    \b
    Example:
      arena feedback week-1 --out pages --anonymise
    """
    if anonymise and real_names:
        raise Invalid("Give --anonymise or --real-names, and not both.")
    with open_arena() as arena:
        event = event_to_grade(arena, event_name)
        written = event.write_feedback(out, anonymise, real_names)
        for note in event.gradebook().unmarked:
            notice(note)
    click.echo(
        printable(f"Wrote {plural(written.pages, 'page')} in {out}. Each is for its author alone.")
    )
    if written.others:
        notice(f"It also holds {plural(written.others, 'page')} from before. Do not send those.")
