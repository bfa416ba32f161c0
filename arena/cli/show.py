"""`arena show`: put a stage in front of a room."""

from contextlib import suppress

import click

from arena.api.application import Application
from arena.cli.options import event_argument, home, notice
from arena.errors import printable
from arena.results.show.plan import MINUTES, MOST_MINUTES
from arena.results.show.story import Story


@click.command()
@event_argument
@click.option("--stage", metavar="STAGE", help="The stage to show.  [default: the last]")
@click.option(
    "--minutes",
    type=click.IntRange(1, MOST_MINUTES),
    default=MINUTES,
    metavar="N",
    help=f"How long the show takes.  [default: {MINUTES}]",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port, on this machine alone.  [default: a free one]",
)
def show(event_name: str | None, stage: str | None, minutes: int, port: int) -> None:
    """
    It introduces the bots, runs the scores as a race, plays out the deals that turn a match, and
    ends on a podium. It follows an event that is still playing. Space pauses, and the arrows skip.

    \b
    Example:
      arena show autumn-cup --minutes 5
    """
    from arena.server.show_server import show_server  # jinja2 is slow to import

    folder = home()

    def story_of(name: str | None) -> Story:
        with Application(folder, notice=notice) as arena:
            return arena.event(name).story(stage, minutes)

    name = story_of(event_name).name
    with show_server(name, lambda: story_of(name), port, notice) as server:
        click.echo(printable(f"The show of {name} is at http://127.0.0.1:{server.server_port}/"))
        notice("Space pauses, the arrows skip, and F fills the screen. Ctrl-C here ends it.")
        with suppress(KeyboardInterrupt):
            server.serve_forever()
