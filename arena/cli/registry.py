"""Commands that keep the registry of submitted bots."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.options import (
    event_file_option,
    home,
    jobs_option,
    no_sandbox_option,
    notice,
    open_database,
    open_referees,
    use_sandbox,
)
from arena.errors import ArenaError, BadInput, suggest

if TYPE_CHECKING:
    from arena.tournament.submitting import Entry


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--name", help="For one bot.  [default: from its bot.yaml, or its path]")
@event_file_option
@jobs_option
@no_sandbox_option
def submit(
    paths: tuple[str, ...],
    name: str | None,
    event_file: Path | None,
    jobs: int | None,
    no_sandbox: bool,
) -> None:
    """Check bots, and enter them in the registry.

    Each file, folder or zip plays a match in the sandbox. With no fault, it becomes the next
    version of its name. The exit status is 1 if any was refused.

    \b
    Example:
      arena submit inbox/*.zip
    """
    from rich.progress import track

    from arena.cli.workbench import conditions, scratch_shelf
    from arena.intake.names import check_name
    from arena.report.terminal import console, counted, grid
    from arena.store.registry import Registry
    from arena.tournament.lobby import Lobby
    from arena.tournament.submitting import read_entries, submit_entries

    if name is not None and len(paths) > 1:
        raise BadInput("--name is for one bot. Submit these one at a time, or leave it out.")
    name = name if name is None else check_name(name)
    sandbox, (rules, limits, size) = use_sandbox(no_sandbox), conditions(None, event_file)
    registry = Registry(open_database(write=True))
    lobby = Lobby(scratch_shelf(), [home(), *filter(None, [event_file])])
    entries = read_entries(paths, name, lobby, sandbox)
    referees, err = open_referees(lobby.shelf, jobs), console(stderr=True)
    settled = submit_entries(
        entries, rules, limits, size, lobby, referees, registry, sandbox, recheck=bool(event_file)
    )
    quiet = not err.is_terminal
    for _ in track(settled, "Checking", len(entries), console=err, transient=True, disable=quiet):
        pass
    console().print(grid(("<Entry", "<Name", "<Hash", "<Result"), map(_receipt, entries)))
    if refused := [entry for entry in entries if not entry.stored]:
        raise ArenaError(
            f"{len(refused)} of {counted(len(entries), 'bot')} refused. "
            "`arena check PATH` tells more of a fault."
        )


def _receipt(entry: "Entry") -> tuple[str, ...]:
    from arena.errors import printable
    from arena.records import Fault
    from arena.report.terminal import last_line

    before, stored, problem = entry.before, entry.stored, entry.problem
    if stored is None:
        if isinstance(problem, Fault):
            problem = f"{problem.kind} fault: {last_line(problem.detail)}"
        kept = f" ({before.name}@{before.version} stays)" if before and not before.withdrawn else ""
        return printable(entry.word), entry.name, "", printable(f"REFUSED: {problem}{kept}")
    if not before or before.withdrawn:
        result = "accepted again" if before else "accepted"
    elif before.version == stored.version:
        result = "unchanged"
    else:
        result = f"accepted, in place of {before.name}@{before.version}"
    return (
        printable(entry.word),
        f"{stored.name}@{stored.version}",
        stored.program.hash[:12],
        result,
    )


@click.command()
@click.option("--withdrawn", is_flag=True, help="Include the withdrawn.")
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table")
def bots(withdrawn: bool, form: str) -> None:
    """List the submitted bots.

    Each version's Elo is from the latest event that it played.

    \b
    Example:
      arena bots --format json
    """
    import msgspec

    from arena.report.roster import roster, show_roster
    from arena.report.terminal import console

    listed = [one for one in roster(open_database()) if withdrawn or not one.withdrawn]
    if form == "json":
        click.echo(msgspec.json.encode({"bots": listed}))
    elif listed:
        show_roster(console(), listed)
    else:
        notice(f"There are no bots in {home()}. Add some with `arena submit PATH...`.")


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
    from arena.intake.names import name_key
    from arena.store.registry import Registry

    known = Registry(open_database()).latest()
    if name_key(name) not in known:
        advice = suggest(name, known) if known else "Nothing has been submitted."
        raise BadInput(f'There is no submitted bot "{name}". {advice}')
    Registry(open_database(write=True)).set_withdrawn(name_key(name), not undo)
    click.echo(f"{name} is back." if undo else f"{name} is withdrawn. Its past results are kept.")
