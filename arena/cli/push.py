"""`arena push`: send a bot to a server."""

import os

import click

from arena.bots.push import push_bot
from arena.cli.options import home, notice
from arena.errors import printable


@click.command()
@click.argument("bot")
@click.option("--server", metavar="URL", required=True, help="The server's address.")
@click.option("--milestone", metavar="NAME", help="Hand it in for this one, though that is late.")
def push(bot: str, server: str, milestone: str | None) -> None:
    """
    The token is in ARENA_TOKEN. The exit status is 1 if the bot is refused.

    \b
    Example:
      arena push ada --server https://swoop.example.edu
    """
    token = os.environ.get("ARENA_TOKEN", "").strip()
    verdict = push_bot(bot, server, token, milestone, home(), notice)
    if verdict.status != "accepted":
        click.echo(printable(f"REFUSED: {verdict.reason}\n\nAny earlier version plays on."))
        raise click.exceptions.Exit(1)
    click.echo(printable(f"{verdict.bot}@{verdict.version}  {(verdict.hash or '')[:12]}  accepted"))
    for warning in (verdict.reason or "").splitlines():
        click.echo(printable(f"  Warning: {warning}"))
