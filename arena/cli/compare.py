"""`arena compare`: which of two bots is better."""

import secrets
from pathlib import Path

import click

from arena.cli.application import open_arena, suggest_replay
from arena.cli.options import (
    arena_words,
    as_word,
    command_line,
    condition_flags,
    event_file_option,
    format_option,
    jobs_option,
    no_sandbox_option,
    notice,
    quick_option,
    rules_option,
    seed_option,
)
from arena.errors import printable
from arena.events.event_file import read_conditions
from arena.results.comparison import Comparison, Evidence
from arena.terminal.comparison import show_comparison, show_why
from arena.terminal.console import console
from arena.terminal.logs import show_faults
from arena.terminal.output_formats import write_json
from arena.terminal.progress import follow_comparison


@click.command()
@click.argument("new")
@click.argument("old")
@click.option(
    "--reference",
    default="sample:greedy",
    show_default=True,
    metavar="BOT",
    help="The bot that fills the other seats.",
)
@click.option(
    "--table-size",
    type=click.IntRange(3, 8),
    default=4,
    show_default=True,
    help="Seats at a table.",
)
@click.option(
    "--tolerance",
    type=click.FloatRange(0, 1000),
    default=1.0,
    show_default=True,
    metavar="POINTS",
    help="A margin of fewer points a deal does not matter.",
)
@click.option(
    "--max-matches",
    type=click.IntRange(16),
    default=4000,
    show_default=True,
    metavar="N",
    help="Give up, undecided, at this many.",
)
@click.option("--why", is_flag=True, help="Show where the points went, and where the two parted.")
@quick_option
@format_option
@seed_option
@rules_option
@event_file_option
@jobs_option
@no_sandbox_option
def compare(
    new: str,
    old: str,
    reference: str,
    table_size: int,
    tolerance: float,
    max_matches: int,
    why: bool,
    quick: bool,
    form: str,
    seed: str | None,
    preset: str | None,
    event_file: Path | None,
    jobs: int | None,
    no_sandbox: bool,
) -> None:
    """
    They play the same deals from every seat and in both orders, until a sequential test says
    better, worse, or no difference that matters. At most 5% of verdicts are wrong.

    \b
    Example:
      arena compare ada.py ada_yesterday.py
    """
    words = [new, old] + [reference] * (table_size - 2)
    conditions = read_conditions(preset, event_file, notice)
    seed = secrets.token_hex(10) if seed is None else seed
    with open_arena(jobs, no_sandbox) as arena:
        steps = arena.compare(words, conditions, seed, tolerance, max_matches, why, quick)
        evidence = follow_comparison(console(stderr=True), steps)
    comparison = evidence.result()
    if form == "json":
        write_json(comparison)
        return
    show_comparison(console(), comparison)
    if evidence.first_fault:
        record, fault = evidence.first_fault
        click.echo("The first:")
        show_faults(console(), record, [fault])
        seats = (as_word(words[evidence.names.index(seat.name)]) for seat in record.seats)
        again = [*arena_words(), "match", *seats, f"--seed={seed}", "--table", str(record.table)]
        flags = condition_flags(preset, event_file, no_sandbox)
        click.echo(printable(f"To see it again:\n  {command_line([*again, *flags])}"))
    if comparison.verdict == "undecided":
        click.echo("The cap was reached. Raise --max-matches, or --tolerance.")
    if comparison.why:
        show_why(console(), comparison, comparison.why)
    suggest_replay(arena, _most_telling_match(evidence, comparison))


def _most_telling_match(evidence: Evidence, comparison: Comparison) -> int:
    if evidence.first_fault:
        record, _ = evidence.first_fault
        return record.match
    if comparison.why and comparison.why.worst:
        return comparison.why.worst[0].match
    return 1
