"""`arena review`: what to change in a bot, and where it loses its points."""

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
from arena.events.review import RIVAL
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
    Each move is set beside the best that rollouts find. Simple rules that look better are then
    played in the bot, and those that gain are its advice. It needs numba.

    \b
    Example:
      arena review ada
      arena review "Ada Lovelace" --event pulled
    """
    if event_name and (rivals or preset):
        raise Invalid("An event has its own rivals and rules. Leave out --against and --rules.")
    seed = secrets.token_hex(8) if seed is None else seed
    with open_arena(jobs, no_sandbox) as arena, showing_progress(console(stderr=True)) as progress:
        if event_name:
            steps = arena.event(event_name).review(bot, seed, deals, progress.show)
        else:
            others = rivals if len(rivals) > 1 else (rivals or (RIVAL,)) * 3
            conditions = read_conditions(preset, None, notice)
            steps = arena.review([bot, *others], conditions, seed, deals, progress.show)
        found = next(steps)
        progress.show_habits(found)
        found = next(steps, found)
    kept = event_name or arena.last_trial
    if form == "json":
        write_json(found.review)
    else:
        show_review(console(), found)
        examples = [example for habit in found.review.habits for example in habit.examples]
        if kept and examples:
            first = examples[0]
            at = ["--at", f"{first.deal + 1}:{first.move + 1}"]
            replay = command_line(
                [*arena_words(), "replay", str(first.match), "--event", kept, *at]
            )
            notice(f"Its costly moves are marked in the replays: {replay}")
    if kept and found.faults:
        logs = command_line([*arena_words(), "logs", found.bot, "--event", kept])
        notice(f"It also had {plural(found.faults, 'fault')}, which no habit counts: {logs}")
