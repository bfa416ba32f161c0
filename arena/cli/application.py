"""How a command opens the application. It is slow to import, so it is apart from the options."""

import logging
import warnings

import click

from arena.api.application import Application
from arena.api.event_handle import EventHandle
from arena.cli.options import arena_words, command_line, home, notice
from arena.wording import some


def open_arena(
    jobs: int | None = None, no_sandbox: bool = False, cluster: str | None = None
) -> Application:
    if cluster is not None:  # Dask logs tracebacks for what the arena reports in a line
        logging.disable()
        warnings.filterwarnings("ignore", module="distributed")
    why = click.get_current_context().meta.get("why")
    return Application(
        home(), jobs=jobs, cluster=cluster, sandbox=not no_sandbox, notice=notice, why=why
    )


def suggest_replay(arena: Application, match: int = 1, crashed: str | None = None) -> None:
    """Tell an author how to look at a match that was just played, if it was kept."""
    if name := arena.last_trial:
        replay = command_line([*arena_words(), "replay", str(match), "--event", name])
        notice(f"To step through it: {replay}")
        if crashed:
            feed = f"{replay} {command_line(['--seat', crashed, '--requests'])}"
            notice(f"For the same requests, to feed to it under a debugger: {feed}")


def event_to_grade(arena: Application, name: str | None) -> EventHandle:
    """Whoever ran its file a second time may have meant that run."""
    event = arena.event(name)
    if later := event.later_runs():
        notice(f"This is from {event.name}, and not from the later {some(later)}.")
    return event
