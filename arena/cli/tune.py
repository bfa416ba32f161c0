"""`arena tune`: better values for a bot's parameters."""

import secrets
from contextlib import closing
from pathlib import Path

import click

from arena.cli.application import open_arena
from arena.cli.options import (
    arena_words,
    as_word,
    cluster_option,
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
from arena.errors import ArenaError
from arena.events.event_file import read_conditions
from arena.events.tune import manifest_of, write_values
from arena.records import Program
from arena.results.tuning import Tuned, Tuning
from arena.terminal.console import console
from arena.terminal.logs import show_faults
from arena.terminal.output_formats import write_json
from arena.terminal.tuning import follow_tuning, show_tuning
from swoop import params


@click.command()
@click.argument("bot")
@click.option(
    "--matches",
    type=click.IntRange(8, 10_000_000),
    default=1000,
    metavar="N",
    help="Matches to spend on tries.  [default: 1000]",
)
@click.option(
    "--param", "names", multiple=True, metavar="NAME", help="Tune only this. May be repeated."
)
@click.option("--against", metavar="BOT", help="The bot in the other seats.  [default: itself]")
@click.option("--write", is_flag=True, help="Put the values in bot.yaml, if they are better.")
@quick_option
@format_option
@seed_option
@rules_option
@event_file_option
@jobs_option
@cluster_option
@no_sandbox_option
def tune(
    bot: str,
    matches: int,
    names: tuple[str, ...],
    against: str | None,
    write: bool,
    quick: bool,
    form: str,
    seed: str | None,
    preset: str | None,
    event_file: Path | None,
    jobs: int | None,
    cluster: str | None,
    no_sandbox: bool,
) -> None:
    """
    It tunes each parameter that has a range in bot.yaml, and then compares the result with the
    start, on fresh deals. Ctrl-C gives the values so far.

    \b
    Example:
      arena tune ada --write
    """
    conditions = read_conditions(preset, event_file, notice)
    seed = secrets.token_hex(10) if seed is None else seed
    file = manifest_of(bot) if write else None
    stop: BaseException | None = None
    with (
        open_arena(jobs, no_sandbox, cluster) as arena,
        closing(arena.tune(bot, against, names, conditions, matches, seed, quick)) as steps,
    ):
        tuning = next(steps)
        try:
            follow_tuning(console(stderr=True), tuning, steps)
        except (KeyboardInterrupt, ArenaError) as error:  # hours of it may be worth having
            stop = error
    tuned = tuning.result()
    if form == "json":
        write_json(tuned)
    else:
        show_tuning(console(), tuning, tuned)
    _report_faults(tuning, bot, against, condition_flags(preset, event_file, no_sandbox))
    _offer(tuning, tuned, bot, file)
    if stop:
        raise stop


def _word_for(word: str, program: Program) -> str:
    plain = word if Path(word).exists() else params.split_values(word)[0]
    return as_word(plain) + params.write_values(program.given)


def _report_faults(tuning: Tuning, bot: str, against: str | None, flags: list[str]) -> None:
    if not tuning.first_fault:
        return
    record, fault, seats = tuning.first_fault
    notice(
        f"{tuning.faulty_tries:,} of {tuning.tries:,} tries had a fault, which counted against "
        "their values. The first:"
    )
    show_faults(console(stderr=True), record, [fault])
    words = [
        _word_for(bot if seat.name.startswith("try") else against or bot, seat.program)
        for seat in seats
    ]
    again = [*arena_words(), "match", *words, f"--seed={tuning.seed}", "--table", str(record.table)]
    notice(f"To see it again:\n  {command_line([*again, *flags])}")


def _offer(tuning: Tuning, tuned: Tuned, bot: str, file: Path | None) -> None:
    if tuning.has_more_faults:
        logs = command_line([*arena_words(), "logs", "tuned", "--event", "tune"])
        notice(f"The tuned values had more faults than the start: {logs}")
    if file and tuned.verdict == "better" and not tuning.has_more_faults:
        write_values(file, tuned.params)
        notice(f"Wrote them in {file}.")
        return
    if file:
        notice(f"{file} is as it was.")
    answer = tuning.start.program.with_values(tuned.params)
    if answer != tuning.start.program:
        notice(f"As a bot, these values are {command_line([_word_for(bot, answer)])}")
