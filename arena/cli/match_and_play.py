"""`arena match` and `arena play`: one match, between bots or with a person."""

import os
import secrets
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import click

from arena.cli.application import open_arena, suggest_replay
from arena.cli.options import (
    event_file_option,
    format_option,
    no_sandbox_option,
    notice,
    rules_option,
    seed_option,
)
from arena.events.event_file import read_conditions
from arena.results.exports import export_record
from arena.terminal.console import console
from arena.terminal.logs import show_faults
from arena.terminal.matches import show_scoresheet
from arena.terminal.output_formats import write_json
from arena.terminal.person import Left, Person
from arena.terminal.transcript import transcript


@click.command()
@click.argument("bots", metavar="BOT BOT BOT...", nargs=-1, required=True)
@seed_option
@click.option(
    "--table",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Take the deals of this table of the seed.",
)
@click.option("--moves", is_flag=True, help="Show every move.")
@click.option("--prints", is_flag=True, help="Show every move, and what the bots print.")
@click.option(
    "--debug", is_flag=True, help="Run your bots in this process with no clock, for breakpoint()."
)
@rules_option
@event_file_option
@no_sandbox_option
@format_option
def match(
    bots: tuple[str, ...],
    seed: str | None,
    table: int,
    moves: bool,
    prints: bool,
    debug: bool,
    form: str,
    preset: str | None,
    event_file: Path | None,
    no_sandbox: bool,
) -> None:
    """
    \b
    Example:
      arena match ada.py sample:greedy sample:random --seed 7 --prints
    """
    if debug and sys.flags.hash_randomization:
        _restart_with_fixed_hashes()

    conditions = read_conditions(preset, event_file, notice)
    out = console()
    with open_arena(no_sandbox=no_sandbox) as arena:
        outcome = arena.match(bots, conditions, _given_or_new_seed(seed), table, debug)
    record = outcome.record
    if form == "json":
        write_json(export_record("", record))
        return
    if moves or prints:
        for line in transcript(record, logs=outcome.logs if prints else ()):
            out.print(line, soft_wrap=True)
    show_faults(out, record, record.faults)
    show_scoresheet(out, record)
    if any(outcome.logs) and not prints:
        notice("The bots printed something. Add --prints to see it.")
    suggest_replay(arena)


@click.command()
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option("--web", is_flag=True, help="Play in your browser.")
@seed_option
@rules_option
@event_file_option
@no_sandbox_option
def play(
    bots: tuple[str, ...],
    web: bool,
    seed: str | None,
    preset: str | None,
    event_file: Path | None,
    no_sandbox: bool,
) -> None:
    """
    Sample bots fill the table up to two. Type ? at your turn for help.

    \b
    Example:
      arena play ada.py sample:search --rules open
    """
    fillers = ["sample:greedy", "sample:counter"]
    words = [*bots, *fillers[len(bots) :]]
    conditions = read_conditions(preset, event_file, notice)
    out = console()
    if web:
        from arena.server.serving import serve_table  # slow, and only --web needs it

        with open_arena(no_sandbox=no_sandbox) as arena:
            serve_table(arena.play_on_web(words, conditions, seed), click.echo)
        return
    try:
        with open_arena(no_sandbox=no_sandbox) as arena:
            record = arena.play(
                words, conditions, _given_or_new_seed(seed), partial(Person, out)
            ).record
    except Left:
        out.print("\nYou left the table.")
        return
    show_faults(out, record, record.faults)
    show_scoresheet(out, record)
    if "you" in record.summary().winners():
        out.print("You won!", style="bold")
    else:
        out.print(f"You placed {record.places[0]} of {len(record.seats)}.", style="bold")


def _given_or_new_seed(seed: str | None) -> str:
    if seed is None:
        seed = secrets.token_hex(10)
        notice(f"To play these deals again, add --seed {seed}")
    return seed


def _restart_with_fixed_hashes() -> None:
    """A bot's process has PYTHONHASHSEED=0, which decides the order of its sets."""
    if os.environ.get("PYTHONHASHSEED") == "0" or sys.gettrace():  # keep an editor's debugger
        return
    variables = os.environ | {"PYTHONHASHSEED": "0"}
    words = [sys.executable, *sys.orig_argv[1:]]
    if sys.platform == "win32":  # whose `execve` would give the console back to the shell
        signal.signal(signal.SIGINT, lambda *_: None)  # the child gets Ctrl-C too
        sys.exit(subprocess.call(words, env=variables))
    os.execve(sys.executable, words, variables)
