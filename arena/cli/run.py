"""`arena demo`, `run`, `resume` and `extend`: play an event."""

from contextlib import closing, suppress
from pathlib import Path

import click

from arena.api.event_handle import EventHandle
from arena.bots.samples import bundled
from arena.cli.application import open_arena
from arena.cli.errors import explained
from arena.cli.options import (
    FILE,
    arena_words,
    cluster_option,
    command_line,
    event_argument,
    event_words,
    format_option,
    jobs_option,
    no_sandbox_option,
    notice,
    why_option,
)
from arena.cli.results import show_standings
from arena.errors import CheckFailed, Conflict, Invalid, MachineTrouble
from arena.events.dry_run import DryRun
from arena.events.event_file import read_event_file
from arena.results.outline import find_stage
from arena.terminal.console import console
from arena.terminal.dry_run import print_dry_run
from arena.terminal.progress import follow_event
from arena.wording import last_line, plural

_until_option = click.option(
    "--until", metavar="STAGE", help="Stop when this stage has ended, and show its standings."
)


@click.command()
@jobs_option
@no_sandbox_option
@format_option
def demo(jobs: int | None, no_sandbox: bool, form: str) -> None:
    """
    \b
    Example:
      arena demo
    """
    spec = read_event_file(bundled("tournaments") / "demo.yaml")
    with open_arena(jobs, no_sandbox) as arena:
        _play(arena.create(spec, own_code=True), None, no_sandbox, form)


@click.command()
@click.argument("file", type=FILE)
@jobs_option
@click.option(
    "--dry-run", is_flag=True, help="Check the file and the bots, estimate the time, store nothing."
)
@_until_option
@cluster_option
@no_sandbox_option
@format_option
def run(
    file: Path,
    jobs: int | None,
    dry_run: bool,
    until: str | None,
    cluster: str | None,
    no_sandbox: bool,
    form: str,
) -> None:
    """
    \b
    Example:
      arena run cup.yaml --jobs 4
    \b
    A whole FILE. Only `bots` is needed:
      name: autumn-cup
      format: swiss             # or round-robin, knockout, gauntlet, benchmark
      rounds: 8                 # for swiss; the others take `cycles`
      table_size: 4
      rules: {preset: classic, target: 500}
      limits: {turn_ms: 1000, memory_mb: 1024}
      packages: []              # for Python bots, such as [torch]
      bots:
        - submitted             # all that `arena submit` has accepted
        - ada.py                # a file, a folder or a zip
        - sample:greedy
    """
    spec = read_event_file(file, notice)
    stage = None if until is None else find_stage(str(file), spec.stage_names, until)
    with open_arena(jobs, no_sandbox, cluster) as arena:
        if dry_run:
            _report_dry_run(arena.dry_run(spec), form)
        else:
            _play(arena.create(spec), cluster, no_sandbox, form, stage)


@click.command()
@event_argument
@jobs_option
@_until_option
@cluster_option
@no_sandbox_option
@format_option
def resume(
    event_name: str | None,
    jobs: int | None,
    until: str | None,
    cluster: str | None,
    no_sandbox: bool,
    form: str,
) -> None:
    """
    It uses the frozen bots and the stored settings, so the original files are not needed.

    \b
    Example:
      arena resume autumn-cup
    """
    with open_arena(jobs, no_sandbox, cluster) as arena:
        event = arena.event(event_name)
        stage = None if until is None else event.stage_number(until)
        if event.finished:
            notice(f"{event.name} is already finished.")
            show_standings(event.name, event.standings(stage=stage), form)
        else:
            _play(event, cluster, no_sandbox, form, stage)


@click.command()
@event_argument
@click.argument("more", metavar="", nargs=-1)  # click has no option that takes many words
@click.option("--add", "added", metavar="BOT...", multiple=True, help="Add these bots, or authors.")
@click.option("--rounds", type=click.IntRange(1), metavar="N", help="Tables for each bot.")
@click.option(
    "--top", type=click.IntRange(1), metavar="K", help="Only the best K.  [default: the finalists]"
)
@jobs_option
@cluster_option
@no_sandbox_option
@format_option
@why_option
def extend(
    event_name: str | None,
    more: tuple[str, ...],
    added: tuple[str, ...],
    rounds: int | None,
    top: int | None,
    jobs: int | None,
    cluster: str | None,
    no_sandbox: bool,
    form: str,
) -> None:
    """
    With --rounds, it adds a stage of Swiss rounds, whose results count together with those before.
    With --add, a round-robin or a benchmark plays only the tables that the new bots need.

    \b
    Example:
      arena extend autumn-cup --rounds 20 --top 4
      arena extend m1 --add 0075
    """
    if bool(added) == bool(rounds) or (added and top) or (more and not added):
        raise Invalid("After the event, give either --rounds N, with any --top; or --add BOT...")
    with open_arena(jobs, no_sandbox, cluster) as arena:
        event = arena.event(event_name)
        if rounds:
            event.extend(rounds, top)
        else:
            for remark in event.add([*added, *more]):
                notice(remark)
        try:
            _play(event, cluster, no_sandbox, form)
        except Conflict:  # a server takes up its final at once
            notice(f"{event.name} is extended, and another process is playing it.")


def _play(
    event: EventHandle, cluster: str | None, no_sandbox: bool, form: str, until: int | None = None
) -> None:
    words = [*arena_words(), "resume"]
    if cluster:
        words += ["--cluster", cluster]
    if no_sandbox:
        words.append("--no-sandbox")
    to_the_end = command_line([*words, *event_words(event.name)])
    if until:
        words += ["--until", event.settings.stages[until - 1].name]
    words += event_words(event.name)
    how_to_resume = f"Every finished match is stored. To carry on:\n  {command_line(words)}"
    try:
        with closing(event.play(until)) as steps:
            follow_event(console(stderr=True), steps)
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"Interrupted. {how_to_resume}") from None
    except (MachineTrouble, OSError) as error:
        cause = explained(error) if isinstance(error, MachineTrouble) else error
        raise MachineTrouble(f"{cause}\n{how_to_resume}") from None
    with suppress(BrokenPipeError):  # the event is stored, whether or not anyone reads this
        show_standings(event.name, event.standings(stage=until), form)
    if until and not event.finished:
        notice(f"To play the rest:\n  {to_the_end}")


def _report_dry_run(dry_run: DryRun, form: str) -> None:
    faults = dry_run.faults
    for name, fault in faults.items():
        if fault.kind != "startup":
            notice(f"{name}: {fault.kind} fault in the dry run: {last_line(fault.detail)}")
    print_dry_run(dry_run, form)
    if faults:
        raise CheckFailed(f"{plural(len(faults), 'bot')} failed the dry run: {', '.join(faults)}.")
