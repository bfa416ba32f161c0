"""`arena review`: where a bot loses its points."""

import secrets

import click

from arena.cli.application import open_arena
from arena.cli.options import (
    arena_words,
    command_line,
    format_option,
    jobs_option,
    no_sandbox_option,
    notice,
    rules_option,
    seed_option,
)
from arena.errors import Invalid
from arena.events.event_file import read_conditions
from arena.terminal.console import console
from arena.terminal.output_formats import write_json
from arena.terminal.review import show_review, showing_progress
from arena.wording import plural


@click.command()
@click.argument("bot")
@click.option(
    "--event",
    "event_name",
    metavar="NAME",
    help="Judge its matches in this stored event, by name, such as pulled.",
)
@click.option(
    "--deals",
    type=click.IntRange(1, 100_000),
    default=200,
    metavar="N",
    help="The most deals to judge.  [default: 200]",
)
@click.option(
    "--against",
    "rivals",
    multiple=True,
    metavar="BOT",
    help="The bot in three other seats; or repeat it, once for each.  [default: sample:counter]",
)
@rules_option
@seed_option
@jobs_option
@no_sandbox_option
@format_option
def review(
    bot: str,
    event_name: str | None,
    deals: int,
    rivals: tuple[str, ...],
    preset: str | None,
    seed: str | None,
    jobs: int | None,
    no_sandbox: bool,
    form: str,
) -> None:
    """
    Each move is set beside the best that rollouts find from what its seat knew. It needs numba.

    \b
    Example:
      arena review ada
      arena review "Ada Lovelace" --event pulled
    """
    if event_name and (rivals or preset):
        raise Invalid("An event has its own rivals and rules. Leave out --against and --rules.")
    seed = secrets.token_hex(8) if seed is None else seed
    with open_arena(jobs, no_sandbox) as arena, showing_progress(console(stderr=True)) as show:
        if event_name:
            found = arena.event(event_name).review(bot, seed, deals, show)
        else:
            others = rivals if len(rivals) > 1 else (rivals or ("sample:counter",)) * 3
            conditions = read_conditions(preset, None, notice)
            found = arena.review([bot, *others], conditions, seed, deals, show)
    kept = event_name or arena.last_trial
    if form == "json":
        write_json(found.review)
    else:
        show_review(console(), found.review, found.rules)
        if kept and found.review.habits:
            match = str(found.review.habits[0].examples[0].match)
            replay = command_line([*arena_words(), "replay", match, "--event", kept])
            notice(f"Its costly moves are marked in the replays: {replay}")
    if kept and found.faults:
        logs = command_line([*arena_words(), "logs", found.bot, "--event", kept])
        notice(f"It also had {plural(found.faults, 'fault')}, which no habit counts: {logs}")
