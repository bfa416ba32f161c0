"""Commands that play an event."""

from contextlib import closing
from pathlib import Path

import click

from arena.cli.options import (
    FILE,
    jobs_option,
    no_sandbox_option,
    notice,
    open_database,
    use_sandbox,
)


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
    _start(bundled("tournaments") / "demo.yaml", jobs, sandbox, secret_file=False)


@click.command()
@click.argument("file", type=FILE)
@jobs_option
@no_sandbox_option
def run(file: Path, jobs: int | None, no_sandbox: bool) -> None:
    """Play the event that FILE describes, and print its standings.

    \b
    Example:
      arena run cup.yaml --jobs 4
    \b
    The smallest FILE:
      bots: [ada.py, sample:greedy, sample:random]
    """
    _start(file, jobs, use_sandbox(no_sandbox), secret_file=True)


def _start(path: Path, jobs: int | None, sandbox: bool, secret_file: bool) -> None:
    from arena.referee.cores import usable_cores
    from arena.referee.pool import LocalReferees
    from arena.report.leaderboard import show_standings
    from arena.report.live import follow
    from arena.report.standings import event_standings
    from arena.report.terminal import console
    from arena.store.events import create_event
    from arena.tournament.draft import draft_event
    from arena.tournament.event_file import read_event_file
    from arena.tournament.lobby import Lobby, try_starting
    from arena.tournament.loop import play_event

    file = read_event_file(path)
    database = open_database(write=True)
    lobby = Lobby(database.shelf, [database.home, *([path] if secret_file else [])])
    draft = draft_event(file, lobby)
    entrants, settings = lobby.admit(draft.arrivals, sandbox), draft.settings
    with closing(LocalReferees(database.shelf, jobs or usable_cores())) as referees:
        tried = try_starting(
            entrants, referees, settings.table_size, settings.rules, settings.limits, sandbox
        )
        for entrant in tried:
            if entrant.broken is not None:
                reason = entrant.broken.rpartition("\n")[2]
                notice(f"{entrant.name} cannot start, and forfeits its matches: {reason}")
        event = create_event(
            database, draft.name, draft.seed, settings, tried, draft.tables, draft.matches
        )
        with event.locked():
            follow(console(stderr=True), event, play_event(event, referees, sandbox))
    show_standings(console(), event_standings(event))
