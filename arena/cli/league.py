"""`arena league`: where a bot stands among its earlier selves."""

from contextlib import closing
from pathlib import Path

import click

from arena.cli.application import open_arena
from arena.cli.options import (
    event_file_option,
    jobs_option,
    no_sandbox_option,
    notice,
    rules_option,
    standings_format_option,
)
from arena.errors import Invalid
from arena.events.event_file import read_conditions
from arena.terminal.console import console
from arena.terminal.progress import follow_matches
from arena.terminal.standings import print_standings

_MATCHES = 200


@click.command()
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option("--note", metavar="TEXT", help="What is new in it.")
@click.option(
    "--matches",
    type=click.IntRange(0, 10_000_000),
    metavar="N",
    help=f"How many more to play.  [default: {_MATCHES}, with a BOT]",
)
@standings_format_option
@rules_option
@event_file_option
@jobs_option
@no_sandbox_option
def league(
    bots: tuple[str, ...],
    note: str | None,
    matches: int | None,
    form: str,
    preset: str | None,
    event_file: Path | None,
    jobs: int | None,
    no_sandbox: bool,
) -> None:
    """
    It keeps each BOT as it is now, as its next version, and plays most where that tells most. Any
    command takes a version as league:NAME@N.

    \b
    Example:
      arena league ada --note "counts the swoop cards"
    """
    if note is not None and not bots:
        raise Invalid("A note is of a version. Name the bot, or one such as league:ada@2.")
    asked = read_conditions(preset, event_file, notice) if preset or event_file else None
    with open_arena(jobs, no_sandbox) as arena:
        if bots or matches:
            wanted = _MATCHES if matches is None else matches
            try:
                with closing(arena.league(bots, note, asked, wanted)) as played:
                    follow_matches(console(stderr=True), played, wanted)
            except KeyboardInterrupt:
                raise KeyboardInterrupt(
                    "Interrupted. What was played is kept: `arena league --matches N` goes on."
                ) from None
        standings = arena.league_event().standings()
    print_standings(standings, form)
