"""Commands that show what is stored."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.errors import explained
from arena.cli.options import (
    FILE,
    arena_words,
    encoding_option,
    event_argument,
    format_option,
    notice,
    open_arena,
)
from arena.errors import Invalid, Remedy

if TYPE_CHECKING:
    from arena.results.standings.rows import Standings

_formats_option = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv", "markdown", "latex"]),
    default="table",
    help="[default: table]",
)
_anchor_option = click.option(
    "--anchor", metavar="BOT", help="Fix this bot at 1500, in place of the average."
)


@click.command()
@event_argument
@click.option(
    "--all", "overall", is_flag=True, help="Rate across all events with this one's rules."
)
@click.option("--events", "chosen", metavar="A,B", help="Rate across these events only.")
@click.option(
    "--sort",
    type=click.Choice(["elo", "points"]),
    default="elo",
    help="Order a Swiss event by its points.  [default: elo]",
)
@click.option("--bot", metavar="NAME", help="Show one bot in detail.")
@click.option("--head-to-head", is_flag=True, help="Show every bot against every other.")
@_anchor_option
@_formats_option
def results(
    event_name: str | None,
    overall: bool,
    chosen: str | None,
    sort: str,
    bot: str | None,
    head_to_head: bool,
    anchor: str | None,
    form: str,
) -> None:
    """Show an event's standings; by default, the latest event's.

    \b
    Example:
      arena results autumn-cup --format markdown
    """
    from arena.terminal.head_to_head import print_head_to_head, print_profile
    from arena.terminal.standings import print_standings

    by_points = sort == "points"
    if overall + head_to_head + (bot is not None) > 1:
        raise Invalid("--all, --bot and --head-to-head are different views. Choose one.")
    if chosen is not None and (overall or head_to_head or bot is not None or event_name):
        raise Invalid("--events names every event to rate. Leave out any other event or view.")
    if (overall or chosen is not None) and by_points:
        raise Invalid("Only a Swiss event has points to sort by.", Remedy.SORT_BY_ELO)
    with open_arena() as arena:
        if chosen is not None:
            print_standings(arena.standings_across(chosen, anchor), form)
            return
        event = arena.event(event_name)
        if overall:
            print_standings(event.overall_standings(anchor), form)
        elif head_to_head:
            print_head_to_head(*event.head_to_head(anchor, by_points), form)
        elif bot is not None:
            print_profile(*event.profile(bot, anchor, by_points), form)
        else:
            show_standings(event.name, event.standings(anchor, by_points), form)


def show_standings(event: str, standings: "Standings", form: str) -> None:
    """One event's, with the command that would settle a close finish."""
    from msgspec.structs import replace

    from arena.terminal.standings import print_standings

    if standings.play_on and form not in ("markdown", "latex"):  # which are for publishing
        rounds, top = map(str, standings.play_on)
        words = [*arena_words(), "extend", "--rounds", rounds, "--top", top]
        command = shlex.join([*words, *["--"] * event.startswith("-"), event])
        advice = f"The top is too close to call. To play on:\n  {command}"
        standings = replace(standings, notes=[*standings.notes, advice])
    print_standings(standings, form)


@click.command()
@click.argument("file", metavar="FILE.csv", type=FILE)
@_anchor_option
@click.option("--no-prior", is_flag=True, help="Plain maximum likelihood, as in textbooks.")
@click.option(
    "--high-wins/--low-wins", default=None, help="For a file of scores: which end is the better."
)
@encoding_option
@_formats_option
def rate(
    file: Path,
    anchor: str | None,
    no_prior: bool,
    high_wins: bool | None,
    encoding: str | None,
    form: str,
) -> None:
    """Rate any file of results.

    Its columns may be match, bot and place (or score); or white, black and result; or winner and
    loser. An optional column, table, groups the matches that were not independent.

    \b
    Example:
      arena rate league.csv --anchor greedy
    """
    from arena.parsing.results_csv import read_results
    from arena.results.standings.pooled import file_standings
    from arena.terminal.standings import print_standings

    finishes, remarks = read_results(file, encoding, high_wins)
    standings = file_standings(
        "Ratings", finishes, list(map(explained, remarks)), anchor, not no_prior
    )
    print_standings(standings, form)


@click.command()
@format_option
def events(form: str) -> None:
    """List the events, oldest first.

    \b
    Example:
      arena --home /srv/league events
    """
    from arena.terminal.console import console
    from arena.terminal.formats import write_json
    from arena.terminal.lists import show_events

    with open_arena() as arena:
        listed = arena.events()
    if form == "json":
        write_json({"events": [one._asdict() | {"finished": one.finished} for one in listed]})
    elif listed:
        show_events(console(), listed)
    else:
        notice(f"There are no events in {arena.home} yet. Try `arena demo`.")


@click.command()
@event_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(["jsonl", "csv"]),
    default="jsonl",
    help="Whole records, one a line (the default); or a row for each seat of each match.",
)
@click.option(
    "--public", is_flag=True, help="Leave out the text of faults, which quotes bots' code."
)
def export(event_name: str | None, form: str, public: bool) -> None:
    """Print an event's matches for other programs.

    \b
    Example:
      arena export autumn-cup --format csv > autumn.csv
    """
    from arena.terminal.formats import print_csv, write_json

    with open_arena() as arena:
        event = arena.event(event_name)
        if form == "jsonl":
            for record in event.records(public):
                write_json(record)
            return
        seats, out = event.seats()
        if out:
            notice(f"Left out as disqualified: {', '.join(out)}. The jsonl has everything.")
        print_csv(seats)
