"""`arena matches` and `arena replay`: find a stored match, and step through it."""

import re

import click
import msgspec

from arena.cli.application import open_arena
from arena.cli.options import event_option, format_option, match_argument, no_sandbox_option, notice
from arena.errors import Invalid
from arena.results.matches import MatchFilter
from arena.results.replay.asked import Debugging
from arena.results.replay.playback import Place
from arena.terminal.asked import show_asked, show_debugging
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


def _place(context: click.Context, parameter: click.Parameter, word: str | None) -> Place | None:
    if word is None:
        return None
    numbers = re.fullmatch(r"\s*0*([1-9][0-9]{0,8})\s*:\s*([0-9]{1,9})\s*", word)
    if not numbers:
        raise click.BadParameter("write it like 2:14, for deal 2 and move 14. Both count from 1.")
    return Place(int(numbers[1]) - 1, int(numbers[2]) - 1)


@click.command()
@match_argument
@event_option
@click.option("--seat", metavar="SEAT", help="Show only what this seat knew: from 0, or its bot.")
@click.option("--at", "place", callback=_place, metavar="DEAL:MOVE", help="Open at this move.")
@click.option(
    "--requests", is_flag=True, help="Print the requests that --seat got, to feed to its bot."
)
@click.option("--ask", "bot", metavar="PATH", help="Have this bot make the move that --at names.")
@click.option("--debug", is_flag=True, help="With --ask: stop in a debugger at that move.")
@no_sandbox_option
def replay(
    number: int,
    event_name: str | None,
    seat: str | None,
    place: Place | None,
    requests: bool,
    bot: str | None,
    debug: bool,
    no_sandbox: bool,
) -> None:
    """
    The arrow keys go by move and by deal. Piped, it prints a transcript.

    \b
    Example:
      arena replay 17 --seat ada
      arena replay 17 --seat ada --at 2:14 --ask ./ada --debug
    """
    if bot is not None or debug:
        if bot is None or place is None or requests:
            raise Invalid(
                "To ask for a move, give --at DEAL:MOVE and --ask PATH, and no --requests."
            )
        with open_arena(no_sandbox=no_sandbox) as arena:
            asked = arena.ask(arena.event(event_name).question(number, seat, place), bot, debug)
        if isinstance(asked, Debugging):
            show_debugging(console(), asked)
        else:
            show_asked(console(), asked)
            if asked.fault:
                raise click.exceptions.Exit(1)
    elif requests:
        if seat is None:
            raise Invalid("--requests needs --seat, to say whose.")
        with open_arena() as arena:
            for request in arena.event(event_name).requests(number, seat, place):
                click.echo(msgspec.json.encode(request))
    else:
        with open_arena() as arena:
            event = arena.event(event_name)
            record, viewer, logs = event.replay(number, seat)
            costly = event.costly_moves(number)
        if place:
            place.require_in(record)
        title = f"{event.name}, match {number}"
        show_replay(console(), title, record, viewer, logs, costly, event.is_trial, place)
