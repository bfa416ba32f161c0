"""`arena invite` and `arena token`: let people in to a server."""

import click

from arena.cli.application import open_arena
from arena.terminal.output_formats import print_csv


@click.command()
@click.argument("authors", metavar="[AUTHOR]...", nargs=-1)
@click.option("--admin", is_flag=True, help="Make them admins. With no AUTHOR, the login `admin`.")
def invite(authors: tuple[str, ...], admin: bool) -> None:
    """
    By default they are for everyone on the roster. A link sets a password, and so also resets one.

    \b
    Example:
      arena invite > invitations.csv
    """
    with open_arena() as arena:
        print_csv(arena.invite(authors, admin))


@click.command()
@click.argument("author")
def token(author: str) -> None:
    """
    \b
    Example:
      arena token ada
    """
    with open_arena() as arena:
        click.echo(arena.token(author))
