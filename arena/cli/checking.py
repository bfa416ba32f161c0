"""Commands that take a bot from an empty folder to a zip that can be handed in."""

import os
import shlex
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.options import (
    FILE,
    arena_words,
    event_file_option,
    no_sandbox_option,
    open_referees,
    rules_option,
)
from arena.errors import BadInput, printable

if TYPE_CHECKING:
    from arena.cli.workbench import Workbench

_MATCHES = 4


@click.command()
@click.argument("folder", metavar="DIR", type=FILE)
def new(folder: Path) -> None:
    """Write a working bot, with a test, into DIR.

    \b
    Example:
      arena new ada
    """
    from arena.intake.bundled import bundled

    templates = sorted((bundled("sample_bots") / "template").glob("*.py"))
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file. Choose another name.")
    for name in (*(template.name for template in templates), "bot.yaml"):
        if os.path.lexists(folder / name):
            raise BadInput(f"{folder / name} already exists, and was left. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for template in templates:
        (folder / template.name).write_bytes(template.read_bytes())
    word = shlex.quote(_as_word(str(folder)))
    steps = {
        f"python -m pytest {word}": "its tests" if find_spec("pytest") else "pip install pytest",
        f"arena check {word}": "play it as an event would",
        f"arena compare {word} sample:greedy": "is it better?",
        f"arena play {word}": "sit down against it",
        f"arena pack {word}": "the zip to hand in",
    }
    lines = (f"  {step:{max(map(len, steps))}}  # {why}" for step, why in steps.items())
    click.echo(printable("\n".join([f"Wrote {folder / 'bot.py'}, and a test. Next:", *lines])))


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
    _check(bot, matches, preset, event_file, no_sandbox)


@click.command()
@click.argument("folder", metavar="DIR", type=FILE)
@click.option("--out", type=FILE, metavar="FILE.zip", help="[default: DIR's name, with .zip]")
@rules_option
@event_file_option
@no_sandbox_option
def pack(
    folder: Path, out: Path | None, preset: str | None, event_file: Path | None, no_sandbox: bool
) -> None:
    """Check a bot, and write the zip to hand in.

    \b
    Example:
      arena pack ada
    """
    from arena.intake.archives import write_zip
    from arena.report.terminal import counted
    from arena.store.shelf import thaw

    source = Path(os.path.abspath(folder))
    if out is None:
        name = f"{source.name if source.is_dir() else source.stem}.zip"
        out = Path(
            os.path.relpath(source.parent) if Path.cwd().is_relative_to(source) else "", name
        )
    if out.suffix.lower() != ".zip" or out.resolve().is_relative_to(source.resolve()):
        raise BadInput(f"--out must end in .zip and lie outside the bot; {out} does not.")
    bench = _check(os.path.join(os.curdir, folder), _MATCHES, preset, event_file, no_sandbox)
    content = bench.entrants[0].program.hash
    files = thaw(bench.shelf, content)
    write_zip(files, out)
    size = f"{counted(len(files), 'file')}, {-(-out.stat().st_size // 1024):,} KB"
    click.echo(printable(f"\nWrote {out} ({size}). The organiser will see this hash:\n{content}"))


def _check(
    word: str, matches: int, preset: str | None, event_file: Path | None, no_sandbox: bool
) -> "Workbench":
    from arena.cli.workbench import set_up
    from arena.report.checkup import show_failure, show_pass
    from arena.report.terminal import console
    from arena.tournament.inspection import bouts, inspect

    bench = set_up([word, "sample:greedy", "sample:random"], preset, event_file, no_sandbox)
    rules, limits, played = bench.settings.rules, bench.settings.limits, []
    series = bouts(matches, rules, bench.event_table_size)
    tasks = [(bench.entrants[0], bout) for bout in series]
    referees = open_referees(bench.shelf, None)
    outcomes = inspect(tasks, rules, limits, bench.lobby, referees, bench.sandbox)
    for bout, outcome in zip(series, outcomes, strict=True):
        for fault in (fault for fault in outcome.record.faults if fault.seat == bout.seat):
            command = [*arena_words(), "match", *bout.words(_as_word(word)), "--seed", bout.seed]
            command += ["--rules", preset] if preset else []
            command += ["--event", str(event_file)] if event_file else []
            command += ["--no-sandbox"] * no_sandbox
            show_failure(console(), outcome, fault, printable(shlex.join(command)))
            raise click.exceptions.Exit(1)
        played.append((outcome, bout.seat))
    show_pass(console(), played, limits)
    return bench


def _as_word(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path
