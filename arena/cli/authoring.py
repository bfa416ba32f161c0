"""Commands that take a bot from an empty folder to a zip that can be handed in."""

import os
import shlex
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.options import (
    FILE,
    arena_words,
    as_word,
    condition_flags,
    event_file_option,
    no_sandbox_option,
    notice,
    open_arena,
    rules_option,
    tell_kept,
)
from arena.errors import printable
from arena.wording import plural

if TYPE_CHECKING:
    from arena.bots.check import Checked
    from arena.records import Conditions


_MATCHES = 4
_LANGUAGES = ("python", "javascript", "java", "cpp", "rust", "go")


@click.command()
@click.argument("folder", metavar="DIR", type=FILE)
@click.option(
    "--language", type=click.Choice(_LANGUAGES), default="python", help="[default: python]"
)
def new(folder: Path, language: str) -> None:
    """Write a working bot into DIR.

    \b
    Example:
      arena new ada
    """
    from arena.bots.template import write_template

    names = write_template(folder, language)
    word = shlex.quote(as_word(str(folder)))
    steps = {
        f"python -m pytest {word}": "its tests" if find_spec("pytest") else "pip install pytest",
        f"arena check {word}": "play it as an event would",
        f"arena compare {word} sample:greedy": "is it better?",
        f"arena play {word}": "sit down against it",
        f"arena pack {word}": "the zip to hand in",
    }
    if language != "python":
        del steps[next(iter(steps))]
    lines = (f"  {step:{max(map(len, steps))}}  # {why}" for step, why in steps.items())
    click.echo(printable("\n".join([f"Wrote {', '.join(names)} in {folder}. Next:", *lines])))


@click.command()
@click.argument("bot")
@click.option(
    "--matches",
    type=click.IntRange(1),
    default=_MATCHES,
    metavar="N",
    help=f"[default: {_MATCHES}]",
)
@rules_option
@event_file_option
@no_sandbox_option
def check(
    bot: str, matches: int, preset: str | None, event_file: Path | None, no_sandbox: bool
) -> None:
    """Try a bot as an event would. Any fault fails it.

    \b
    Example:
      arena check ada --event cup.yaml
    """
    from arena.events.event_file import read_conditions

    conditions = read_conditions(preset, event_file, notice)
    with open_arena(no_sandbox=no_sandbox) as arena:
        checks = arena.check(bot, conditions, matches)
    try:
        _report(bot, checks, conditions, condition_flags(preset, event_file, no_sandbox))
    finally:
        tell_kept(arena, len(checks))


@click.command()
@click.argument("folder", metavar="DIR", type=FILE)
@click.option("--out", type=FILE, metavar="FILE.zip", help="[default: DIR's name, with .zip]")
@click.option(
    "--with-requirements",
    "bring",
    is_flag=True,
    help="Put the packages of requirements.txt inside.",
)
@rules_option
@event_file_option
@no_sandbox_option
def pack(
    folder: Path,
    out: Path | None,
    bring: bool,
    preset: str | None,
    event_file: Path | None,
    no_sandbox: bool,
) -> None:
    """Check a bot, and write the zip to hand in.

    \b
    Example:
      arena pack ada
    """
    from arena.events.event_file import read_conditions

    conditions = read_conditions(preset, event_file, notice)
    with open_arena(no_sandbox=no_sandbox) as arena:
        packed = arena.pack(folder, out, conditions, _MATCHES, bring)
    flags = condition_flags(preset, event_file, no_sandbox)
    _report(os.path.join(os.curdir, folder), packed.checks, conditions, flags)
    size = f"{plural(packed.files, 'file')}, {-(-packed.path.stat().st_size // 1024):,} KB"
    click.echo(printable(f"\nWrote {packed.path} ({size}). The organiser will see this hash:"))
    click.echo(packed.hash)


def _report(
    word: str, checks: Sequence["Checked"], conditions: "Conditions", flags: Sequence[str]
) -> None:
    """Ends the command if the bot failed."""
    from arena.terminal.check_report import show_failure, show_pass
    from arena.terminal.console import console, indented

    out, last = console(), checks[-1]
    if not last.fault:
        show_pass(out, [(one.outcome, one.match.seat) for one in checks], conditions.limits)
        return
    show_failure(out, last.outcome, last.fault, last.is_python)
    again = [*arena_words(), "match", *last.match.words(as_word(word)), "--seed", last.match.seed]
    # Under --debug there is no clock, no sandbox and no limit on memory.
    helps = (
        last.is_python
        and last.fault.kind in ("error", "illegal")
        and "Hint: A bot " not in last.fault.detail
    )
    out.print(
        f"\nTo see it again{' (add --debug for breakpoint() to work)' * helps}:", style="bold"
    )
    indented(out, printable(shlex.join([*again, *flags])))
    raise click.exceptions.Exit(1)
