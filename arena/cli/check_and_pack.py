"""`arena check` and `arena pack`: try a bot, and make the zip to hand in."""

import math
import os
from collections.abc import Sequence
from pathlib import Path

import click

from arena.bots.check import Checked
from arena.cli.application import open_arena, suggest_replay
from arena.cli.options import (
    FILE,
    arena_words,
    as_word,
    command_line,
    condition_flags,
    event_file_option,
    no_sandbox_option,
    notice,
    rules_option,
)
from arena.errors import printable
from arena.events.event_file import read_conditions
from arena.records import Conditions
from arena.terminal.check_report import show_failure, show_pass
from arena.terminal.console import console, indented
from arena.wording import plural

_MATCHES = 4


@click.command()
@click.argument("bot")
@click.option(
    "--matches",
    type=click.IntRange(1),
    default=_MATCHES,
    metavar="N",
    help=f"How many to play.  [default: {_MATCHES}]",
)
@rules_option
@event_file_option
@no_sandbox_option
def check(
    bot: str, matches: int, preset: str | None, event_file: Path | None, no_sandbox: bool
) -> None:
    """
    \b
    Example:
      arena check ada --event cup.yaml
    """
    conditions = read_conditions(preset, event_file, notice)
    with open_arena(no_sandbox=no_sandbox) as arena:
        checks = arena.check(bot, conditions, matches)
    try:
        _report(bot, checks, conditions, condition_flags(preset, event_file, no_sandbox))
    finally:
        fault = checks[-1].fault
        has_crashed = fault and fault.kind in ("crash", "protocol")
        suggest_replay(arena, len(checks), str(fault.seat) if fault and has_crashed else None)


@click.command()
@click.argument("folder", metavar="DIR", type=FILE)
@click.option(
    "--out",
    type=FILE,
    metavar="FILE.zip",
    help="Where to write it.  [default: DIR's name, with .zip]",
)
@click.option(
    "--with-requirements",
    "with_requirements",
    is_flag=True,
    help="Put the packages of requirements.txt inside.",
)
@rules_option
@event_file_option
@no_sandbox_option
def pack(
    folder: Path,
    out: Path | None,
    with_requirements: bool,
    preset: str | None,
    event_file: Path | None,
    no_sandbox: bool,
) -> None:
    """
    \b
    Example:
      arena pack ada
    """
    conditions = read_conditions(preset, event_file, notice)
    with open_arena(no_sandbox=no_sandbox) as arena:
        packed = arena.pack(folder, out, conditions, _MATCHES, with_requirements)
    flags = condition_flags(preset, event_file, no_sandbox)
    _report(os.path.join(os.curdir, folder), packed.checks, conditions, flags)
    kilobytes = math.ceil(packed.path.stat().st_size / 1024)
    size = f"{plural(packed.files, 'file')}, {kilobytes:,} KB"
    click.echo(printable(f"\nWrote {packed.path} ({size}). The organiser will see this hash:"))
    click.echo(packed.hash)


def _report(
    word: str, checks: Sequence[Checked], conditions: Conditions, flags: Sequence[str]
) -> None:
    """Ends the command if the bot failed."""
    out = console()
    last = checks[-1]
    if not last.fault:
        played = [(checked.outcome, checked.match.seat) for checked in checks]
        show_pass(out, played, conditions.limits)
        return
    show_failure(out, last.outcome, last.fault, last.is_python)
    again = [*arena_words(), "match", *last.match.words(as_word(word)), "--seed", last.match.seed]
    # Under --debug there is no clock, no sandbox and no limit on memory.
    can_debug = (
        last.is_python
        and last.fault.kind in ("error", "illegal")
        and "Hint: A bot " not in last.fault.detail
    )
    tip = " (add --debug for breakpoint() to work)" if can_debug else ""
    out.print(f"\nTo see it again{tip}:", style="bold")
    indented(out, printable(command_line([*again, *flags])))
    raise click.exceptions.Exit(1)
