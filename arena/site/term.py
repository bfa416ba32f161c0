"""Several events' sites, each in a folder, under one index."""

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
        self.lines = list[TermEvent]()
        self.ranks = defaultdict[str, dict[str, int]](dict)  # by bot, and then by folder

    def files(self, events: Iterable[Publication]) -> Iterator[tuple[str, bytes]]:
        """One event is in memory at a time."""
        for event in events:
            folder, standings = f"event-{event.id}", event.standings
            facts = event.name, event.started, len(standings.rows), event.played
            self.lines.append(TermEvent(folder, *facts, standings.verdict()))
            for row in standings.rows:
                self.ranks[row.bot][folder] = row.rank
            yield from (
                (f"{folder}/{name}", data) for name, data in site_files(event, in_term=True)
            )
        latest_first = [line.folder for line in reversed(self.lines)]
        order = sorted(
            self.ranks, key=lambda bot: [self.ranks[bot].get(f, 1e9) for f in latest_first]
        )
        index = (
            environment()
            .get_template("term.html")
            .render(
                page="term.html",
                static="",
                home="index.html",
                nav=(),
                title="Swoop",
                version=__version__,
                started=self.lines[0].started,
                bot_url=lambda name: None,
                parts=partial(name_parts, others=order),
                lines=self.lines,
                ranks={bot: self.ranks[bot] for bot in order},
            )
        )
        yield "index.html", index.encode()
        yield from (
            (name, (STATIC / name).read_bytes()) for name in ("site.css", "sort.js", "icon.svg")
        )
