"""`arena feedback`: a private page for each author."""

from pathlib import Path

import click

from arena.cli.application import event_to_grade, open_arena
from arena.cli.options import FILE, event_argument, notice
from arena.errors import printable
from arena.wording import plural


@click.command()
@event_argument
@click.option("--out", type=FILE, metavar="DIR", required=True, help="The folder for the pages.")
@click.option("--anonymise", "--anonymize", is_flag=True, help="Leave out classmates' names.")
def feedback(event_name: str | None, out: Path, anonymise: bool) -> None:
    """
    Each is one file, named as the course site named that author's upload.

    \b
    Example:
      arena feedback week-1 --out pages --anonymise
    """
    with open_arena() as arena:
        written = event_to_grade(arena, event_name).write_feedback(out, anonymise)
    click.echo(
        printable(f"Wrote {plural(written.pages, 'page')} in {out}. Each is for its author alone.")
    )
    if written.others:
        notice(f"It also holds {plural(written.others, 'page')} from before. Do not send those.")
