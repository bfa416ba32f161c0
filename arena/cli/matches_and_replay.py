"""`arena matches` and `arena replay`: find a stored match, and step through it."""

import click
import msgspec

from arena.api.data import MatchFilter
from arena.cli.application import open_arena
from arena.cli.options import event_option, format_option, match_argument, notice
from arena.errors import Invalid
from arena.terminal.console import console
from arena.terminal.matches import print_matches
from arena.terminal.replay import show_replay


@click.command()
@event_option
@click.option("--bot", "bots", multiple=True, metavar="BOT", help="With this bot. May be repeated.")
@click.option("--winner", metavar="BOT", help="Won by this bot.")
@click.option("--round", "in_round", type=click.IntRange(1), metavar="N", help="Of this round.")
@click.option("--table", type=click.IntRange(1), metavar="N", help="Of this table.")
@click.option("--stage", metavar="STAGE", help="Of this stage: its name, or its number.")
@click.option("--faults", is_flag=True, help="With a fault; with --bot, by one of those bots.")
@click.option("--stalled", is_flag=True, help="With a stalled deal.")
@format_option
def matches(
    event_name: str | None,
    bots: tuple[str, ...],
    winner: str | None,
    in_round: int | None,
    table: int | None,
    stage: str | None,
    faults: bool,
    stalled: bool,
    form: str,
) -> None:
    """
    \b
    Example:
      arena matches --bot ada --faults
    """
    wanted = MatchFilter(
        bots=bots,
        winner=winner,
        round=in_round,
        table=table,
        stage=stage,
        faults=faults,
        stalled=stalled,
    )
    with open_arena() as arena:
        event = arena.event(event_name)
        if not print_matches(event.matches(wanted), form, event.settings.is_staged):
            notice(f"No match of {event.name} fits.")


@click.command()
@match_argument
@event_option
@click.option("--seat", metavar="SEAT", help="Show only what this seat knew: from 0, or its bot.")
@click.option(
    "--requests", is_flag=True, help="Print the requests that --seat got, to feed to its bot."
)
def replay(number: int, event_name: str | None, seat: str | None, requests: bool) -> None:
    """
    The arrow keys go by move and by deal. Piped, it prints a transcript.

    \b
    Example:
      arena replay 17 --seat ada
      arena replay 17 --seat ada --requests > requests.jsonl
    """
    if requests:
        if seat is None:
            raise Invalid("--requests needs --seat, to say whose.")
        with open_arena() as arena:
            for request in arena.event(event_name).requests(number, seat):
                click.echo(msgspec.json.encode(request))
        return
    with open_arena() as arena:
        event = arena.event(event_name)
        record, viewer, logs = event.replay(number, seat)
        costly = event.costly_moves(number)
    title = f"{event.name}, match {number}"
    show_replay(
        console(), title, record, viewer, logs, costly, is_own=not event.settings.kind.is_kept
    )
