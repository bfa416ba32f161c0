"""Reading a home's results. It imports no pool and no sandbox, so its commands start sooner."""

import copy
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from arena.api.home_store import HomeStore
from arena.events.formats import format_named
from arena.records import CostlyMove, Log, Notice, Record, Settings, Summary
from arena.results import bot_results, exports
from arena.results.action_log import ActionLine, action_lines
from arena.results.csv_output import CsvTable
from arena.results.event_list import EventLine, event_line, event_lines
from arena.results.matches import MatchFilter, find_seat, list_matches
from arena.results.outline import find_stage
from arena.results.profiles import Profile, Profiles
from arena.results.standings.of_event import event_standings
from arena.results.standings.pooled import chosen_standings, overall_standings
from arena.results.standings.rows import Standings
from arena.results.steps import steps
from arena.store.costly_moves import costly_moves_of
from arena.store.events import find_event, find_events, kept_events
from arena.store.match_log import MatchLog
from arena.store.scheduled import ScheduledEvent

__all__ = ["EventLine", "EventReader", "HomeReader"]


class EventReader:
    """One event's results. A bot may be given by its name, or by the word that entered it."""

    def __init__(self, stored: MatchLog) -> None:
        self.name = stored.name
        self._stored = stored

    def as_public(self) -> Self:
        """With public names in place of people's. It is only to read."""
        public = copy.copy(self)
        public._stored = self._stored.as_public()
        return public

    @property
    def settings(self) -> Settings:
        return self._stored.settings

    @property
    def finished(self) -> bool:
        return event_line(self._stored).finished

    @property
    def is_trial(self) -> bool:
        """Whether it holds an author's last `check`, `compare` or the like."""
        return not (isinstance(self._stored, ScheduledEvent) or self._stored.is_endless)

    def later_runs(self) -> list[str]:
        """The events that are named as another run of this one's file would be."""
        numbered = re.compile(rf"{re.escape(self.name)}-\d+")
        later = [one for one in kept_events(self._stored.database) if one.id > self._stored.id]
        return [one.name for one in later if numbered.fullmatch(one.name)]

    def stage_number(self, word: str) -> int:
        """Of the stage that has this name or number."""
        return find_stage(self.name, [stage.name for stage in self.settings.stages], word)

    def standings(
        self, anchor: str | None = None, by_points: bool = False, stage: int | None = None
    ) -> Standings:
        """With `stage`, as they were when it ended."""
        anchor = self._named(anchor)
        return event_standings(self._stored, self._has_points, anchor, by_points, stage=stage)

    def overall_standings(self, anchor: str | None = None) -> Standings:
        """Across every event that has this one's rules."""
        return overall_standings(self._stored, kept_events(self._stored.database), anchor)

    def head_to_head(
        self, anchor: str | None = None, by_points: bool = False
    ) -> tuple[Standings, Profiles]:
        return bot_results.head_to_head(
            self._stored, self._has_points, self._named(anchor), by_points
        )

    def profile(
        self, bot: str, anchor: str | None = None, by_points: bool = False
    ) -> tuple[Standings, Profile]:
        table, profiles = self.head_to_head(anchor, by_points)
        return table, bot_results.bot_profile(self._stored, bot, profiles)

    def logs(self, bot: str, match: int | None, only_faults: bool) -> bot_results.BotLogs:
        return bot_results.bot_logs(self._stored, bot, match, only_faults)

    def matches(self, wanted: MatchFilter) -> Iterator[Summary]:
        return list_matches(self._stored, wanted)

    def replay(self, match: int, seat: str | None) -> tuple[Record, int | None, list[Log]]:
        record = self._stored.record(match)
        logs = [self._stored.log(match, number) for number in range(len(record.seats))]
        return record, None if seat is None else find_seat(self._stored, record, seat), logs

    def costly_moves(self, match: int) -> list[CostlyMove]:
        return costly_moves_of(self._stored, match)

    def records(self, public: bool = False) -> Iterator[exports.ExportedRecord]:
        return exports.export_records(self._stored, public)

    def steps(self) -> Iterator[dict[str, object]]:
        for match in self._stored.numbers():
            yield from steps(self._stored.record(match))

    def seats(self) -> tuple[CsvTable, list[str]]:
        """A row for each seat of each match; and the disqualified, who are left out."""
        return exports.export_seats(self._stored), sorted(self._stored.as_played().uncounted())

    @property
    def _has_points(self) -> bool:
        is_plain = isinstance(self._stored, ScheduledEvent) and not self.settings.is_staged
        return is_plain and format_named(self.settings.format).has_points

    def _named(self, bot: str | None) -> str | None:
        return bot and bot_results.find_entrant(self._stored, bot).name


class HomeReader:
    """Close it, or use it in `with`."""

    def __init__(self, store: HomeStore) -> None:
        self.home = store.home
        self._store = store

    @staticmethod
    def of(home: Path, notice: Notice) -> "HomeReader":
        return HomeReader(HomeStore(home, notice))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def event(self, name: str | None = None) -> EventReader:
        """By default, the latest."""
        return EventReader(find_event(self._store.reader, name))

    def events(self) -> list[EventLine]:
        return event_lines(self._store.reader)

    def actions(self) -> list[ActionLine]:
        return action_lines(self._store.reader)

    def standings_across(self, names: str, anchor: str | None = None) -> Standings:
        """`names` has commas between the events."""
        return chosen_standings(find_events(self._store.reader, names), anchor)
