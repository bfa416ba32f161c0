"""`arena results` and `events`: show what is stored."""

import click
from msgspec.structs import replace

from arena.api.reading import HomeReader
from arena.cli.options import (
    anchor_option,
    arena_words,
    command_line,
    event_argument,
    event_words,
    format_option,
    home,
    notice,
    standings_format_option,
)
from arena.errors import Invalid, Remedy
from arena.results.standings.rows import Standings
from arena.terminal.console import console
from arena.terminal.event_list import show_events
from arena.terminal.head_to_head import print_head_to_head, print_profile
from arena.terminal.output_formats import write_json
from arena.terminal.standings import print_standings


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
@click.option("--stage", metavar="STAGE", help="As they were when this stage ended, with its cut.")
@click.option("--bot", metavar="NAME", help="Show one bot in detail.")
@click.option("--head-to-head", is_flag=True, help="Show every bot against every other.")
@anchor_option
@standings_format_option
def results(
    event_name: str | None,
    overall: bool,
    chosen: str | None,
    sort: str,
    stage: str | None,
    bot: str | None,
    head_to_head: bool,
    anchor: str | None,
    form: str,
) -> None:
    """
    \b
    Example:
      arena results autumn-cup --format markdown
      arena results autumn-cup --stage qualifier
    """
    by_points = sort == "points"
    views = [overall, stage is not None, head_to_head, bot is not None].count(True)
    if views > 1:
        raise Invalid("--all, --stage, --bot and --head-to-head are different views. Choose one.")
    if chosen is not None and (views or event_name):
        raise Invalid("--events names every event to rate. Leave out any other event or view.")
    if (overall or chosen is not None) and by_points:
        raise Invalid("Only a Swiss event has points to sort by.", Remedy.SORT_BY_ELO)
    with HomeReader.of(home(), notice) as arena:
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
            number = None if stage is None else event.stage_number(stage)
            show_standings(event.name, event.standings(anchor, by_points, number), form)


def show_standings(event: str, standings: Standings, form: str) -> None:
    """An event's standings, with the command that would settle a close finish."""
    is_for_publishing = form in ("markdown", "latex")
    if standings.play_on and not (standings.by_points or is_for_publishing):
        rounds, top = map(str, standings.play_on)
        words = [*arena_words(), "extend", "--rounds", rounds, "--top", top]
        command = command_line([*words, *event_words(event)])
        advice = f"The top is too close to call. To play on:\n  {command}"
        standings = replace(standings, notes=[*standings.notes, advice])
    print_standings(standings, form)


@click.command()
@format_option
def events(form: str) -> None:
    """
    \b
    Example:
      arena --home /srv/league events
    """
    with HomeReader.of(home(), notice) as arena:
        listed = arena.events()
    if form == "json":
        write_json({"events": [event._asdict() | {"finished": event.finished} for event in listed]})
    elif listed:
        show_events(console(), listed)
    elif not arena.home.exists():
        notice(f"There are no events: {arena.home} does not exist. Check it, or try `arena demo`.")
    else:
        notice(f"There are no events in {arena.home} yet. Try `arena demo`.")
