"""`arena logs`, `verify`, `rerun` and `disqualify`: an organiser defends a result."""

import os
from pathlib import Path

import click

from arena.api.reading import HomeReader
from arena.cli.application import open_arena
from arena.cli.options import (
    event_option,
    home,
    match_argument,
    no_sandbox_option,
    notice,
)
from arena.errors import CheckFailed, Invalid, printable
from arena.events.verify import verify_export
from arena.terminal.console import console
from arena.terminal.logs import show_logs
from arena.wording import plural


@click.command()
@click.argument("bot")
@event_option
@click.option("--match", type=click.IntRange(1), metavar="N", help="Only this match.")
@click.option("--faults", "only_faults", is_flag=True, help="Leave out what the bot printed.")
def logs(bot: str, event_name: str | None, match: int | None, only_faults: bool) -> None:
    """
    Of each match's output, the first and last 8 KB are kept.

    \b
    Example:
      arena logs ada --event autumn-cup --match 17
    """
    with open_arena() as arena:
        bot_logs = arena.event(event_name).logs(bot, match, only_faults)
        if not show_logs(console(), bot_logs):
            rest = "" if only_faults else ", and printed nothing"
            notice(f"{bot_logs.entrant.name} has no faults{rest}.")


@click.command()
@click.argument("event_name", metavar="[EVENT|FILE]", required=False)
def verify(event_name: str | None) -> None:
    """
    Each record is replayed through the engine, on deals derived afresh from the event's secret.
    A FILE is an export, which needs no home: its moves and scores are checked against the rules.

    \b
    Example:
      arena verify autumn-cup
      arena verify export.jsonl
    """
    if event_name and _is_export(event_name):
        _verify_export(Path(event_name))
        return
    with open_arena() as arena:
        event = arena.event(event_name)
        verification = event.verify()
    for number, problem in verification.problems.items():
        _report(number, problem)
    if verification.problems:
        wrong = len(verification.problems)
        checked = verification.agreeing + wrong
        raise CheckFailed(f"{event.name}: {plural(wrong, 'match')} of {checked} did not agree.")
    if verification.wrong_cuts:
        cuts = ", ".join(verification.wrong_cuts)
        raise CheckFailed(f"{event.name}: the results do not give the field of {cuts}.")
    agreeing = plural(verification.agreeing, "match")
    left = f"; {verification.unplayed:,} are not played yet" if verification.unplayed else ""
    click.echo(f"{event.name}: {agreeing} checked, and all agree{left}.")
    if verification.public_digest:
        click.echo(f"With public names:\n{verification.public_digest}\nWith real names:")
    for stage, (matches, digest) in verification.earlier.items():
        click.echo(f'Up to the end of "{stage}", {plural(matches, "match")}:\n{digest}')
    if verification.earlier:
        click.echo("Every cut follows from the results. The whole event:")
    click.echo(verification.digest)


def _is_export(word: str) -> bool:
    """A stored event wins over a file that has just its name."""
    if word.lower().endswith((".jsonl", ".json", ".gz")):
        return True
    if not os.path.exists(word) or os.path.isdir(word) or word.lower().endswith((".yaml", ".yml")):
        return False
    with HomeReader.of(home(), notice) as arena:
        return all(event.name != word for event in arena.events())


def _verify_export(path: Path) -> None:
    checked = verify_export(path, _report)
    if checked.wrong:
        wrong = plural(checked.wrong, "match")
        raise CheckFailed(f"{path}: {wrong} of {checked.matches} did not agree with the rules.")
    gaps = f", but its numbers skip {plural(checked.missing, 'match')}" if checked.missing else ""
    agreeing = plural(checked.matches, "match")
    click.echo(printable(f"{path}: {agreeing} checked, and all agree with the rules{gaps}."))
    click.echo("It is the whole event, unchanged, only if this is the digest that was published:")
    click.echo(checked.digest)


def _report(match: int, problem: str) -> None:
    click.echo(printable(f"match {match}: {problem}"))


@click.command()
@match_argument
@event_option
@no_sandbox_option
def rerun(number: int, event_name: str | None, no_sandbox: bool) -> None:
    """
    It uses the frozen bots and stores nothing. The exit status is 1 if anything differs.

    \b
    Example:
      arena rerun 17 --event autumn-cup
    """
    with open_arena(no_sandbox=no_sandbox) as arena:
        difference = arena.event(event_name).rerun(number)
    if difference:
        click.echo("\n".join(difference))
        raise click.exceptions.Exit(1)
    click.echo(f"Match {number} went the same way again: every move is identical.")


@click.command()
@click.argument("bot")
@event_option
@click.option("--stop", is_flag=True, help="Stop running it too, even in mid-match.")
@click.option("--why", metavar="TEXT", help="The reason, which is shown under the standings.")
@click.option("--undo", is_flag=True, help="Put the bot back.")
def disqualify(bot: str, event_name: str | None, stop: bool, why: str | None, undo: bool) -> None:
    """
    The others are placed and rated as if it had not been at their tables. Nothing is deleted.
    With --stop, its scheduled seats become forfeits, which --undo does not play again.

    \b
    Example:
      arena disqualify mallory --event autumn-cup
    """
    if undo and (stop or why is not None):
        raise Invalid("--undo puts a bot back, so it does not go with --stop or --why.")
    with open_arena() as arena:
        event = arena.event(event_name)
        name = event.reinstate(bot) if undo else event.disqualify(bot, stop, why)
    rest = ", and will not be run again" if stop else ""
    click.echo(f"{name} is {'in' if undo else 'out of'} the standings of {event.name}{rest}.")
