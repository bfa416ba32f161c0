"""The log of actions, as the organiser is given it: oldest first."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.results.csv_output import CsvTable
from arena.store.actions import Actions
from arena.store.database import Database, as_stored_time


class ActionLine(NamedTuple):
    at: str
    who: str
    what: str
    whom: str | None
    details: str | None
    why: str | None

    def as_json(self) -> dict[str, str | None]:
        """`what` says whom."""
        return {key: value for key, value in self._asdict().items() if key != "whom"}


def action_lines(database: Database) -> list[ActionLine]:
    return [
        ActionLine(as_stored_time(one.at), one.who, one.words, one.whom, one.details, one.why)
        for one in reversed(Actions(database).latest())
    ]


def as_csv(lines: Sequence[ActionLine]) -> CsvTable:
    texts = [cell for line in lines for cell in line if cell]
    return CsvTable(("when", "who", "what", "whom", "details", "why"), lines, texts)
