"""Commands that show what is stored."""

import sys

import click

from arena.cli.options import event_argument, notice, open_database, open_event


@click.command()
@event_argument
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table")
def results(event_name: str | None, form: str) -> None:
    """Show an event's standings; by default, the latest event's.

    \b
    Example:
      arena results autumn-cup --format json
    """
    import msgspec

    from arena.report.leaderboard import show_standings
    from arena.report.standings import event_standings
    from arena.report.terminal import console

    standings = event_standings(open_event(event_name))
    if form == "json":
        click.echo(msgspec.json.encode({"standings": standings.rows}))
    else:
        show_standings(console(), standings)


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
    if rows:
        console().print(
            grid(("<Event", "Started (UTC)", "Format", "Bots", "Matches", "State"), rows)
        )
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
        write_seats(sys.stdout, event.summaries())
        return
    for number in event.numbers():
        click.echo(msgspec.json.encode(export_record(event.name, event.record(number))))
