"""Commands with which an organiser defends a result."""

import click

from arena.cli.options import (
    entrant_named,
    event_argument,
    event_option,
    match_argument,
    no_sandbox_option,
    notice,
    open_event,
    open_referees,
    use_sandbox,
)


@click.command()
@click.argument("bot")
@event_option
@click.option("--match", "only", type=click.IntRange(1), metavar="N", help="Only this match.")
@click.option("--faults", "only_faults", is_flag=True, help="Leave out what the bot printed.")
def logs(bot: str, event_name: str | None, only: int | None, only_faults: bool) -> None:
    """Show a bot's faults and what it printed.

    Of each match's output, the first and last 8 KB are kept.

    \b
    Example:
      arena logs ada --event autumn-cup --match 17
    """
    from arena.report.appeals import show_faults, show_log
    from arena.report.terminal import console, indented

    event, out = open_event(event_name), console()
    entrant = entrant_named(event, bot)
    if entrant.broken is not None:
        heading = f"{entrant.name}: startup fault in its trial, so it forfeits every match"
        out.print(heading, style="bold red", soft_wrap=True)
        indented(out, entrant.broken)
        show_log(out, () if only_faults else event.trial_log(entrant.name))
        return
    shown = False
    for summary in [event.summary(only)] if only else event.summaries():
        for number, seat in enumerate(summary.seats):
            if seat.name != entrant.name:
                continue
            log = () if only_faults else event.log(summary.match, number)
            if log or seat.faults:
                record, shown = event.record(summary.match), True
                out.print(f"== match {summary.match}, seat {number}", style="bold")
                show_faults(out, record, (fault for fault in record.faults if fault.seat == number))
                show_log(out, log, record, number)
    if not shown:
        notice(f"{entrant.name} has no faults{'' if only_faults else ', and printed nothing'}.")


@click.command()
@event_argument
def verify(event_name: str | None) -> None:
    """Check every stored match, and print a digest to publish.

    Each record is replayed through the engine, on deals derived afresh from the event's secret.

    \b
    Example:
      arena verify autumn-cup
    """
    import hashlib

    from arena.errors import ArenaError, printable
    from arena.report.exports import digest_line
    from arena.report.terminal import counted
    from arena.tournament.audit import audit_event

    event, digest = open_event(event_name), hashlib.sha256()
    good = bad = 0
    for number, verdict in audit_event(event):
        if isinstance(verdict, str):
            bad += 1
            click.echo(printable(f"match {number}: {verdict}"))
        else:
            good += 1
            digest.update(digest_line(verdict))
    if bad:
        raise ArenaError(f"{event.name}: {counted(bad, 'match')} of {good + bad} did not agree.")
    left = f"; {event.planned - good:,} are not played yet" if good < event.planned else ""
    click.echo(f"{event.name}: {counted(good, 'match')} checked, and all agree{left}.")
    click.echo(f"sha256:{digest.hexdigest()}")


@click.command()
@match_argument
@event_option
@no_sandbox_option
def rerun(number: int, event_name: str | None, no_sandbox: bool) -> None:
    """Play a match again, and show the first move that differs.

    It uses the frozen bots and stores nothing. The exit status is 1 if anything differs.

    \b
    Example:
      arena rerun 17 --event autumn-cup
    """
    from msgspec.structs import replace

    from arena.report.appeals import first_difference
    from arena.tournament.lobby import Lobby
    from arena.tournament.loop import all_plans

    event, sandbox = open_event(event_name), use_sandbox(no_sandbox)
    stored, database = event.record(number), event.database
    plan = next(plan for plan in all_plans(event, sandbox) if plan.match == number)
    Lobby(database.shelf, [database.home]).readmit(plan.seats, sandbox)
    seats = tuple(replace(entrant, broken=None) for entrant in plan.seats)  # that may be the appeal
    [outcome] = open_referees(database.shelf, 1).play([replace(plan, seats=seats)])
    if lines := first_difference(stored, outcome.record):
        click.echo("\n".join(lines))
        raise click.exceptions.Exit(1)
    click.echo(f"Match {number} went the same way again: every move is identical.")


@click.command()
@click.argument("bot")
@event_option
@click.option("--undo", is_flag=True, help="Put the bot back.")
def disqualify(bot: str, event_name: str | None, undo: bool) -> None:
    """Take a bot out of an event's standings.

    The others are placed and rated as if it had not been at their tables. Nothing is deleted.

    \b
    Example:
      arena disqualify mallory --event autumn-cup
    """
    event = open_event(event_name, write=True)
    name = entrant_named(event, bot).name
    event.set_disqualified(name, not undo)
    click.echo(f"{name} is {'in' if undo else 'out of'} the standings of {event.name}.")
