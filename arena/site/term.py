"""Several events' sites, each in a folder, under one index."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from arena import __version__
from arena.results.name_parts import name_parts
from arena.results.publication import Publication
from arena.site.pages import site_files
from arena.site.templating import STATIC, environment


class TermEvent(NamedTuple):
    folder: str  # by the event's id, so that links last from week to week
    name: str
    started: str
    bots: int
    played: int
    verdict: str | None


class Term:
    def __init__(self) -> None:
        self.events: list[TermEvent] = []
        self.ranks = defaultdict[str, dict[str, int]](dict)  # by bot, and then by folder

    def files(self, events: Iterable[Publication]) -> Iterator[tuple[str, bytes]]:
        """One event is in memory at a time."""
        for event in events:
            folder = f"event-{event.id}"
            self._add(event, folder)
            for name, data in site_files(event, in_term=True):
                yield f"{folder}/{name}", data
        yield "index.html", self._index().encode()
        for name in ("site.css", "sort.js", "icon.svg"):
            yield name, (STATIC / name).read_bytes()

    def _add(self, event: Publication, folder: str) -> None:
        self.events.append(
            TermEvent(
                folder=folder,
                name=event.name,
                started=event.started,
                bots=len(event.standings.rows),
                played=event.played,
                verdict=event.standings.verdict(),
            )
        )
        for row in event.standings.rows:
            if row.rank is not None:
                self.ranks[row.bot][folder] = row.rank

    def _index(self) -> str:
        def latest_ranks_first(bot: str) -> list[float]:
            return [self.ranks[bot].get(event.folder, math.inf) for event in reversed(self.events)]

        order = sorted(self.ranks, key=latest_ranks_first)
        template = environment().get_template("term.html")
        return template.render(
            page="term.html",
            static="",
            home="index.html",
            nav=(),
            title="Swoop",
            version=__version__,
            started=self.events[0].started,
            bot_url=lambda name: None,
            parts=partial(name_parts, others=order),
            lines=self.events,
            ranks={bot: self.ranks[bot] for bot in order},
        )
