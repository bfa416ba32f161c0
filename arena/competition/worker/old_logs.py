"""Delete what a version printed, a week after another took its place."""

from collections import defaultdict
from datetime import datetime

from arena.competition.worker.duty import Tools
from arena.store.events import list_events
from arena.store.ladder import Ladder
from arena.store.registry import BotVersion, Registry, first_versions

_HOUR = 3600
_KEPT_FOR = 7 * 24 * _HOUR


class OldLogs:
    job = "delete old logs"

    def __init__(self, tools: Tools) -> None:
        self._database = tools.open_database()

    def step(self) -> float:
        a_week_ago = self._database.clock() - _KEPT_FOR
        by_bot = defaultdict[str, list[BotVersion]](list)
        for version in Registry(self._database).versions():
            by_bot[version.name].append(version)
        for bot, versions in by_bot.items():
            times = [datetime.fromisoformat(one.submitted).timestamp() for one in versions]
            replaced = sum(time < a_week_ago for time in times) - 1
            if replaced > 0:
                firsts = first_versions(versions)
                kept = {0, *(firsts[bot, one.program.hash] for one in versions[replaced:])}
                for event in list_events(self._database, Ladder):
                    event.delete_logs(bot, kept)
        return _HOUR
