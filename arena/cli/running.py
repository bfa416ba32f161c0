"""Commands that play an event."""

import shlex
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.options import (
    FILE,
    arena_words,
    event_argument,
    jobs_option,
    no_sandbox_option,
    notice,
    open_database,
    open_event,
    use_sandbox,
)
from arena.cli.venue import Venue, cluster_option
from arena.errors import ArenaError, MachineTrouble

if TYPE_CHECKING:
    from arena.records import Entrant
    from arena.referee.pool import Referees
    from arena.store.events import Event
    from arena.tournament.draft import Draft

_SAFE_SEED = 20  # characters


@click.command()
@jobs_option
@no_sandbox_option
def demo(jobs: int | None, no_sandbox: bool) -> None:
    """Play a short event between the sample bots.

    \b
    Example:
      arena demo
    """
    from arena.intake.bundled import bundled

    sandbox = use_sandbox(no_sandbox, own_code=True)
    _start(bundled("tournaments") / "demo.yaml", Venue(jobs, None, sandbox))


@click.command()
@click.argument("file", type=FILE)
@jobs_option
@click.option(
    "--dry-run", is_flag=True, help="Check the file and the bots, estimate the time, store nothing."
)
@cluster_option
@no_sandbox_option
def run(file: Path, jobs: int | None, dry_run: bool, cluster: str | None, no_sandbox: bool) -> None:
    """Play the event that FILE describes, and print its standings.

    \b
    Example:
      arena run cup.yaml --jobs 4
    \b
    The smallest FILE:
      bots: [ada.py, sample:greedy, sample:random]
    """
    _start(file, Venue(jobs, cluster, use_sandbox(no_sandbox)), dry_run)


@click.command()
@event_argument
@jobs_option
@cluster_option
@no_sandbox_option
def resume(event_name: str | None, jobs: int | None, cluster: str | None, no_sandbox: bool) -> None:
    """Play what an interrupted event has left.

    It uses the frozen bots and the stored settings, so the original files are not needed.

    \b
    Example:
      arena resume autumn-cup
    """
    from arena.tournament.lobby import Lobby

    event = open_event(event_name, write=True)
    if event.played() == event.planned:
        notice(f"{event.name} is already finished.")
        _show(event)
        return
    database, sandbox = event.database, use_sandbox(no_sandbox)
    Lobby(database.shelf, [database.home]).readmit(event.entrants(), sandbox)
    _play(event, Venue(jobs, cluster, sandbox))


def _start(path: Path, venue: Venue, dry_run: bool = False) -> None:
    from arena.cli.workbench import scratch_shelf
    from arena.intake.bundled import bundled
    from arena.report.terminal import last_line
    from arena.store.events import create_event
    from arena.store.registry import Registry
    from arena.tournament.draft import draft_event
    from arena.tournament.event_file import read_event_file
    from arena.tournament.lobby import Lobby, try_starting

    file = read_event_file(path)
    database = open_database(write=not dry_run)
    is_public = path.parent == bundled("tournaments")
    shelf = scratch_shelf() if dry_run else database.shelf
    lobby = Lobby(shelf, [database.home, *([] if is_public else [path])], Registry(database))
    draft = draft_event(file, lobby)
    entrants, settings = lobby.admit(draft.arrivals, venue.sandbox), draft.settings
    if len(file.seed) < _SAFE_SEED and any(one.origin != "sample" for one in draft.arrivals):
        notice(
            "A bot could guess this short seed from its own hand. Among strangers, leave `seed` "
            f"out, or use {_SAFE_SEED} or more random characters."
        )
    tried = try_starting(entrants, venue.here(shelf), settings, venue.sandbox)
    for entrant in tried:
        if entrant.broken is not None:
            notice(f"{entrant.name} cannot start, and will forfeit: {last_line(entrant.broken)}")
    if dry_run:
        _rehearse(draft, list(tried), venue.referees(shelf, tried, settings), venue.sandbox)
        return
    event = create_event(
        database, draft.name, draft.seed, settings, tried, draft.schedule, draft.matches
    )
    _play(event, venue)


def _rehearse(
    draft: "Draft", entrants: list["Entrant"], referees: "Referees", sandbox: bool
) -> None:
    from arena.report.terminal import counted, duration, last_line
    from arena.tournament.rehearsal import rehearse

    settings = draft.settings
    rehearsal = rehearse(entrants, settings, referees, sandbox)
    faults = {
        record.seats[fault.seat].name: fault
        for record in rehearsal.records
        for fault in record.faults
    }
    for name, fault in faults.items():
        if fault.kind != "startup":
            notice(f"{name}: {fault.kind} fault in the trial: {last_line(fault.detail)}")
    rounds = counted(settings.rounds, "round" if settings.format == "swiss" else "cycle")
    click.echo(
        f"{draft.name}: {settings.format}, {counted(len(entrants), 'bot')}, {rounds}, "
        f"{counted(draft.tables, 'table')}, {counted(draft.matches, 'match')}\n"
        f"About {duration(rehearsal.seconds_a_match * draft.matches)}, "
        f"with {counted(referees.size, 'match')} at once. Nothing was stored."
    )
    if faults:
        raise ArenaError(f"{counted(len(faults), 'bot')} failed the trial: {', '.join(faults)}.")


def _play(event: "Event", venue: Venue) -> None:
    from arena.report.live import follow
    from arena.report.terminal import console
    from arena.tournament.loop import play_event

    name = ["--", event.name] if event.name.startswith("-") else [event.name]
    way_on = "Every finished match is stored. To carry on:\n  " + shlex.join(
        [*arena_words(), "resume", *venue.flags(), *name]
    )
    shelf, entrants = event.database.shelf, event.entrants()
    with event.locked():
        try:
            referees = venue.referees(shelf, entrants, event.settings, event.disqualified())
            with closing(referees):
                follow(console(stderr=True), event, play_event(event, referees, venue.sandbox))
        except KeyboardInterrupt:
            raise KeyboardInterrupt(f"Interrupted. {way_on}") from None
        except (MachineTrouble, OSError) as error:
            raise MachineTrouble(f"{error}\n{way_on}") from None
    _show(event)


def _show(event: "Event") -> None:
    from arena.report.leaderboard import print_standings
    from arena.report.standings import event_standings

    print_standings(event_standings(event))
