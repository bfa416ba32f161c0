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
    open_referees,
    use_sandbox,
)
from arena.errors import Trouble

if TYPE_CHECKING:
    from arena.referee.pool import Referees
    from arena.store.events import Event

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

    _start(bundled("tournaments") / "demo.yaml", jobs, use_sandbox(no_sandbox, own_code=True))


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
    _start(file, jobs, use_sandbox(no_sandbox))


@click.command()
@event_argument
@jobs_option
@no_sandbox_option
def resume(event_name: str | None, jobs: int | None, no_sandbox: bool) -> None:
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
    _play(event, open_referees(database.shelf, jobs), sandbox)


def _start(path: Path, jobs: int | None, sandbox: bool) -> None:
    from arena.intake.bundled import bundled
    from arena.report.terminal import last_line
    from arena.store.events import create_event
    from arena.tournament.draft import draft_event
    from arena.tournament.event_file import read_event_file
    from arena.tournament.lobby import Lobby, try_starting

    file = read_event_file(path)
    database = open_database(write=True)
    is_public = path.parent == bundled("tournaments")
    lobby = Lobby(database.shelf, [database.home, *([] if is_public else [path])])
    draft = draft_event(file, lobby)
    entrants, settings = lobby.admit(draft.arrivals, sandbox), draft.settings
    if len(file.seed) < _SAFE_SEED and any(one.origin != "sample" for one in draft.arrivals):
        notice(
            "A bot could guess this short seed from its own hand. Among strangers, leave `seed` "
            f"out, or use {_SAFE_SEED} or more random characters."
        )
    referees = open_referees(database.shelf, jobs)
    tried = try_starting(entrants, referees, settings, sandbox)
    for entrant in tried:
        if entrant.broken is not None:
            notice(f"{entrant.name} cannot start, and will forfeit: {last_line(entrant.broken)}")
    event = create_event(
        database, draft.name, draft.seed, settings, tried, draft.tables, draft.matches
    )
    _play(event, referees, sandbox)


def _play(event: "Event", referees: "Referees", sandbox: bool) -> None:
    from arena.report.live import follow
    from arena.report.terminal import console
    from arena.tournament.loop import play_event

    flags = [] if sandbox else ["--no-sandbox"]
    name = ["--", event.name] if event.name.startswith("-") else [event.name]
    way_on = "Every finished match is stored. To carry on:\n  " + shlex.join(
        [*arena_words(), "resume", *(flags + name)]
    )
    with event.locked(), closing(referees):
        try:
            follow(console(stderr=True), event, play_event(event, referees, sandbox))
        except KeyboardInterrupt:
            raise KeyboardInterrupt(f"Interrupted. {way_on}") from None
        except (Trouble, OSError) as error:
            raise Trouble(f"{error}\n{way_on}") from None
    _show(event)


def _show(event: "Event") -> None:
    from arena.report.leaderboard import show_standings
    from arena.report.standings import event_standings
    from arena.report.terminal import console

    show_standings(console(), event_standings(event))
