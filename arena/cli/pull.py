"""`arena pull`: fetch your matches from a server."""

import os

import click

from arena.cli.application import open_arena
from arena.cli.options import arena_words, command_line, notice
from arena.errors import printable
from arena.wording import plural


@click.command()
@click.option("--server", metavar="URL", required=True, help="The server's address.")
@click.option(
    "--last", type=click.IntRange(1, 1000), default=50, metavar="N", help="How many.  [default: 50]"
)
@click.option("--lost", is_flag=True, help="Only those that your bot did not win.")
@click.option("--match", type=click.IntRange(1), metavar="N", help="Only this one.")
def pull(server: str, last: int, lost: bool, match: int | None) -> None:
    """
    They become the event `pulled`, in place of the last pull's. The token is in ARENA_TOKEN.

    \b
    Example:
      arena pull --server https://swoop.example.edu --lost
    """
    with open_arena() as arena:
        token = os.environ.get("ARENA_TOKEN", "").strip()
        bot, count = arena.pull(server, token, last, lost, match)
    if not arena.last_trial:
        raise click.exceptions.Exit(1)
    click.echo(printable(f"Pulled {plural(count, 'match')} of {bot}."))
    listing = command_line([*arena_words(), "matches", "--event", arena.last_trial])
    review = command_line([*arena_words(), "review", bot, "--event", arena.last_trial])
    notice(f"To list them: {listing}\nTo review them: {review}")
