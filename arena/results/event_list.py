"""The events of a home, a line each."""

from typing import NamedTuple

from arena.store.database import Database
from arena.store.events import kept_events
from arena.store.match_log import MatchLog


class EventLine(NamedTuple):
    """Its fields are the keys of its JSON."""

    name: str
    created: str
    format: str
    bots: int
    played: int
    planned: int
    standing: bool  # whether it is endless

    @property
    def finished(self) -> bool:
        return self.played == self.planned and not self.standing


def event_line(event: MatchLog) -> EventLine:
    return EventLine(
        name=event.name,
        created=event.created,
        format=event.settings.format_name,
        bots=len(event.entrants()),
        played=event.played(),
        planned=event.planned,
        standing=event.is_endless,
    )


def event_lines(database: Database) -> list[EventLine]:
    return [event_line(event) for event in kept_events(database)]
