"""Commands that show what is stored."""

from pathlib import Path

import click

from arena.cli.options import FILE, event_argument, notice, open_database, open_event
from arena.errors import BadInput

_format_option = click.option(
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
@click.option(
    "--sort",
    type=click.Choice(["elo", "points"]),
    default="elo",
    help="Order a Swiss event by its points.  [default: elo]",
)
@click.option("--bot", metavar="NAME", help="Show one bot in detail.")
@click.option("--head-to-head", is_flag=True, help="Show every bot against every other.")
@_anchor_option
@_format_option
def results(
    event_name: str | None,
    overall: bool,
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
    from arena.cli.options import entrant_named
    from arena.report.leaderboard import print_standings
    from arena.report.profiles import profiles
    from arena.report.rivalry import print_head_to_head, print_profile
    from arena.report.standings import event_standings, overall_standings
    from arena.store.events import list_events

    if overall + head_to_head + (bot is not None) > 1:
        raise BadInput("--all, --bot and --head-to-head are different views. Choose one.")
    event = open_event(event_name)
    if sort == "points" and (overall or event.settings.format != "swiss"):
        raise BadInput("Only a Swiss event has points to sort by. Leave out --sort.")
    if overall:
        anchor = anchor and anchor.removeprefix("sample:")
        standings = overall_standings(event, list_events(event.database), anchor)
    else:
        anchor = anchor and entrant_named(event, anchor).name
        standings = event_standings(event, anchor, sort == "points")
    if head_to_head:
        print_head_to_head(standings, profiles(event.counted()), form)
    elif bot is None:
        print_standings(standings, form)
    else:
        name = entrant_named(event, bot).name
        if name not in (row.bot for row in standings.rows):
            why = "is disqualified" if name in event.disqualified() else "has not played yet"
            raise BadInput(
                f"{name} {why}, so it has no results. `arena matches` lists every match."
            )
        print_profile(standings, profiles(event.counted())[name], form)


@click.command()
@click.argument("file", metavar="FILE.csv", type=FILE)
@_anchor_option
@click.option("--no-prior", is_flag=True, help="Plain maximum likelihood, as in textbooks.")
@_format_option
def rate(file: Path, anchor: str | None, no_prior: bool, form: str) -> None:
    """Rate any file of results.

    It needs the columns match, bot and place. An optional column, table, groups the matches that
    were not independent.

    \b
    Example:
      arena rate league.csv --anchor greedy
    """
    from arena.intake.results import read_results
    from arena.report.leaderboard import print_standings
    from arena.report.standings import file_standings

    print_standings(file_standings("Ratings", read_results(file), anchor, not no_prior), form)


@click.command()
def events() -> None:
    """List the events, oldest first.

    \b
    Example:
      arena --home /srv/league events
    """
    from arena.report.terminal import console, grid
    from arena.store.events import list_events

    database = open_database()
    rows = [
        (
            event.name,
            event.created[:16].replace("T", " "),
            event.settings.format,
            str(len(event.entrants())),
            f"{event.played()}/{event.planned}",
            "finished" if event.played() == event.planned else "unfinished",
        )
        for event in list_events(database)
    ]
    headings = ("<Event", "<Started (UTC)", "<Format", "Bots", "Matches", "<State")
    if rows:
        console().print(grid(headings, rows))
    else:
        notice(f"There are no events in {database.home} yet. Try `arena demo`.")


@click.command()
@event_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(["jsonl", "csv"]),
    default="jsonl",
    help="Whole records, one a line (the default); or a row for each seat of each match.",
)
def export(event_name: str | None, form: str) -> None:
    """Print an event's matches for other programs.

    \b
    Example:
      arena export autumn-cup --format csv > autumn.csv
    """
    import msgspec

    from arena.report.exports import export_record, write_seats

    event = open_event(event_name)
    if form == "csv":
        if out := event.disqualified():
            notice(f"Left out as disqualified: {', '.join(sorted(out))}. The jsonl has everything.")
        write_seats(event)
        return
    for number in event.numbers():
        click.echo(msgspec.json.encode(export_record(event.name, event.record(number))))
