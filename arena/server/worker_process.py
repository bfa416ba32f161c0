"""The worker process's entry, which lends it the means to write the final's site."""

import logging
from pathlib import Path

from arena.api import Application
from arena.competition.final import WriteSite
from arena.competition.worker import work
from arena.site.publish import publish


def main() -> None:
    logging.disable()  # Dask logs tracebacks for what the worker reports in a line
    work(_site_writer)


def _site_writer(home: Path) -> WriteSite:
    def write(event: str, folder: Path) -> None:
        with Application(home) as arena:
            publish(arena.event(event).publication(False, None), folder, None, home)

    return write
