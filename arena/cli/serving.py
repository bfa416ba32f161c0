"""Commands for a server: to run it, to let people in, and to send it a bot."""

import os
from pathlib import Path

import click

from arena.cli.options import FILE, cluster_option, home, jobs_option, notice, open_arena
from arena.errors import printable


@click.command()
@click.argument("file", type=FILE, required=False)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, metavar="N")
@jobs_option
@cluster_option
def serve(file: Path | None, host: str, port: int, jobs: int | None, cluster: str | None) -> None:
    """Take uploads, and rate them on a standing ladder.

    FILE is an event file. Its rules hold for the ladder, its bots are the house bots, and its
    format is the final's.

    \b
    Example:
      arena serve term.yaml --port 8080
    """
    from arena.events.event_file import read_event_file
    from arena.events.spec import EventSpec
    from arena.server.serving import serve

    spec = read_event_file(file, notice) if file else EventSpec(name="Swoop Arena")
    with open_arena(jobs, cluster=cluster) as arena:
        serve(arena, spec, host, port, click.echo)


@click.command()
@click.argument("authors", metavar="[AUTHOR]...", nargs=-1)
@click.option("--admin", is_flag=True, help="Make them admins. With no AUTHOR, the login `admin`.")
def invite(authors: tuple[str, ...], admin: bool) -> None:
    """Print one-time links to the server, as CSV.

    By default they are for everyone on the roster. A link sets a password, and so also resets one.

    \b
    Example:
      arena invite > invitations.csv
    """
    from arena.terminal.formats import print_csv

    with open_arena() as arena:
        print_csv(arena.invite(authors, admin))


@click.command()
@click.argument("author")
def token(author: str) -> None:
    """Print a new API token, making the author if need be.

    \b
    Example:
      arena token ada
    """
    with open_arena() as arena:
        click.echo(arena.token(author))


@click.command()
@click.argument("bot")
@click.option("--server", metavar="URL", required=True, help="The server's address.")
def push(bot: str, server: str) -> None:
    """Upload a bot to a server, and wait for its verdict.

    The token is in ARENA_TOKEN. The exit status is 1 if the bot is refused.

    \b
    Example:
      arena push ada --server https://swoop.example.edu
    """
    from arena.bots.push import push_bot

    verdict = push_bot(bot, server, os.environ.get("ARENA_TOKEN", "").strip(), home(), notice)
    if verdict.status != "accepted":
        click.echo(printable(f"REFUSED: {verdict.reason}\n\nAny earlier version plays on."))
        raise click.exceptions.Exit(1)
    click.echo(printable(f"{verdict.bot}@{verdict.version}  {(verdict.hash or '')[:12]}  accepted"))
    for warning in (verdict.reason or "").splitlines():
        click.echo(printable(f"  Warning: {warning}"))
