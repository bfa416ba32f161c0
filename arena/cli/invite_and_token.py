"""`arena invite` and `arena token`: let people in to a server."""

from typing import Literal

import click

from arena.cli.application import open_arena
from arena.cli.options import why_option
from arena.errors import Invalid
from arena.terminal.output_formats import print_csv


@click.command()
@click.argument("authors", metavar="[AUTHOR]...", nargs=-1)
@click.option("--admin", is_flag=True, help="Make them admins. With no AUTHOR, the login `admin`.")
@click.option("--staff", is_flag=True, help="Let them read everyone's code, and change nothing.")
@why_option
def invite(authors: tuple[str, ...], admin: bool, staff: bool) -> None:
    """
    By default they are for everyone on the roster. A link sets a password, and so also resets one.

    \b
    Example:
      arena invite > invitations.csv
    """
    if staff and (admin or not authors):
        raise Invalid("--staff needs an AUTHOR, and does not go with --admin.")
    role: Literal["staff", "admin"] = "staff" if staff else "admin"
    with open_arena() as arena:
        print_csv(arena.invite(authors, role if staff or admin else None))


@click.command()
@click.argument("author")
@why_option
def token(author: str) -> None:
    """
    \b
    Example:
      arena token ada
    """
    with open_arena() as arena:
        click.echo(arena.token(author))
