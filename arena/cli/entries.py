"""Commands that keep the registry of submitted bots."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.errors import explained
from arena.cli.options import (
    arena_words,
    as_word,
    condition_flags,
    event_file_option,
    format_option,
    jobs_option,
    no_sandbox_option,
    notice,
    open_arena,
)
from arena.errors import ArenaError, CheckFailed, Invalid
from arena.wording import last_line, plural

if TYPE_CHECKING:
    from arena.bots.intake import Receipt


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--name", help="For one bot.  [default: from its bot.yaml, or its path]")
@event_file_option
@jobs_option
@no_sandbox_option
@format_option
def submit(
    paths: tuple[str, ...],
    name: str | None,
    event_file: Path | None,
    jobs: int | None,
    no_sandbox: bool,
    form: str,
) -> None:
    """Check bots, and enter them in the registry.

    Each file, folder or archive plays a match in the sandbox. With no fault, it becomes the next
    version of its name. The exit status is 1 if any was refused.

    \b
    Example:
      arena submit inbox/*.zip
    """
    from arena.events.event_file import read_conditions
    from arena.terminal.console import console
    from arena.terminal.receipts import follow_entries, print_receipts

    if name is not None and len(paths) > 1:
        raise Invalid("--name is for one bot. Submit these one at a time, or leave it out.")
    conditions = read_conditions(None, event_file, notice) if event_file else None
    with open_arena(jobs, no_sandbox) as arena:
        entries = follow_entries(console(stderr=True), arena.submit(paths, name, conditions), paths)

    def check(entry: "Receipt") -> str:
        word = entry.word if ":" in entry.word or os.sep in entry.word else f"./{entry.word}"
        flags = condition_flags(None, event_file, no_sandbox)
        return shlex.join([*arena_words(), "check", as_word(word), *flags])

    print_receipts(entries, form, why_refused, check)
    if refused := [entry for entry in entries if not entry.stored]:
        raise CheckFailed(f"{len(refused)} of {plural(len(entries), 'bot')} refused.")


def why_refused(entry: "Receipt") -> str:
    if isinstance(problem := entry.problem, ArenaError):
        return explained(problem)
    assert problem
    hints = [line for line in problem.detail.splitlines() if line.startswith("Hint: ")][-1:]
    return "\n".join([f"{problem.kind} fault: {last_line(problem.detail)}", *hints])


@click.command()
@click.option("--withdrawn", is_flag=True, help="Include the withdrawn.")
@format_option
def bots(withdrawn: bool, form: str) -> None:
    """List the submitted bots.

    Each version's Elo is from the latest event that it played.

    \b
    Example:
      arena bots --format json
    """
    from arena.terminal.console import console
    from arena.terminal.formats import write_json
    from arena.terminal.lists import show_versions

    with open_arena() as arena:
        listed = [one for one in arena.versions() if withdrawn or not one.withdrawn]
    if form == "json":
        write_json({"bots": listed})
    elif listed:
        show_versions(console(), listed)
    else:
        notice(f"There are no bots in {arena.home}. Add some with `arena submit PATH...`.")


@click.command()
@click.argument("name")
@click.option("--undo", is_flag=True, help="Put the bot back.")
def withdraw(name: str, undo: bool) -> None:
    """Keep a submitted bot out of new events.

    Its versions and its past results are kept.

    \b
    Example:
      arena withdraw ada
    """
    with open_arena() as arena:
        arena.withdraw(name, undo)
    click.echo(f"{name} is back." if undo else f"{name} is withdrawn. Its past results are kept.")
