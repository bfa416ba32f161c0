"""`arena serve`: run a server."""

from pathlib import Path

import click

from arena.cli.application import open_arena
from arena.cli.options import FILE, cluster_option, jobs_option, notice
from arena.events.event_file import read_event_file
from arena.events.spec import EventSpec
from arena.server import serving


@click.command()
@click.argument("file", type=FILE, required=False)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="0 takes any free one.",
    default=8000,
    show_default=True,
    metavar="N",
)
@jobs_option
@cluster_option
def serve(file: Path | None, host: str, port: int, jobs: int | None, cluster: str | None) -> None:
    """
    FILE is an event file. Its rules hold for the ladder, its bots are the house bots, and its
    format is the final's.

    \b
    Example:
      arena serve term.yaml --port 8080
    """
    spec = read_event_file(file, notice) if file else EventSpec(name="Swoop Arena")
    with open_arena(jobs, cluster=cluster) as arena:
        serving.serve(arena, spec, host, port, click.echo)
